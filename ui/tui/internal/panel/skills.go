package panel

import (
	"fmt"
	"slices"
	"strings"

	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/text"
)

const (
	shownHits = 5
	// domainsFrom is the width below which the brief needs the domain's room.
	domainsFrom = 48
)

// skills shows what is loaded, the last search's hits, and the menu.
type skills struct{ Board }

func (skills) title() string { return "Skills" }

func (p skills) note() string { return fmt.Sprintf("%d enabled", p.Library.Total) }

func (p skills) indexing() bool { return p.Library.Indexed < p.Library.ToIndex }

func (p skills) brief(width int) string {
	switch {
	case len(p.State.Loaded) > 0:
		return p.Skill.Render("◆ " + plain.Line(strings.Join(p.State.Loaded, ", "), width-2))
	case p.indexing():
		return fmt.Sprintf("indexing %d/%d", p.Library.Indexed, p.Library.ToIndex)
	case p.Library.Notice != "":
		return p.Warn.Render("! " + plain.Line(p.Library.Notice, width-2))
	}
	return p.Muted.Render(p.note())
}

func (p skills) lines(width, height int) []string {
	var lines []string
	if p.Library.Notice != "" {
		lines = text.Paint(p.Warn, text.Hang("! ", "  ", text.Wrap(p.Library.Notice, width-2)))
	}
	if p.indexing() {
		label := fmt.Sprintf("indexing %d/%d ", p.Library.Indexed, p.Library.ToIndex)
		lines = append(lines, label+p.Meter(p.Skill, p.Library.Indexed, p.Library.ToIndex, width-len(label)))
	}
	for _, name := range p.State.Loaded {
		lines = append(lines, text.Spread(p.Skill.Bold(true).Render("◆ "+plain.Line(name, width)), p.Skill.Render("loaded"), width))
	}
	if hits := p.State.Hits; len(hits) > 0 {
		lines = append(lines, p.heading("Search hits", width))
		for i, hit := range hits[:min(len(hits), shownHits)] {
			lines = append(lines, p.entry(fmt.Sprint(i+1), hit.Name, hit.Brief, width))
		}
	}
	return p.clip(append(lines, p.menu(width)...), height)
}

func (p skills) menu(width int) []string {
	if len(p.Library.Menu) == 0 {
		return nil
	}
	lines := []string{p.heading("Menu", width)}
	for _, entry := range p.Library.Menu {
		if width < domainsFrom {
			lines = append(lines, p.entry("◇", entry.Name, entry.Brief, width))
			continue
		}
		domain := p.Muted.Render(plain.Line(entry.Domain, width/4))
		lines = append(lines, text.Spread(p.entry("◇", entry.Name, entry.Brief, width-text.Width(domain)-2), domain, width))
	}
	return lines
}

func (p skills) heading(title string, width int) string {
	title = plain.Line(title, width-1) + " "
	return p.Muted.Render(title) + p.Line.Render(strings.Repeat("─", max(width-text.Width(title), 0)))
}

func (p skills) entry(mark, name, brief string, width int) string {
	ink := p.Plain
	if slices.Contains(p.State.Loaded, name) {
		ink = p.Skill
	}
	line := p.Muted.Render(mark) + " " + ink.Render(plain.Line(name, width-2))
	if room := width - text.Width(line) - 2; room > 0 {
		line += "  " + p.Muted.Render(plain.Line(brief, room))
	}
	return line
}
