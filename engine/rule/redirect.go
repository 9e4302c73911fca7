package rule

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirections returns a word for each file that a statement opens. Descriptors and /dev/null are none.
func redirections(statement *syntax.Stmt) (command, error) {
	var files command
	for _, r := range statement.Redirs {
		duplicates := r.Op == syntax.DplIn || r.Op == syntax.DplOut && r.Word.Lit() != "" && strings.Trim(r.Word.Lit(), "0123456789-") == ""
		if duplicates || r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc {
			continue
		}
		targets, err := words(r.Word)
		if err != nil {
			return nil, err
		}
		for _, target := range targets {
			// The shell refuses a target that becomes several words.
			target.redirect, target.splits = r.Op.String(), false
			if !target.dynamic {
				target.text = path.Clean(target.text)
			}
			if target.text != "/dev/null" {
				files = append(files, target)
			}
		}
	}
	return files, nil
}

// files lists the targets of the redirections whose operator has the arrow.
func (c command) files(arrow string) []string {
	files := []string{}
	for _, w := range c {
		if strings.Contains(w.redirect, arrow) {
			files = append(files, w.text)
		}
	}
	return files
}

// folded makes the redirections' files arguments too, for a rule that looks for a file among those.
func (c command) folded() command {
	c = slices.Clone(c)
	for i := range c {
		c[i].folded = true
	}
	return c
}
