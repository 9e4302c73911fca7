package tui

import (
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"

	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/text"
)

// copyAnswer copies what the model wrote, not what the screen made of it.
func (m *model) copyAnswer(part string) tea.Cmd {
	copied, name := strings.TrimSpace(m.state.Answer), "answer"
	switch part {
	case "":
	case "code":
		copied, name = lastCodeBlock(copied), "code block"
	default:
		m.warn("/copy takes nothing, or the word code.")
		return nil
	}
	if copied == "" {
		m.warn("There is no " + name + " to copy.")
		return nil
	}
	// Pasted into a shell, an escape code would reach the terminal after all.
	copied = plain.Text(copied)
	m.transcript.Say("Copied the last " + name + ": " + text.Count(strings.Count(copied, "\n")+1, "line") + ".")
	return tea.Batch(tea.SetClipboard(copied), func() tea.Msg {
		// Some terminals ignore the request above, and most machines without a desktop fail this one.
		if os.Getenv("SSH_CONNECTION") == "" {
			_ = clipboard.WriteAll(copied)
		}
		return nil
	})
}

func lastCodeBlock(answer string) (code string) {
	content := []byte(answer)
	_ = ast.Walk(goldmark.DefaultParser().Parse(source.NewReader(content)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock {
			code = string(node.Lines().Value(content))
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimRight(code, "\n")
}
