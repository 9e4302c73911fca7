"""Drives `cinch acp` with the protocol's own Python SDK. usage: client.py CINCH WORKSPACE"""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import acp
from acp import schema

CINCH, WORK = sys.argv[1], Path(sys.argv[2]).resolve()


class Editor:
    """Keeps what it is sent, and answers as it was told to."""

    def __init__(self) -> None:
        self.updates: list[Any] = []
        self.permissions: list[Any] = []
        self.choice = "allow_once"
        self.running = asyncio.Event()
        self.commands: asyncio.Future[list[str]] = asyncio.get_running_loop().create_future()

    async def session_update(self, update: Any, **_: Any) -> None:
        self.updates.append(update)
        if update.session_update == "available_commands_update" and not self.commands.done():
            self.commands.set_result([command.name for command in update.available_commands])
        if update.session_update == "tool_call" and "sleep" in update.title:
            self.running.set()

    async def request_permission(self, options: list[Any], tool_call: Any, **_: Any) -> schema.RequestPermissionResponse:
        self.permissions.append(tool_call)
        option = next(option for option in options if option.kind == self.choice)
        return schema.RequestPermissionResponse(outcome=schema.AllowedOutcome(outcome="selected", option_id=option.option_id))

    async def create_elicitation(self, message: str, **_: Any) -> schema.AcceptElicitationResponse:
        assert message == "Which port?", message
        return schema.AcceptElicitationResponse(action="accept", content={"answer": "Leith"})

    def of(self, kind: str) -> list[Any]:
        return [update for update in self.updates if update.session_update == kind]

    def text(self, kind: str = "agent_message_chunk") -> str:
        return "".join(update.content.text for update in self.of(kind))

    def shown(self, kind: str) -> list[Any]:
        return [content for update in self.of("tool_call_update") for content in update.content or [] if content.type == kind]


@asynccontextmanager
async def started(capabilities: schema.ClientCapabilities) -> AsyncIterator[tuple[Editor, Any]]:
    editor = Editor()
    async with acp.spawn_agent_process(editor, CINCH, "acp", env=dict(os.environ), cwd="/", use_unstable_protocol=True) as (agent, _):
        hello = await agent.initialize(protocol_version=acp.PROTOCOL_VERSION, client_capabilities=capabilities)
        assert hello.agent_capabilities.load_session
        yield editor, agent


async def main() -> None:
    async def ask(text: str, *more: Any) -> str:
        editor.updates.clear()
        return (await agent.prompt(session_id=session, prompt=[schema.TextContentBlock(type="text", text=text), *more])).stop_reason

    async with started(schema.ClientCapabilities()) as (editor, agent):
        lender = schema.McpServerStdio(name="lent", command=CINCH, args=["mcp"], env=[])
        opened = await agent.new_session(cwd=str(WORK), mcp_servers=[lender])
        session = opened.session_id
        assert opened.modes.current_mode_id == "ask"
        assert {"undo", "sail"} <= set(await editor.commands)

        assert await ask("Change", schema.ResourceContentBlock(type="resource_link", name="a.txt", uri=(WORK / "a.txt").as_uri())) == "end_turn"
        diff = editor.shown("diff")[0]
        assert (diff.path, diff.old_text, diff.new_text) == (str(WORK / "a.txt"), "one\n", "two\n"), diff
        assert any(content.type == "diff" for content in editor.permissions[0].content)
        assert editor.text().count("It says two.") == 1 and "a.txt" in editor.text(), editor.text()
        await ask("/undo")
        assert (WORK / "a.txt").read_text() == "one\n"

        editor.choice = "reject_once"
        await ask("Delete it")
        assert (WORK / "a.txt").exists() and editor.of("tool_call_update")[-1].status == "failed"

        await agent.set_session_mode(session_id=session, mode_id="auto")
        await ask("Lend")
        assert "sail" in editor.shown("content")[-1].content.text and len(editor.permissions) == 2, editor.updates
        sleeping = asyncio.create_task(ask("Wait"))
        await editor.running.wait()
        await agent.cancel(session_id=session)
        assert await sleeping == "cancelled"

        await ask("/sail")
        assert [step.content for step in editor.of("plan")[0].entries] == ["ask_user"] and "2. Oban" in editor.text(), editor.updates

    with_forms = schema.ClientCapabilities(elicitation=schema.ElicitationCapabilities(form=schema.ElicitationFormCapabilities()))
    async with started(with_forms) as (editor, agent):
        await agent.load_session(cwd=str(WORK), session_id=session, mcp_servers=[])
        assert "Delete it" in editor.text("user_message_chunk") and "It says two." in editor.text()
        await ask("2")
        assert ["Oban" in shown.content.text for shown in editor.shown("content")] == [True, False], editor.updates
        assert "Leith" in editor.shown("content")[1].content.text and "Sailed." in editor.text()

        try:
            await agent.load_session(cwd=str(WORK), session_id="absent", mcp_servers=[])
        except acp.RequestError as error:
            assert "absent" in str(error), error
        else:
            raise AssertionError("a session that is not there was loaded")


asyncio.run(asyncio.wait_for(main(), 120))
