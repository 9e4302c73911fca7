package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"cinch/engine/event"
	"cinch/engine/form"
)

// refund takes a letter for each step's status: done, ready, blocked or skipped.
func refund(statuses string) event.Flow {
	steps := []event.FlowStep{
		{ID: "query_order"},
		{ID: "query_policy", Needs: []string{"query_order"}},
		{ID: "check_stock", Needs: []string{"query_order"}},
		{ID: "create_refund", Needs: []string{"query_order", "query_policy"}, When: "results.query_policy.refundable", Required: true},
		{ID: "restock", Needs: []string{"create_refund"}},
	}
	named := map[byte]event.StepStatus{'d': event.StepDone, 'r': event.StepReady, 'b': event.StepBlocked, 's': event.StepSkipped}
	for i := range steps {
		steps[i].Tool, steps[i].Status = steps[i].ID, named[statuses[i]]
	}
	return event.Flow{Steps: steps}
}

func starts(id, step string) event.Start {
	return event.Start{Call: id, Steps: []string{"refund/harness.yaml#" + step}}
}

// gets applies events as a run would.
func (s *screen) gets(bodies ...event.Body) *screen {
	for _, body := range bodies {
		s.fold(event.Event{Time: time.Now(), Body: body})
	}
	return s
}

// showsRows checks that rows stand one under the other, whatever the spacing and whatever is beside them.
func (s *screen) showsRows(rows ...string) *screen {
	s.t.Helper()
	_, rest, found := strings.Cut(s.text(), rows[0])
	lines := strings.Split(rest, "\n")
	for i := 1; found && i < len(rows); i++ {
		found = i < len(lines) && strings.Contains(lines[i], rows[i])
	}
	if !found {
		s.t.Fatalf("no rows\n%s\non screen:\n%s", strings.Join(rows, "\n"), s.text())
	}
	return s
}

func TestFlowGraphFollowsTheRun(t *testing.T) {
	s := open(t, event.User{Text: "refund A-100"}, refund("drrbb")).resize(120, 36)
	s.gets(call("c1", "query_policy", ""), starts("c1", "query_policy")).showsRows(
		"step 2 of 5",
		"│ ✓ query_order ",
		"│ ├─● query_policy             running",
		"│ ├─│─▸ check_stock              ready",
		"│ ╰─┴─○ create_refund         required",
		"│     │ if query_policy.refundable",
		"│     ╰─○ restock ",
	)
	s.gets(success("c1", event.Effects{}), refund("ddrrb"), call("c2", "create_refund", ""), event.Ask{Call: "c2", Form: form.Approve("Refund?", "", "", "")})
	s.shows("step 3 of 5", "├─✓ query_policy", "╰─┴─? create_refund")
	s.gets(event.Answer{}, starts("c2", "create_refund"), event.Result{Call: "c2"}).shows("╰─┴─✗ create_refund")
	s.gets(refund("dddss")).shows("3 of 5 done", "╰─– restock", "skipped")
	s.gets(event.User{Text: "next"}).hides("query_order ").hides("Flow")
}

func TestFlowGraphGivesWay(t *testing.T) {
	s := open(t, event.User{Text: "refund A-100"}, refund("dddrb")).shows("flow 4/5")
	s.press("ctrl+t", "ctrl+t").shows("if query_policy.refundable")
	s.resize(80, 15).shows("✓ query_order", "create_refund if…", "required", "restock")
	s.resize(80, 12).shows("step 4 of 5", "create_refund", "above")
	s.resize(30, 10).shows("step 4 of 5", "▸ create_")
}

func TestDeepFlowBecomesAList(t *testing.T) {
	chain := event.Flow{Steps: []event.FlowStep{{ID: "s0", Status: event.StepReady}}}
	for i := 1; i < 12; i++ {
		chain.Steps = append(chain.Steps, event.FlowStep{ID: fmt.Sprint("s", i), Needs: []string{fmt.Sprint("s", i-1)}, Status: event.StepBlocked})
	}
	open(t, event.User{Text: "go"}, chain).resize(120, 36).showsRows("│ ▸ s0", "│ ○ s1 ← s0", "│ ○ s2 ← s1")
}

func TestFlowsThatShareIDsStayApart(t *testing.T) {
	steps := []event.FlowStep{{ID: "a"}, {ID: "b"}, {ID: "c", Needs: []string{"a", "b"}}, {ID: "d", Needs: []string{"b"}}, {ID: "a"}, {ID: "e", Needs: []string{"a"}}}
	open(t, event.User{Text: "go"}, event.Flow{Steps: steps}).resize(120, 36).
		showsRows("│ ○ a", "│ │ ○ b", "│ ╰─┼─○ c", "│   ╰─○ d", "│ ○ a", "│ ╰─○ e")
}

func TestFlowCallsAreMarkedAndComeInTheOrderThatTheyRun(t *testing.T) {
	read := call("c2", "query_order", "A-100")
	read.Origin, read.Before = event.ByFlow, "c1"
	s := open(t, event.User{Text: "go"}, call("c1", "create_refund", "A-100"), read, success("c2", event.Effects{})).resize(120, 36)
	s.showsRows("· flow: query_order A-100", "", "○ create_refund A-100").showsRows("│ ✓ flow: query_order", "│ ○ create_refund")
}

func TestSeveralCallsRunAtOnce(t *testing.T) {
	s := open(t, event.User{Text: "go"}, refund("drrbb"), call("c1", "query_policy", ""), call("c2", "check_stock", ""))
	s.gets(starts("c1", "query_policy"), starts("c2", "check_stock")).transcript.Live(event.Live{Phase: event.Running, Text: "whose output"})
	s.shows("2 calls running", "● query_policy", "● check_stock").hides("whose output")
	s.resize(120, 36).shows("├─● query_policy", "├─│─● check_stock")
}
