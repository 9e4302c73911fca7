package transcript

import "cinch/ui/tui/internal/text"

// position is a line of an entry. Scrolling by these never needs the total height.
type position struct{ entry, line int }

func (p position) before(q position) bool {
	return p.entry < q.entry || p.entry == q.entry && p.line < q.line
}

// Scrolled reports whether the view has left the end.
func (t *Transcript) Scrolled() bool { return t.top != nil }

// Follow returns to the end, and stays there as it grows.
func (t *Transcript) Follow() { t.top = nil }

// Scroll moves down by lines, or up when it is negative.
func (t *Transcript) Scroll(lines int) {
	top := t.move(t.first(), lines)
	t.top = nil
	if top.before(t.first()) {
		t.top = &top
	}
}

// Page scrolls by screens, with two lines of overlap.
func (t *Transcript) Page(pages int) { t.Scroll(pages * max(t.height-2, 1)) }

// View returns exactly the lines of the view.
func (t *Transcript) View() []string {
	var view []string
	for at := t.first(); at.entry < len(t.entries) && len(view) < t.height; at = (position{at.entry + 1, 0}) {
		lines := t.lines(at.entry)
		lines = lines[min(at.line, len(lines)):]
		for i, line := range lines[:min(len(lines), t.height)] {
			if t.finding != nil {
				line = t.finding.marked(line, t.finding.at == position{at.entry, at.line + i})
			}
			view = append(view, line)
		}
	}
	return text.Rows(view, t.height)
}

func (t *Transcript) first() position {
	end := t.move(position{entry: len(t.entries)}, -t.height)
	if t.top != nil && t.top.before(end) {
		return *t.top
	}
	return end
}

func (t *Transcript) move(at position, lines int) position {
	at.line += lines
	for at.line < 0 && at.entry > 0 {
		at.entry--
		at.line += len(t.lines(at.entry))
	}
	for at.entry < len(t.entries) && at.line >= len(t.lines(at.entry)) {
		at.line -= len(t.lines(at.entry))
		at.entry++
	}
	at.line = max(at.line, 0)
	return at
}
