package panel

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/text"
)

const (
	labelWidth  = 8
	figureWidth = 14
	goalLines   = 2
	// keptLines is how many lines of the rest a flow's graph leaves.
	keptLines = 4
)

// state shows the goal, the budgets, the loaded skills, the ledger and the flow.
type state struct{ Board }

func (state) title() string { return "State" }

func (p state) note() string {
	if p.State.Rate == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f tok/s", p.State.Rate)
}

func (p state) brief(int) string {
	s := p.State
	label, step, steps := "step", s.Step, s.MaxSteps
	if len(s.Flow) > 0 {
		label, steps = "flow", len(s.Flow)
		step, _ = flow(p).place()
	}
	return fmt.Sprintf("%s %d/%d  %s %d%%", p.Muted.Render(label), step, steps, p.Muted.Render("ctx"), s.Context*100/max(s.Window, 1))
}

func (p state) lines(width, height int) []string {
	facts := p.facts(width)
	if len(p.State.Flow) == 0 {
		return p.clip(facts, height)
	}
	done, figure := flow(p).figure()
	meter := p.Meter(p.Good, done, len(p.State.Flow), width-labelWidth-figureWidth-1)
	graph := append(p.labelled("Flow", text.Spread(meter, figure, width-labelWidth)), flow(p).lines(width, height-1-min(len(facts), keptLines, height/2))...)
	if len(graph) >= height {
		return graph
	}
	return append(p.clip(facts, height-len(graph)), graph...)
}

func (p state) facts(width int) []string {
	s, room := p.State, width-labelWidth
	goal := []string{p.Muted.Render("none yet")}
	if s.Goal != "" {
		goal = wrapInto(s.Goal, room, goalLines)
	}
	var loaded, notes []string
	if len(s.Loaded) > 0 {
		loaded = text.Paint(p.Skill, text.Wrap(strings.Join(s.Loaded, ", "), room))
	}
	for _, note := range slices.Backward(s.Notes) {
		notes = append(notes, text.Hang("• ", "  ", text.Wrap(note.Text, room-2))...)
	}
	return slices.Concat(
		p.labelled("Goal", goal...),
		p.labelled("Step", p.gauge(s.Step, s.MaxSteps, fmt.Sprintf("%d of %d", s.Step, s.MaxSteps), room)),
		p.labelled("Context", p.gauge(s.Context, s.Window, tokens(s.Context)+" of "+tokens(s.Window), room)),
		p.labelled("Tokens", p.shares(room)...),
		p.labelled("Loaded", loaded...),
		p.labelled("Notes", notes...),
		p.ledger(room),
	)
}

// shares says where the next request's tokens go.
func (p state) shares(width int) (lines []string) {
	shares := p.Standing.Tokens
	for i, count := range []int{shares.Prompt, shares.Tools, shares.Skills, shares.Files + shares.Talk} {
		part, last := p.Muted.Render([]string{"prompt ", "tools ", "skills ", "talk "}[i])+tokens(count), len(lines)-1
		switch {
		case count == 0:
		case last >= 0 && text.Width(lines[last]+part)+2 <= width:
			lines[last] += "  " + part
		default:
			lines = append(lines, part)
		}
	}
	return lines
}

// ledger is what no compaction takes from the model.
func (p state) ledger(width int) []string {
	ledger := p.Standing.Ledger
	list := func(mark string, items []string) (lines []string) {
		for _, item := range items {
			lines = append(lines, mark+plain.Line(item, width-text.Width(mark)))
		}
		return lines
	}
	var changed []string
	if len(ledger.Changed) > 0 {
		changed = wrapInto(strings.Join(ledger.Changed, ", "), width, goalLines)
	}
	return slices.Concat(p.labelled("Changed", changed...), p.labelled("Answers", list("• ", ledger.Answers)...))
}

func (p state) labelled(label string, lines ...string) []string {
	return text.Hang(p.Muted.Render(text.Fit(label, labelWidth)), strings.Repeat(" ", labelWidth), lines)
}

func (p state) gauge(part, whole int, figure string, width int) string {
	return text.Spread(p.Meter(p.pressure(part, whole), part, whole, width-figureWidth-1), figure, width)
}

func (p state) pressure(part, whole int) lipgloss.Style {
	if part*5 >= whole*4 {
		return p.Warn
	}
	return p.Accent
}

func tokens(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 100_000:
		return fmt.Sprintf("%.1fk", float64(n)/1000)
	}
	return fmt.Sprintf("%dk", n/1000)
}
