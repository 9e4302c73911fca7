package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	notFound   = regexp.MustCompile(`No such file or directory: '([^']+)'|([\w./-]+)'?: (?:No such file or directory|Directory nonexistent)`)
	wasWriting = regexp.MustCompile(`["'][wa]b?["']|write_|cannot create|\.sh: line \d+: `)
	sampleMark = regexp.MustCompile(`(?i)[._-](?:example|sample|template|dist)\b|\b(?:example|sample)[._-]`)
	direct     = regexp.MustCompile(`^(\./[\w./-]+)`)
	runsFile   = regexp.MustCompile(`^(python3?|(?:ba)?sh|node) ([\w./-]+/[\w.-]+)$`)
)

// Remedy is what to run in place of a command whose error leaves no doubt: it lacks a folder, a copy of a sample, its own folder or a mode bit.
func (s Scene) Remedy(command, complaint string) []string {
	if m := direct.FindStringSubmatch(command); m != nil && strings.Contains(complaint, m[1]+": Permission denied") {
		if runner := map[string]string{".sh": "bash ", ".py": "python3 "}[path.Ext(m[1])]; runner != "" {
			return []string{runner + command}
		}
	}
	if !IsProgram(command) {
		return nil
	}
	for _, sample := range s.Files {
		wanted := path.Join(path.Dir(sample), sampleMark.ReplaceAllString(path.Base(sample), ""))
		if !slices.Contains(s.Files, wanted) && whole(path.Base(wanted)).MatchString(strings.ReplaceAll(complaint, path.Base(sample), "")) {
			return []string{"cp -n " + quote(sample) + " " + quote(wanted), command}
		}
	}
	m := notFound.FindStringSubmatch(complaint)
	if m == nil {
		return nil
	}
	missing := m[1] + m[2]
	if run := runsFile.FindStringSubmatch(command); run != nil && slices.Contains(s.Files, path.Join(path.Dir(run[2]), missing)) {
		return []string{"cd " + quote(path.Dir(run[2])) + " && " + run[1] + " " + quote(path.Base(run[2]))}
	}
	if folder := path.Dir(missing); folder != "." && !path.IsAbs(folder) && !strings.HasPrefix(folder, "..") && wasWriting.MatchString(complaint) {
		return []string{"mkdir -p " + quote(folder), command}
	}
	return nil
}
