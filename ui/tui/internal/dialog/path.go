package dialog

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"cinch/ui/tui/internal/text"
)

// Completion holds the names that the last part of a typed path could become.
type Completion struct {
	typed string
	names []string
}

// Completes reports whether Tab is the dialog's: it is once a path has been begun.
func (d *Dialog) Completes() bool { return d.page().path != nil && *d.page().path != "" }

// Complete is the command that looks the typed path up, from root if it is relative.
func (d *Dialog) Complete(root string) tea.Cmd {
	typed := *d.page().path
	return func() tea.Msg {
		folder, begun := filepath.Split(typed)
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(root, folder)
		}
		// A folder that cannot be read has nothing to offer.
		entries, _ := os.ReadDir(folder)
		found := Completion{typed: typed}
		for _, entry := range entries {
			name := entry.Name()
			// The field would show a name with controls as it is, or alter it.
			if !strings.HasPrefix(name, begun) || begun == "" && name[0] == '.' || text.Safe(name) != name || strings.Contains(name, "\n") {
				continue
			}
			if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.IsDir() {
				name += "/"
			}
			found.names = append(found.names, name)
		}
		return found
	}
}

// Completed adds to the path what all the names share, unless it has changed since.
func (d *Dialog) Completed(found Completion) {
	p := d.page()
	if p.path == nil || *p.path != found.typed {
		return
	}
	if len(found.names) == 0 {
		d.aside = "no file starts with that"
		return
	}
	shared := found.names[0]
	for _, name := range found.names {
		for !strings.HasPrefix(name, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	if len(found.names) > 1 {
		d.aside = strings.Join(found.names, " · ")
	}
	_, begun := filepath.Split(found.typed)
	p.update(tea.KeyPressMsg{Code: tea.KeyEnd})
	p.update(tea.PasteMsg{Content: strings.TrimPrefix(shared, begun)})
}
