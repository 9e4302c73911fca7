package engine

import (
	"cmp"
	"context"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/plan"
	"cinch/engine/internal/survey"
	"cinch/engine/model/rescue"
	"cinch/engine/prompt"
)

type shellArgs struct {
	Command string `json:"command"`
}

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}

type editArgs struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
	All  bool   `json:"all,omitempty"`
}

// takeWrite reads what a step will change, and then asks for the new text. A small model
// cannot quote the text to replace, but it can write a short passage anew.
func (s *Session) takeWrite(step event.PlanStep) []event.Body {
	step.Text = s.change(step)
	switch page := s.state.task.course.page; {
	case page != nil && page.From == 0:
		return []event.Body{event.Skip{Why: "it is not a text file"}}
	case page != nil && step.Old != "":
		return s.stepCall("edit_file", editArgs{Path: step.Path, Old: step.Old, New: step.New})
	case page != nil:
		if revised, settled := plan.Settled(page.Content, step.Text, s.state.task.request); settled && step.Verb == event.EditStep {
			return s.revise(page.Content, revised)
		}
		return []event.Body{event.Hint{Cause: event.DraftNext, Text: prompt.Draft(s.briefed(step), page.Content, page.Partial())}}
	case step.Verb == event.CreateStep && !s.exists(step.Path):
		return []event.Body{event.Hint{Cause: event.DraftNext, Text: prompt.Draft(s.briefed(step), "", false)}}
	}
	text := s.peek(step.Path)
	if old, fresh, ok := plan.Throughout(text, step.Text); ok {
		return s.stepCall("edit_file", editArgs{step.Path, old, fresh, true})
	}
	if before, _, found := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), step.Old); found && step.Old != "" {
		return s.stepCall("read_file", readArgs{step.Path, strings.Count(before, "\n") + 1, strings.Count(step.Old, "\n") + 1})
	}
	passage, found := survey.Passage(step.Path, text, step.Text, s.state.task.request)
	if !found {
		return []event.Body{event.Skip{Why: "nothing in the file matches the change"}}
	}
	return s.stepCall("read_file", readArgs{step.Path, passage.From, passage.Lines})
}

// change is the request itself for a step that does not say what to change.
func (s *Session) change(step event.PlanStep) string {
	return cmp.Or(step.Text, "do the part of this that concerns "+step.Path+": "+s.state.task.request)
}

// briefed gives a task's only write the user's own words. A redraft gets the step's.
func (s *Session) briefed(step event.PlanStep) event.PlanStep {
	c := &s.state.task.course
	alone := len(c.taken) == 0 && !slices.ContainsFunc(c.steps[1:], plan.Writes) && (c.page == nil || !c.page.Partial())
	if alone && s.aids(aidLeniency) && len(s.findings()) == 0 && s.scene().SaysItBetter(step) && !plan.Strikes(s.state.task.request) {
		step.Text = s.state.task.request
	}
	if step.Verb == event.CreateStep && path.Ext(step.Path) == ".py" && strings.Contains(step.Text, ".csv") && s.aids(aidTips) {
		step.Text += " Use csv.DictReader, whose values are strings, and convert those that should be numbers."
	}
	return step
}

func (s *Session) revise(old, revised string) []event.Body {
	if revised == old {
		return []event.Body{event.Skip{Why: alreadySo}}
	}
	return s.stepCall("edit_file", editArgs{Path: s.state.task.course.steps[0].Path, Old: old, New: revised})
}

const maxPeekBytes = 8 << 20

// peek is for finding a place in a file. It is empty for one that cannot be read, which the gate then reports.
func (s *Session) peek(path string) string {
	if info, err := os.Stat(s.config.Tools.Workspace + "/" + path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.OpenInRoot(s.config.Tools.Workspace, path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxPeekBytes))
	return string(content)
}

func (s *Session) hearDraft(ctx context.Context) error {
	c := &s.state.task.course
	step, old := c.steps[0], ""
	if step.Verb == event.ComputeStep {
		return s.hearScript(ctx, step)
	}
	if c.page != nil {
		old = c.page.Content
	}
	nested := strings.Contains(old, "```") || old == "" && strings.HasSuffix(step.Path, ".md")
	part := c.page != nil && c.page.Partial()
	reply, err := s.overhear(ctx, func(text string) bool {
		_, closed := plan.Block(text, nested)
		return closed || part && plan.Overruns(text, old) || rescue.Loops(text)
	})
	if reply.Purpose = event.ForDraft; err != nil {
		return s.keepPartial(ctx, reply, err)
	}
	draft, _ := plan.Block(reply.Text, nested)
	if c.redrafted {
		draft = plan.Unexplained(draft, reply.Text, old)
		// Later drafts would open with the sentence too.
		reply.Kept = plan.Fence(draft) + "\n" + draft + plan.Fence(draft)
	}
	draft = plan.Declared(plan.Tidied(draft, old, step.Path), step.Text)
	revised, whole := plan.Revised(old, draft, s.change(step), part)
	// Asked which lines must go, it may still have written those that stay.
	if old != "" && plan.Strikes(step.Text) && !c.redrafted {
		if struck := plan.Struck(old, draft); struck != old && !plan.Overcuts(old, struck, step.Text) {
			revised, whole = struck, true
		} else {
			whole = whole && revised != old && plan.KeepsMost(old, revised)
		}
	}
	strays := plan.Strays(reply.Text) || rescue.Loops(reply.Text) || part && plan.Overruns(reply.Text, old) ||
		old != "" && slices.ContainsFunc(c.shown, func(file string) bool {
			return path.Ext(file) != path.Ext(step.Path) && plan.KeepsMost(s.peek(file), draft) && !plan.KeepsMost(old, draft)
		})
	whole = whole && !strays && !plan.Spoils(old, revised) && !plan.Overcuts(old, revised, step.Text) && (c.redrafted || !plan.Omits(revised, step.Text))
	switch {
	case reply.Cut:
		reply.Cut = false
		return s.commit(ctx, reply, event.Skip{Why: "its text is too long for one reply"})
	case strings.TrimSpace(old) == "" && !strays:
		return s.commit(ctx, append([]event.Body{reply}, s.stepCall("write_file", struct {
			Path    string `json:"path"`
			Content string `json:"content"`
		}{step.Path, revised})...)...)
	case whole && revised != old:
		return s.commit(ctx, append([]event.Body{reply}, s.revise(old, revised)...)...)
	case whole && !strings.Contains(c.complaint, path.Base(step.Path)) && slices.ContainsFunc(s.state.task.agenda.touches, func(t touch) bool { return t.path == step.Path }):
		return s.commit(ctx, reply, event.Skip{Why: alreadySo})
	// Pressed to change a file that needs no change, a small model makes one up.
	case !c.redrafted && s.aids(aidRepair) && (!whole || len(s.written()) == 0 || s.scene().Mentions(step.Path)):
		reply.Botched = true
		return s.commit(ctx, reply, event.Hint{Cause: event.DraftNext, Text: prompt.Redraft(s.change(step))})
	case whole, strays:
		return s.commit(ctx, reply, event.Skip{Why: "the file was left as it is"})
	}
	return s.commit(ctx, reply, event.Skip{Why: "the new text would have lost lines"})
}
