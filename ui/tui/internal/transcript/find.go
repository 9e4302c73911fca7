package transcript

import (
	"cmp"
	"regexp"
	"slices"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"cinch/ui/tui/internal/text"
)

// finding is a search and its present match.
type finding struct {
	pattern *regexp.Regexp
	at      position
}

// StartFinding sets what to look for, in any letter case. The first match is the one nearest the end.
func (t *Transcript) StartFinding(query string) {
	if t.finding = nil; query != "" {
		t.finding = &finding{regexp.MustCompile("(?i)" + regexp.QuoteMeta(text.Safe(query))), position{entry: len(t.entries)}}
	}
}

// StopFinding leaves the view where it is.
func (t *Transcript) StopFinding() { t.finding = nil }

// FindNext scrolls to the next match below, or with -1 above. Only an entry whose source matches is rendered.
func (t *Transcript) FindNext(direction int) bool {
	f := t.finding
	if f == nil {
		return false
	}
	for index := min(f.at.entry, len(t.entries)-1); index >= 0 && index < len(t.entries); index += direction {
		matches := t.matches(index)
		if direction < 0 {
			slices.Reverse(matches)
		}
		for _, line := range matches {
			if index != f.at.entry || cmp.Compare(line, f.at.line) == direction {
				f.at = position{index, line}
				t.top = new(t.move(f.at, -t.height/3))
				t.Scroll(0)
				return true
			}
		}
	}
	return false
}

// matches lists an entry's matching lines, and unfolds it if it has none otherwise.
func (t *Transcript) matches(index int) (found []int) {
	e := t.entries[index]
	count := len(t.finding.pattern.FindAllStringIndex(sourceOf(e.cell), -1))
	if count == 0 {
		return nil
	}
	for range 2 {
		found = nil
		for i, line := range t.lines(index) {
			if t.finding.pattern.MatchString(ansi.Strip(line)) {
				found = append(found, i)
			}
		}
		if len(found) >= count || e.unfolded {
			break
		}
		e.unfolded = true
	}
	// The match is broken across two lines.
	if len(found) == 0 && len(e.lines) > 0 {
		return []int{min(1, len(e.lines)-1)}
	}
	return found
}

func sourceOf(c cell) string {
	switch c := c.(type) {
	case userCell:
		return string(c)
	case noticeCell:
		return c.text
	case handoverCell:
		return string(c)
	case choiceCell:
		return c.Skill
	case *replyCell:
		if c.Purpose != "" {
			return c.planText()
		}
		return c.Thinking + "\n" + c.Text
	case *callCell:
		source := c.step.Call.Tool + " " + c.step.Subject
		if result := c.step.Result; result != nil {
			source += "\n" + cmp.Or(result.Diff, result.Full, result.View)
		}
		return source
	}
	return ""
}

// marked underlines each match, and also reverses those of the present line.
func (f *finding) marked(line string, present bool) string {
	bare := ansi.Strip(line)
	ink := lipgloss.NewStyle().Bold(true).Underline(!present).Reverse(present)
	var ranges []lipgloss.Range
	for _, at := range f.pattern.FindAllStringIndex(bare, -1) {
		ranges = append(ranges, lipgloss.NewRange(text.Width(bare[:at[0]]), text.Width(bare[:at[1]]), ink))
	}
	return lipgloss.StyleRanges(line, ranges...)
}
