package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"cinch/engine/sandbox"
	"cinch/engine/tool"
	"cinch/skills"
)

type shellArgs struct{ Command string }

type commandResult struct {
	ExitCode int    `json:"exit_code"`
	Output   string `json:"output"`
}

// unattended keeps a command from waiting for a person who cannot see it.
func unattended() []string {
	return []string{
		"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "SYSTEMD_PAGER=cat",
		"EDITOR=false", "VISUAL=false", "GIT_EDITOR=false", "GIT_SEQUENCE_EDITOR=false", "GIT_TERMINAL_PROMPT=0",
		"TERM=dumb", "NO_COLOR=1", "DEBIAN_FRONTEND=noninteractive", "PYTHONDONTWRITEBYTECODE=1",
	}
}

func (c Config) shell(_ context.Context, request tool.Request, args shellArgs) (tool.Plan, error) {
	if strings.ContainsRune(args.Command, 0) {
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "A command cannot contain a NUL character.")
	}
	approval := c.commandApproval("Run this command?", args.Command)
	approval.Scope, approval.Covers = "shell:"+args.Command, "this exact command"
	return tool.Plan{Writes: true, Approval: approval, Run: func(ctx context.Context, run tool.Run) (tool.Outcome, error) {
		output := &capture{stream: run.Output}
		code, err := c.runCommand(ctx, request, args.Command, output)
		view, full := request.Cut(output.String())
		if err != nil && ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
			return tool.Outcome{}, tool.Errorf(tool.Timeout, "The command was stopped after %s. Its output until then:\n%s", c.CommandTimeout, view)
		}
		if err != nil {
			return tool.Outcome{}, err
		}
		outcome := tool.Outcome{Data: commandResult{code, view}, View: cmp.Or(strings.TrimRight(view, "\n"), "[No output.]"), Summary: fmt.Sprintf("exit %d", code)}
		outcome.Full = full
		if code != 0 {
			outcome.View += fmt.Sprintf("\n[Exit code %d.]", code)
			if refusal, ok := sandbox.Explain(c.policy(), output.String()); ok && c.Sandbox.Level() != sandbox.None {
				outcome.View += fmt.Sprintf("\n[This looks like the sandbox refusing access (%s %s). The user can lift it with --unconfined.]", refusal.Kind, refusal.Subject)
			}
		}
		return outcome, nil
	}}, nil
}

// commandApproval is never given by --yes where nothing would confine the command, unless the user asked for that.
func (c Config) commandApproval(title, command string) *tool.Approval {
	approval := &tool.Approval{Title: title, Detail: command, Syntax: "sh"}
	if !c.Unconfined && c.Sandbox.Level() == sandbox.None {
		approval.Title += " No sandbox can be enforced here, so --yes needs --unconfined."
		approval.Personal = true
	}
	return approval
}

func (c Config) policy() sandbox.Policy {
	policy := sandbox.Policy{Writable: []string{c.Workspace}, Hidden: c.Hidden}
	// What is in these runs later, outside the sandbox. One that does not exist is left
	// out, because holding its place would show the command an empty folder there.
	for _, binding := range []string{".git/hooks", ".git/config", ".cinch"} {
		path := filepath.Join(c.Workspace, binding)
		if _, err := os.Lstat(path); err == nil {
			policy.ReadOnly = append(policy.ReadOnly, path)
		}
	}
	return policy
}

func (c Config) runCommand(ctx context.Context, request tool.Request, command string, output *capture) (int, error) {
	stage, err := c.Shelf.Stage(ctx, snapshots(request), command)
	if err != nil {
		return 0, err
	}
	closed, err := c.Shelf.ClosedFolders(ctx)
	if err != nil {
		return 0, err
	}
	policy := c.policy()
	policy.Hidden = slices.Concat(policy.Hidden, closed)
	policy.Readable = stage.Readable
	if c.Sandbox.Level().CanMount() {
		policy.Mounts = []sandbox.Mount{{From: stage.Folder, At: skills.Root}}
	} else if command, err = relocate(command, stage); err != nil {
		return 0, err
	}
	shell := "sh"
	if _, err := exec.LookPath("bash"); err == nil {
		shell = "bash"
	}
	ctx, cancel := context.WithTimeout(ctx, c.CommandTimeout)
	defer cancel()
	process, err := c.Sandbox.Start(ctx, policy, sandbox.Command{
		Argv: []string{shell, "-c", command}, Dir: c.Workspace, Env: append(unattended(), stage.Env...), Stdout: output, Stderr: output,
	})
	if err != nil {
		return 0, err
	}
	code, err := process.Wait()
	return code, cmp.Or(ctx.Err(), err)
}
