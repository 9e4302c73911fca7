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
	case step.Result != nil:
		status = p.Muted.Render(text.Duration(step.Took()))
	case step.Waiting():
		status = p.Warn.Render("waits")
	case step.Running() && !p.Now.IsZero():
		status = p.Accent.Render(text.Duration(max(p.Now.Sub(step.Started), 0)))
	}
	name := plain.Line(step.Call.Tool, width)
	return text.Spread(step.Mark(p.Theme)+" "+name+" "+p.Muted.Render(plain.Line(step.Subject, width)), status, width)
}
