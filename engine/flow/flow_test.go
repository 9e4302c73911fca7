package flow

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"cinch/engine/event"
	"cinch/engine/rule"
)

// steps reads "id need need" for each step.
func steps(specs ...string) []Step {
	var all []Step
	for _, spec := range specs {
		names := strings.Fields(spec)
		all = append(all, Step{ID: names[0], Tool: names[0], Needs: names[1:]})
	}
	return all
}

func ids(steps []Step) string {
	var names []string
	for _, step := range steps {
		names = append(names, step.ID)
	}
	return strings.Join(names, " ")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func at(g Graph, done string, results map[string]any) Progress {
	return g.At(func(id string) bool { return slices.Contains(strings.Fields(done), id) }, rule.Facts{Results: results})
}

func TestOrder(t *testing.T) {
	g := must(New(steps("d b c", "x", "c a", "b a", "a")))
	if got := ids(g); got != "a b c d x" {
		t.Errorf("the order is %s", got)
	}
	for i, want := range []string{"", "a", "a", "a b c", ""} {
		if got := ids(g.Before(g[i])); got != want {
			t.Errorf("before %s: got %q, want %q", g[i].ID, got, want)
		}
	}
}

func TestNewRefuses(t *testing.T) {
	for _, c := range []struct {
		steps []Step
		want  Error
	}{
		{steps("a", "a"), Error{1, "id", "two steps have the id a"}},
		{steps("a", "b c"), Error{1, "needs", "b needs c, which is not a step"}},
		{steps("a a"), Error{0, "needs", "cycle: a -> a"}},
		{steps("x a", "a b", "b c", "c a"), Error{1, "needs", "cycle: a -> b -> c -> a"}},
	} {
		_, err := New(c.steps)
		if got, ok := errors.AsType[*Error](err); !ok || got.Index != c.want.Index || got.Key != c.want.Key || !strings.Contains(got.Error(), c.want.Problem) {
			t.Errorf("got %#v, want %#v", err, c.want)
		}
	}
}

func TestStatuses(t *testing.T) {
	written := steps("order", "policy order", "refund policy", "mail refund")
	written[2].When = must(rule.CompileCondition("results.ok"))
	g := must(New(written))
	const ready, blocked, done, skipped = event.StepReady, event.StepBlocked, event.StepDone, event.StepSkipped
	yes, no := map[string]any{"ok": true}, map[string]any{"ok": false}
	for _, c := range []struct {
		name, done string
		results    map[string]any
		want       []event.StepStatus
		open       string
	}{
		{"at the start", "", no, []event.StepStatus{ready, blocked, blocked, blocked}, "order"},
		{"the condition holds", "order policy", yes, []event.StepStatus{done, done, ready, blocked}, "order policy refund"},
		{"the condition fails", "order policy", no, []event.StepStatus{done, done, skipped, skipped}, "order policy"},
		{"the condition is unknown", "order policy", nil, []event.StepStatus{done, done, blocked, blocked}, "order policy"},
		{"a write ended its own condition", "order policy refund", no, []event.StepStatus{done, done, done, ready}, "order policy mail"},
		{"a probe two steps back failed", "policy", yes, []event.StepStatus{ready, done, blocked, blocked}, "order"},
	} {
		p := at(g, c.done, c.results)
		var got []event.StepStatus
		for _, step := range p.Steps() {
			got = append(got, step.Status)
		}
		open := ids(slices.DeleteFunc(slices.Clone(g), func(s Step) bool { return !p.Open(s.ID) }))
		if !slices.Equal(got, c.want) || open != c.open {
			t.Errorf("%s: got %v with %q open, want %v with %q", c.name, got, open, c.want, c.open)
		}
	}
	if got := ids(at(g, "order", nil).With(g, done, ready)); got != "order policy" {
		t.Errorf("done or ready: %s", got)
	}
}

func TestForPicksAmongTheStepsOfOneTool(t *testing.T) {
	written := steps("first", "edit first", "second edit")
	written[0].Tool, written[2].Tool = "test", "test"
	g := must(New(written))
	for _, c := range []struct {
		done, tool, want string
		legal            bool
	}{
		{"", "test", "first", true},
		{"", "edit", "edit", false},
		{"first", "test", "first", true},
		{"first edit", "test", "second", true},
		{"", "other", "", false},
	} {
		if step, legal, found := at(g, c.done, nil).For(c.tool); step.ID != c.want || legal != c.legal || found != (c.want != "") {
			t.Errorf("%+v: got %q, legal %v, found %v", c, step.ID, legal, found)
		}
	}
}

func TestCompute(t *testing.T) {
	args := Args{"id": must(rule.Compile("answers.id")), "sizes": must(rule.Compile("[1, 2.5]"))}
	if got, err := args.Compute(rule.Facts{Answers: map[string]any{"id": "A1"}}); string(got) != `{"id":"A1","sizes":[1,2.5]}` {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := args.Compute(rule.Facts{}); err == nil || !strings.HasPrefix(err.Error(), "id: ") {
		t.Errorf("with no answer: %v", err)
	}
}
