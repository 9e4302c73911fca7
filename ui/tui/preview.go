package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/markdown"
	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

// previewBytes bounds the time that rendering a body takes from the keys.
const previewBytes = 12 << 10

// describeSkill draws what the list knows of a skill, and then its preview once there is one.
func describeSkill(t *theme.Theme, skill Skill, preview *Preview, width int) []string {
	if skill.Name == "" {
		return nil
	}
	facts := cmp.Or(skill.Standing, "enabled")
	if preview != nil {
		facts += fmt.Sprintf(" · about %d tokens loaded, %d on the menu", preview.Tokens, preview.MenuTokens)
	}
	lines := append(text.Paint(t.Accent, text.Wrap(facts, width)), text.Wrap(skill.Description, width)...)
	if preview == nil {
		return lines
	}
	lines = append(lines, t.Muted.Render(plain.Line(preview.Origin, width)), "")
	if len(preview.Findings) == 0 && preview.File != "" {
		lines = append(lines, t.Good.Render("✓ Lint finds nothing"))
	}
	for _, f := range preview.Findings {
		mark, ink := "! ", t.Warn
		if f.Error {
			mark, ink = "✗ ", t.Bad
		}
		lines = append(lines, text.Paint(ink, text.Hang(mark, "  ", text.Wrap(fmt.Sprintf("%s:%d: %s", filepath.Base(f.File), f.Line, f.Problem), width-2)))...)
		lines = append(lines, text.Paint(t.Muted, text.Hang("  ", "  ", text.Wrap(f.Fix, width-2)))...)
	}
	body, rest := preview.Body, ""
	if len(body) > previewBytes {
		at := max(strings.LastIndex(body[:previewBytes], "\n"), previewBytes/2)
		body, rest = strings.ToValidUTF8(body[:at], ""), body[at:]
	}
	lines = append(append(lines, t.Line.Render(strings.Repeat("─", width))), markdown.New(t, width).Render(body)...)
	if rest != "" {
		lines = append(lines, text.Verbatim(rest, width)...)
	}
	return lines
}
