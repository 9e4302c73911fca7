package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/scripted"
)

// tokensOf counts as a server with short tokens would.
func tokensOf(request model.Request) int {
	encoded, _ := json.Marshal(request)
	return len(encoded) * 10 / 36
}

// counted makes a step refuse a request that overflows, and report its size otherwise.
func (r *rig) counted(step scripted.Step) scripted.Step {
	return func(ctx context.Context, request model.Request) (model.Reply, error) {
		if tokensOf(request) > r.model.Tokens {
			return model.Reply{}, model.ErrOverflow
		}
		reply, err := step(ctx, request)
		reply.Usage.PromptTokens = tokensOf(request)
		return reply, err
	}
}

// readChapters is a task of n reads, of about 500 tokens each.
func (r *rig) readChapters(n int) (steps []scripted.Step) {
	for i := range n {
		name := fmt.Sprintf("book/%d.txt", i)
		r.write(name, strings.Repeat(fmt.Sprintf("Chapter %d goes on.\n", i), 90))
		steps = append(steps, r.counted(call("read_file", fmt.Sprintf(`{"path":%q}`, name))))
	}
	r.config.MaxSteps = n + 1
	return append(steps, r.counted(say("Read.")))
}

func (r *rig) sent() string {
	var all strings.Builder
	for _, message := range r.lastRequest().Messages {
		all.WriteString(message.Content + "\n")
	}
	return all.String()
}

func TestThirtyStepsFinishInASmallWindow(t *testing.T) {
	r := newRig(t, nil)
	r.model.Tokens = 4096
	r.write(".agents/skills/reader/SKILL.md", skillFile("reader", "Use when reading a book.", "Read with the lamp on."))
	r.refresh()
	r.run(event.Done, text("/reader go through all chapters"), r.readChapters(30)...)
	r.equal(len(r.model.Requests), 31)
	if n := len(all[event.Compaction](r)); n == 0 || n > 15 {
		t.Errorf("%d compactions in 30 steps", n)
	}
	r.has(r.sent(), "Goal now: /reader go through all chapters", "Read with the lamp on.", "Chapter 29", "read_file book/25.txt")
	r.has(r.use("read_file", `{"path":"result://history"}`).View, "c3 read_file book/0.txt")
	r.has(r.use("read_file", `{"path":"result://c3"}`).View, "Chapter 0 goes on.")

	plain := newRig(t, nil)
	plain.model.Tokens, plain.config.Without = 4096, []string{"compaction"}
	end, err := plain.try(t.Context(), text("go through the whole book"), plain.readChapters(30)...)
	check(t, err)
	r.has(end.Text, "no longer fits", "--context")
}

func TestWhatTheUserSaidEarlyIsStillThereAtTurnTwenty(t *testing.T) {
	r := newRig(t, nil)
	r.model.Tokens = 4096
	steps := r.readChapters(20)
	r.run(event.Done, text("The client is Osprey. "+strings.Repeat("They sell boats. ", 40)+"Never touch the ledger folder."), say("Noted."))
	r.run(event.Waiting, text("ask me"), call("ask_user", `{"question":"Which port?"}`))
	r.run(event.Done, answer(map[string]any{"answer": "Tromsø"}), say("Noted."))
	for turn := range 18 {
		r.run(event.Done, text(fmt.Sprint("chapter ", turn)), steps[turn], r.counted(say("Read.")))
	}
	r.has(r.sent(), "<ledger>", "The client is Osprey", "Never touch the ledger folder", "Tromsø")
	r.lacks(r.sent(), "Chapter 3 goes on.\nChapter 3 goes on.\nChapter 3 goes on.\n")
}

func TestALongSessionSendsFarFewerTokensThanAppending(t *testing.T) {
	total := func(without ...string) (tokens int) {
		r := newRig(t, nil)
		r.model.Tokens, r.config.Without = 16384, without
		// Appending is given a server that takes anything.
		steps := r.readChapters(40)
		for i := range 40 {
			steps[i] = call("read_file", fmt.Sprintf(`{"path":"book/%d.txt"}`, i))
		}
		r.run(event.Done, text("go through the whole book"), append(steps[:40], say("Read."))...)
		for _, request := range r.model.Requests {
			tokens += tokensOf(request)
		}
		return tokens
	}
	compacted, appended := total(), total("compaction")
	t.Logf("%d tokens against %d", compacted, appended)
	if compacted > appended*6/10 {
		t.Errorf("sent %d tokens, against %d by appending", compacted, appended)
	}
}

func TestAnOverflowIsCompactedAway(t *testing.T) {
	r := newRig(t, nil)
	steps := r.readChapters(5)
	overflow := func(context.Context, model.Request) (model.Reply, error) { return model.Reply{}, model.ErrOverflow }
	r.run(event.Done, text("go through the whole book"), append(steps[:5], overflow, say("Read."))...)
	r.equal(len(all[event.Compaction](r)), 1)
	r.equal(last[event.Reply](r).CacheMiss, "the conversation was compacted")
}

func TestTheWarmUpIsThePrefixOfTheFirstRequest(t *testing.T) {
	r := newRig(t, nil)
	_, _ = r.try(t.Context(), text(""))
	r.model.Steps = []scripted.Step{say("x")}
	warm, err := r.session.Warmup(t.Context())
	check(t, err)
	check(t, warm(t.Context()))
	r.equal(len(r.events), 0)
	r.run(event.Done, text("hello"), say("hi"))
	warmed, first := r.model.Requests[0], r.model.Requests[1]
	r.equal(warmed.MaxTokens, 1)
	r.equal(warmed.Messages[0], first.Messages[0])
	r.equal(warmed.Tools, first.Tools)
}
