package skills

import (
	"fmt"
	"strings"

	"cinch/skills/internal/document"
)

const maxYAML = 256 << 10

// YAMLText decodes a YAML file, however it was saved. It refuses one that would be costly to load.
func YAMLText(content []byte) (string, error) {
	if len(content) > maxYAML {
		return "", fmt.Errorf("is over the limit of %d KiB", maxYAML>>10)
	}
	text := document.Decode(content)
	return text, document.CheckYAML(text)
}

// GuardYAML runs a decoding of text into a struct, and turns the YAML library's panic on a misplaced tag into an error.
func GuardYAML(text string, decode func() error) error { return document.GuardYAML(text, decode) }

// YAMLHint names what is wrong with a line that was pasted in, and looks right. It is made to follow an error.
func YAMLHint(text string, line int) string {
	lines := strings.Split(text, "\n")
	switch text := lines[min(max(line, 1), len(lines))-1]; {
	case strings.Contains(text, "\u00a0"):
		return " (this line holds a no-break space; type a plain one)"
	case strings.HasPrefix(strings.TrimLeft(text, " "), "\t"):
		return " (indent with spaces, not tabs)"
	case strings.HasPrefix(text, "```"):
		return " (remove the Markdown fence)"
	case strings.HasPrefix(strings.TrimSpace(text), "//"):
		return " (a comment starts with #)"
	}
	return ""
}
