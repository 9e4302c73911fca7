// Package panel draws Steps, State and Skills: as a column, as a strip, or one at a time.
package panel

import (
	"strings"
	"time"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/task"
	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

// Count is the number of panels.
const Count = 3

// Library mirrors tui.Library.
type Library struct {
	Menu             []event.MenuEntry
	Total            int
	Indexed, ToIndex int
	Notice           string
	Revision         string
}

// Board is what the panels draw from.
type Board struct {
	*theme.Theme
	State    *task.State
	Library  Library
	Standing engine.Standing
	// Selected is the step that Enter would open, if the panel has the keys.
	Selected *task.Step
	// Now is zero unless a run is going on.
	Now time.Time
}

type panel interface {
	title() string
	// note sits in the frame, and brief stands for the whole panel in the strip.
	note() string
	brief(width int) string
	// lines are at most height, and say what they leave out.
	lines(width, height int) []string
}

func (b Board) panels() [Count]panel { return [Count]panel{steps{b}, state{b}, skills{b}} }

// Column stacks the panels. State takes what it needs, and the others share the rest.
func (b Board) Column(width, height int) []string {
	panels, room := b.panels(), height-2*Count
	most := room / 2
	if len(b.State.Flow) > 0 {
		most = room * 2 / 3
	}
	middle := len(panels[1].lines(width-theme.BoxFrame, most))
	// Steps takes room from Skills as it grows.
	top := min(max((room-middle)*9/20, len(steps{b}.entries())), (room-middle)*2/3)
	var column []string
	for i, rows := range []int{top, middle, room - middle - top} {
		column = append(column, b.box(panels[i], b.Strong.Render(panels[i].title()), width, rows)...)
	}
	return column
}

// Tab shows one panel at full size.
func (b Board) Tab(index, width, height int) []string {
	var titles []string
	for i, p := range b.panels() {
		if i == index {
			titles = append(titles, b.Accent.Bold(true).Render("["+p.title()+"]"))
		} else {
			titles = append(titles, b.Muted.Render(p.title()))
		}
	}
	return b.box(b.panels()[index], strings.Join(titles, "  "), width, height-2)
}

// Strip puts the panels side by side, with one line each.
func (b Board) Strip(width int) []string {
	strip := make([]string, 3)
	side := width * 7 / 20
	for i, share := range []int{side, width - 2*side, side} {
		p := b.panels()[i]
		for row, line := range b.Box(b.Line, b.Strong.Render(p.title()), "", []string{p.brief(share - theme.BoxFrame)}, share) {
			strip[row] += line
		}
	}
	return strip
}

// StateLines is the content of the State panel alone.
func (b Board) StateLines(width, height int) []string { return state{b}.lines(width, height) }

// StateBox is the State panel alone, as tall as it needs to be and at most height.
func (b Board) StateBox(width, height int) []string {
	p := state{b}
	return b.box(p, b.Strong.Render(p.title()), width, len(p.lines(width-theme.BoxFrame, height-2)))
}

func (b Board) box(p panel, title string, width, rows int) []string {
	note := p.note()
	if note != "" {
		note = b.Muted.Render(note)
	}
	return b.Box(b.Line, title, note, text.Rows(p.lines(width-theme.BoxFrame, max(rows, 1)), rows), width)
}

// clip keeps the first lines that fit.
func (b Board) clip(lines []string, height int) []string {
	if len(lines) <= height {
		return lines
	}
	keep := max(height-1, 0)
	return append(lines[:keep], b.Muted.Render("… "+text.Count(len(lines)-keep, "more line")))
}

// wrapInto wraps untrusted text as one paragraph, and cuts it at the end of its last row.
func wrapInto(s string, width, rows int) []string {
	lines := text.Wrap(plain.Line(s, width*(rows+1)), width)
	if len(lines) <= rows {
		return lines
	}
	return append(lines[:rows-1], text.Cut(strings.Join(lines[rows-1:], " "), width))
}
