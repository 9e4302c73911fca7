package replay

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cinch/engine/event"
	"cinch/ui/internal/replay/replaytest"
)

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func titles(step *Step) (got []string) {
	for _, s := range step.Sections() {
		got = append(got, strings.TrimSpace(s.Title+" "+s.Subject))
	}
	return got
}

func fromBodies(bodies ...event.Body) []*Step {
	events := make([]event.Event, len(bodies))
	for i, body := range bodies {
		events[i].Body = body
	}
	return Steps(events)
}

func TestEachStepHasItsEventsAndItsChanges(t *testing.T) {
	var got []string
	for _, step := range Steps(replaytest.Session("")) {
		got = append(got, fmt.Sprintf("%s %d-%d %v", step.Kind, step.Events[0].Seq, step.LastSeq, step.Changes))
	}
	same(t, got,
		"user 1-3 [{model tiny, with a window of 8000 tokens}]",
		"pick 4-7 [{skill loaded bills} {flow pay ready, file blocked}]",
		"reply 8-11 []",
		`reply 12-20 [{form f1 (question) waits} {form f1 answered {"answer":"red"}} {note uses the red card} {flow pay done}]`,
		"reply 21-22 []",
		"command 23-24 [{skill unloaded bills}]",
		"user 25-26 []",
		"no_reply 27-27 []",
	)
}

func TestOnlyWhatARequestAddsIsNew(t *testing.T) {
	steps := Steps(replaytest.Session(""))
	news := func(step int) (got []string) {
		for _, s := range steps[step-1].Request.News() {
			got = append(got, s.Title+": "+strings.SplitN(s.Parts[0].Text, "\n", 2)[0])
		}
		return got
	}
	same(t, news(2)[:3], "system: You are careful.", "tools: pay: Pays.", "user: pay the bill")
	// The pick's question is gone from the same message, and the skill stands in its place.
	same(t, news(3), "user: Check the sum first.")
	same(t, news(4), `assistant: call c2: pay {"path":"a.txt"}`, "tool: The rule refuses.")
}

func TestAFlowsCallIsToldBeforeTheOneThatWaitedOnIt(t *testing.T) {
	steps := fromBodies(event.Reply{}, event.Call{ID: "c1", Tool: "pay"}, event.Call{ID: "c2", Tool: "probe", Before: "c1"},
		event.Result{Call: "c2"}, event.Result{Call: "c1"}, event.End{Reason: event.StepLimit}, event.Resume{})
	same(t, titles(steps[0]), "Reply", "Call probe", "Call pay", "End step limit", "Resumed", "The recording stops in the middle of a run")
}

func TestAnInterruptedToolIsNoRequest(t *testing.T) {
	steps := fromBodies(event.Choice{}, event.Reply{}, event.Call{ID: "c1", Tool: "shell"},
		event.Result{Call: "c1", Envelope: event.Envelope{ErrorCode: "INTERRUPTED"}}, event.End{Reason: event.Interrupted})
	same(t, titles(steps[len(steps)-1]), "Reply", "Call shell", "End interrupted")
}

func TestAVerdictThatOnlyObservedIsNoDenial(t *testing.T) {
	steps := fromBodies(event.Reply{}, event.Call{ID: "c1"}, event.Verdict{Call: "c1", Rule: "cap", Decision: "deny", Observed: true})
	part := steps[0].Sections()[1].Parts[0]
	same(t, []string{part.Label, part.Text}, "observed", "would deny: cap")
}
