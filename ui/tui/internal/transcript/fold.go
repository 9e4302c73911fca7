package transcript

import "cinch/ui/tui/internal/text"

// fold keeps the first few lines, and says how many it hides.
func (l look) fold(lines []string, keep int) []string {
	if l.unfolded || len(lines) <= keep+1 {
		return lines
	}
	return append(lines[:keep], l.Muted.Render("… "+text.Count(len(lines)-keep, "more line")+" (ctrl+o)"))
}

func tail(lines []string, keep int) []string { return lines[max(len(lines)-keep, 0):] }
