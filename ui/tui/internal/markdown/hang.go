package markdown

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cinch/ui/tui/internal/text"
)

// hangRoom is kept free at the right for the widest marker, "99. ".
const hangRoom = 4

var itemMarker = regexp.MustCompile(`^ *(• |\d\d?\. )`)

// hangItems indents the wrapped lines of list items, which glamour starts under the marker.
func hangItems(lines []string, wrap int) []string {
	indent, previous := 0, 0
	for i, line := range lines {
		bare := strings.TrimRight(ansi.Strip(line), " ")
		word, _, _ := strings.Cut(strings.TrimSpace(bare), " ")
		switch marker := itemMarker.FindStringSubmatch(bare); {
		case marker != nil:
			indent = text.Width(marker[1])
		case word != "" && previous+1+text.Width(word) >= wrap:
			lines[i] = strings.Repeat(" ", indent) + line
		default:
			indent = 0
		}
		previous = text.Width(bare)
	}
	return lines
}
