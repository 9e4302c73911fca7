// Package text measures, wraps and pads lines by display width.
// Wrap and Verbatim take untrusted text; the rest take lines that are ready for the screen.
package text

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"cinch/ui/internal/plain"
)

// Safe is plain.Text with tabs as spaces, so that its width is known.
func Safe(s string) string { return strings.ReplaceAll(plain.Text(s), "\t", "    ") }

// Wrap breaks prose between words.
func Wrap(s string, width int) []string {
	return strings.Split(ansi.Wrap(strings.TrimSpace(Safe(s)), max(width, 1), ""), "\n")
}

// Verbatim breaks code at the edge, and keeps every space.
func Verbatim(s string, width int) []string {
	return strings.Split(ansi.Hardwrap(strings.TrimSuffix(Safe(s), "\n"), max(width, 1), true), "\n")
}

// Width counts the cells of a line.
func Width(s string) int { return ansi.StringWidth(s) }

// Cut shortens a line to width, with an ellipsis.
func Cut(s string, width int) string { return ansi.Truncate(s, max(width, 0), "…") }

// Fit cuts or pads a line to exactly width.
func Fit(s string, width int) string {
	have := Width(s)
	if have > width {
		s = Cut(s, width)
		have = Width(s)
	}
	return s + strings.Repeat(" ", max(width-have, 0))
}

// Spread puts left and right at the two ends of a line. Left gives way.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	return Fit(left, width-Width(right)-1) + " " + right
}

// Rows cuts or pads lines to exactly height.
func Rows(lines []string, height int) []string {
	rows := make([]string, max(height, 0))
	copy(rows, lines)
	return rows
}

// Paint styles each line, in place.
func Paint(ink lipgloss.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = ink.Render(line)
	}
	return lines
}

// Hang puts first before the first line and rest before the others.
func Hang(first, rest string, lines []string) []string {
	hung := make([]string, len(lines))
	for i, line := range lines {
		hung[i] = first + line
		first = rest
	}
	return hung
}

// Duration is short enough for a column: 40ms, 1.2s, 2m05s.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return fmt.Sprintf("%dm%02ds", int(d.Minutes()), int(d.Seconds())%60)
}

// Count writes "1 line" or "2 lines".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
