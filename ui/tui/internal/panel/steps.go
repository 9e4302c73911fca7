package panel

import (
	"fmt"
	"slices"
	"time"

	"charm.land/lipgloss/v2"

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
	entries := p.entries()
	return entries[len(entries)-1].draw(width)
}

// entry is a row that is drawn only if it shows. step is nil unless it is a call's.
type entry struct {
	step *task.Step
	draw func(width int) string
}

// lines show the end of the list, or else the selected step.
func (p steps) lines(width, height int) (rows []string) {
	entries := p.entries()
	from, to := 0, len(entries)
	if to > height {
		if at := slices.IndexFunc(entries, func(e entry) bool { return e.step == p.Selected }); p.Selected != nil && at >= 0 {
			to = min(to, max(at+height-1, height))
		}
		if from = to - height; from > 0 && height > 1 {
			from++
			rows = []string{p.Muted.Render(fmt.Sprintf("… %d earlier", from))}
		}
	}
	for _, e := range entries[from:to] {
		switch {
		case p.Selected == nil:
			rows = append(rows, e.draw(width))
		case e.step == p.Selected:
			rows = append(rows, p.Accent.Bold(true).Render("▸ ")+e.draw(width-2))
		default:
			rows = append(rows, "  "+e.draw(width-2))
		}
	}
	return rows
}

func (p steps) entries() (entries []entry) {
	s := p.State
	note := func(ink lipgloss.Style, mark, about string) {
		entries = append(entries, entry{draw: func(width int) string { return ink.Render(mark + plain.Line(about, width-2)) }})
	}
	repairs := s.Repairs
	for i := range len(s.Steps) + 1 {
		if s.Choice != nil && s.ChoiceAt == i {
			entries = append(entries, entry{draw: func(width int) string { return p.choice(*s.Choice, width) }})
		}
		for ; len(repairs) > 0 && repairs[0].At <= i; repairs = repairs[1:] {
			note(p.Warn, "↻ ", repairs[0].What)
		}
		if i < len(s.Steps) {
			entries = append(entries, entry{s.Steps[i], func(width int) string { return p.row(s.Steps[i], width) }})
		}
	}
	if len(entries) == 0 {
		note(p.Muted, "", "No calls yet")
	}
	return entries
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
	mark := step.Mark(p.Theme) + " "
	if step.Parallel {
		mark += p.Muted.Render("║ ")
	}
	return text.Spread(mark+p.Muted.Render(step.Maker())+plain.Line(step.Call.Tool, width)+" "+about, status, width)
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
	case step.Rescued:
		return "rescued"
	}
	return ""
}
