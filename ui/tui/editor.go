package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"
	"mvdan.cc/sh/v3/shell"
)

// edit gives the terminal to the user's editor, and calls done when it is back.
func (m *model) edit(path string, done func(error) tea.Cmd) tea.Cmd {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), fallback)
	finish := func(err error) tea.Cmd {
		if err != nil {
			err = fmt.Errorf("run the editor %s: %w; $VISUAL or $EDITOR names another", editor, err)
		}
		return done(err)
	}
	words, err := shell.Fields(editor, nil)
	if err != nil || len(words) == 0 {
		return finish(cmp.Or(err, errors.New("it names no program")))
	}
	m.editing.Store(true)
	return tea.ExecProcess(exec.Command(words[0], append(words[1:], path)...), func(err error) tea.Msg {
		return then(func() tea.Cmd {
			m.editing.Store(false)
			return finish(err)
		})
	})
}

// editDraft keeps the draft as it was if the editor fails.
func (m *model) editDraft() tea.Cmd {
	file, err := os.CreateTemp("", "cinch-*.md")
	if err == nil {
		_, err = file.WriteString(m.composer.Draft())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		m.warn("save the draft for the editor: " + err.Error())
		return nil
	}
	return m.edit(file.Name(), func(err error) tea.Cmd {
		defer os.Remove(file.Name())
		content, readErr := os.ReadFile(file.Name())
		if err = cmp.Or(err, readErr); err != nil {
			m.warn(err.Error())
			return nil
		}
		m.draft("")
		m.composer.Paste(strings.TrimRight(strings.TrimPrefix(string(content), "\uFEFF"), "\r\n"))
		m.composing = !m.composer.Empty()
		return nil
	})
}
