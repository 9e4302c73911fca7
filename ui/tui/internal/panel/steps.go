package panel

import (
	"fmt"
	"slices"
	"time"

	"cinch/engine/event"
	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/task"
	"cinch/ui/tui/internal/text"
)

// steps lists the task's calls, and the choice of its skill.
type steps struct{ Board }

func (steps) title() string { return "Steps" }

func (p steps) note() string {
	if len(p.State.Steps) == 0 {
		return ""
	}
	return text.Count(len(p.State.Steps), "call")
}

func (p steps) brief(width int) string {
	switch active := p.State.Active(); {
	case len(active) == 1:
		return p.row(active[0], width)
	case len(active) > 1:
		return p.Accent.Render("●") + " " + text.Count(len(active), "call") + " running"
	}
	for _, step := range p.State.Steps {
		if step.Result == nil {
			return p.row(step, width)
		}
	}
	rows := p.rows(width)
	return rows[len(rows)-1]
}

func (p steps) lines(width, height int) []string {
	rows := p.rows(width)
	if len(rows) <= height {
		return rows
	}
	hidden := len(rows) - height + 1
	return append([]string{p.Muted.Render(fmt.Sprintf("… %d earlier", hidden))}, rows[hidden:]...)
}

func (p steps) rows(width int) []string {
	var rows []string
	for _, step := range p.State.Steps {
		rows = append(rows, p.row(step, width))
	}
	if choice := p.State.Choice; choice != nil {
		rows = slices.Insert(rows, p.State.ChoiceAt, p.choice(*choice, width))
	}
	if len(rows) == 0 {
		return []string{p.Muted.Render("No calls yet")}
	}
	return rows
}

func (p steps) choice(choice event.Choice, width int) string {
	name := p.Muted.Render("none")
	if choice.Skill != "" {
		name = p.Skill.Render(plain.Line(choice.Skill, width))
	}
	took := text.Duration(time.Duration(choice.Millis) * time.Millisecond)
	return text.Spread(p.Skill.Render("◆")+" choose skill "+name, p.Muted.Render(took), width)
}

func (p steps) row(step *task.Step, width int) string {
	var status string
	switch {
	case step.Result != nil && step.Result.ErrorCode == event.CodeInterrupted:
		// The journal has no time for a call that never ended.
		status = p.Muted.Render("stopped")
	case step.Result != nil:
		status = p.Muted.Render(text.Duration(step.Took()))
	case step.Waiting():
		status = p.Warn.Render("waits")
	case step.Running() && !p.Now.IsZero():
		status = p.Accent.Render(text.Duration(max(p.Now.Sub(step.Started), 0)))
	}
	about := p.Muted.Render(plain.Line(step.Subject, width))
	if remark := remark(step); remark != "" {
		about = p.Warn.Render(plain.Line(remark, width)) + " " + about
	}
	if len(step.Denials) > 0 {
		// It never ran, and its rule needs the room.
		status = ""
	}
	return text.Spread(step.Mark(p.Theme)+" "+p.Muted.Render(step.Maker())+plain.Line(step.Call.Tool, width)+" "+about, status, width)
}

// remark is the one thing most worth knowing about a call that did not simply run.
func remark(step *task.Step) string {
	switch {
	case len(step.Denials) > 0:
		return task.RuleName(step.Denials[0])
	case step.Refused != nil:
		return "sandbox"
	case step.Undone:
		return "undone"
	case step.Job != "":
		return step.Job
	case step.Result != nil && len(step.Result.Retries) > 0:
		return fmt.Sprintf("%d tries", len(step.Result.Retries)+1)
	case len(step.Questions) > 0:
		return task.RuleName(step.Questions[0])
	}
	return ""
}
