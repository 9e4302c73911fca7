package brief

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/codemap"
	"cinch/engine/internal/task"
	"cinch/engine/internal/workspace"
	"cinch/engine/prompt"
	"cinch/engine/tool/builtin"
)

// Scout shows the model the code that it would otherwise have to find: at the start of a task what the request is
// about, after a failed command what that points at, and after a definition is gone where its name is left.
type Scout struct {
	State *task.State
	World builtin.Config
	Speed func(context.Context) float64

	// done is the last event that it has looked into.
	done int
}

// Work returns calls that read whole definitions, or find lines. They pass the gate like the model's own.
func (s *Scout) Work(ctx context.Context) []event.Body {
	t := &s.State.Task
	if t.Lead.Seq <= s.done {
		return nil
	}
	s.done = t.Lead.Seq
	if t.Lead.Failure == nil && len(t.Lead.Undefined) > 0 {
		return s.State.Calls.New(searchFor(t.Lead.Undefined))
	}
	code, room, ok := s.look(ctx)
	if !ok {
		return nil
	}
	var found []codemap.Found
	var lines []codemap.Line
	if failure := t.Lead.Failure; failure != nil {
		found = code.Suspects(t.Request, cmp.Or(failure.Full, failure.View), room)
	} else {
		found, lines = code.Relevant(t.Request, room, s.toRequest(ctx))
	}
	calls := searchesFor(slices.DeleteFunc(lines, func(line codemap.Line) bool { return s.State.Conversation.Holds(line.Text) }))
	// The best comes last, where a small model looks.
	for _, f := range slices.Backward(found) {
		if !s.State.Conversation.Holds(strings.TrimSpace(f.Text)) {
			calls = append(calls, builtin.DefinitionCall(f.Path, f.Name, f.Line))
		}
	}
	return s.State.Calls.New(calls...)
}

// Likeness is that of the code which is nearest to the request, on the scale of the library's skills. It is 0 if none is near.
func (s *Scout) Likeness(ctx context.Context) float64 {
	code, room, ok := s.look(ctx)
	if !ok {
		return 0
	}
	return code.BestLikeness(s.State.Task.Request, room, s.toRequest(ctx))
}

func (s *Scout) toRequest(ctx context.Context) codemap.Likeness {
	return func(texts []string) []float64 { return s.World.Shelf.Likeness(ctx, s.State.Task.Request, texts) }
}

// look finds no code for a task that a skill or a named file guides, until a command fails.
func (s *Scout) look(ctx context.Context) (code codemap.Code, room int, ok bool) {
	t := &s.State.Task
	if t.Lead.Failure == nil && (len(t.Bound) > 0 || len(workspace.Named(s.World.Workspace, t.Request, 1)) > 0) {
		return code, 0, false
	}
	code, err := s.World.Code(ctx)
	if err != nil || code.Empty() {
		return code, 0, false
	}
	return code, prompt.CodeBudget(s.State.Frame.Window, s.Speed(ctx)), true
}

// searchesFor has a search for each file, whose hits name the definitions around them.
func searchesFor(lines []codemap.Line) (calls []event.Call) {
	texts := map[string][]string{}
	for _, line := range lines {
		texts[line.Path] = append(texts[line.Path], line.Text)
	}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		calls = append(calls, builtin.SearchCall(`^\s*`+anyOf(texts[path])+`\s*$`, path))
	}
	return calls
}
