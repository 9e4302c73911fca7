package lint

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"cinch/skills/internal/document"
	"cinch/skills/internal/scan"
)

// mend marks the findings that have a safe mend. With Fix it makes the mends, and checks the skill again.
func (s *subject) mend(files []scan.File) {
	content := scan.Content(files, scan.Main)
	broken := slices.DeleteFunc([]document.Rule{document.FrontmatterRule, document.NameRule, document.ReferenceRule, hiddenRule}, func(rule document.Rule) bool {
		return !slices.ContainsFunc(s.findings, func(f Finding) bool { return f.Rule == string(rule) })
	})
	if len(broken) == 0 || !utf8.Valid(content) {
		return
	}
	text, done := string(content), []document.Mended(nil)
	if slices.Contains(broken, hiddenRule) {
		text, done = withoutHidden(text)
	}
	text, inFrontmatter := document.Mend(text, s.folderName, broken)
	if _, err := document.Parse([]byte(text), s.folderName); err != nil || text == string(content) {
		return
	}
	done = append(done, inFrontmatter...)
	main := filepath.Join(s.shown, s.folder.Main)
	var fixable []Finding
	for i, f := range s.findings {
		if f.File == main && slices.Contains(done, document.Mended{Line: f.Line, Rule: document.Rule(f.Rule)}) {
			s.findings[i].Fixable = true
			fixable = append(fixable, s.findings[i])
		}
	}
	if !s.options.Fix {
		return
	}
	if err := replaceFile(main, []byte(text)); err != nil {
		s.findings = append(s.findings, Finding{
			Skill: s.shown, File: main, Line: 1, Severity: Error, Rule: "fix", Problem: "the file was left as it is: " + err.Error(), Fix: "make it and its folder writable",
		})
		return
	}
	files[slices.IndexFunc(files, func(f scan.File) bool { return f.Path == scan.Main })].Content = []byte(text)
	s.fixed, s.findings = fixable, nil
	s.check(files)
}

// replaceFile writes beside the file and renames, so that a full disk or a crash leaves the old one whole.
func replaceFile(path string, content []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	// A name that ends in ~ is no part of the skill, should it be left behind.
	draft, err := os.CreateTemp(filepath.Dir(path), ".lint-*~")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(info.Mode().Perm()), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
