package plan

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
)

var (
	notFound   = regexp.MustCompile(`No such file or directory: '([^']+)'|([\w./-]+)'?: (?:No such file or directory|Directory nonexistent)`)
	wasWriting = regexp.MustCompile(`["'][wa]b?["']|write_|cannot create|\.sh: line \d+: `)
	sampleMark = regexp.MustCompile(`(?i)[._-](?:example|sample|template|dist)\b|\b(?:example|sample)[._-]`)
	notInGit   = regexp.MustCompile(`pathspec '([^']+\.\w+)' did not match|path '([^']+)' does not exist in 'HEAD`)
	restores   = regexp.MustCompile(`^git (?:checkout|restore|show) `)
	direct     = regexp.MustCompile(`^(\./[\w./-]+)`)
	runsFile   = regexp.MustCompile(`^(python3?|(?:ba)?sh|node) ([\w./-]+/[\w.-]+)$`)
)

// Remedy is what to do in place of a command whose error leaves no doubt. A small model would only run it again.
func (s Scene) Remedy(failed event.PlanStep, complaint string) (steps []event.PlanStep) {
	if edit, ok := s.mending(failed.Text, complaint); ok {
		return []event.PlanStep{edit, failed}
	}
	for _, command := range s.preparing(failed.Text, complaint) {
		steps = append(steps, event.PlanStep{Verb: event.RunStep, Text: command})
	}
	return steps
}

// preparing gives a command what it lacks: a mode bit, the commit that had a file, a copy of a sample, its own folder, or one to write into.
func (s Scene) preparing(command, complaint string) []string {
	if m := direct.FindStringSubmatch(command); m != nil && strings.Contains(complaint, m[1]+": Permission denied") {
		if wantsFix.MatchString(s.Asked) {
			return []string{"chmod +x " + m[1], command}
		}
		if runner := runners[path.Ext(m[1])]; runner != "" {
			return []string{runner + command}
		}
	}
	if m := notInGit.FindStringSubmatch(complaint); m != nil && restores.MatchString(command) {
		file := quote(m[1] + m[2])
		return []string{`git restore --source="$(git log -1 --format=%h -- ` + file + `)^" -- ` + file}
	}
	if !IsProgram(command) {
		return nil
	}
	for _, sample := range s.Files {
		wanted := path.Join(path.Dir(sample), sampleMark.ReplaceAllString(path.Base(sample), ""))
		if !slices.Contains(s.Files, wanted) && whole(path.Base(wanted)).MatchString(strings.ReplaceAll(complaint, path.Base(sample), "")) {
			return []string{"cp " + quote(sample) + " " + quote(wanted), command}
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
	if folder := path.Dir(missing); folder != "." && filepath.IsLocal(folder) && wasWriting.MatchString(complaint) {
		return []string{"mkdir -p " + quote(folder), command}
	}
	return nil
}

var (
	staleImport = regexp.MustCompile(`File "([^"]+)", line \d+.*\n\s*(from (\S+) import (\w+).*)\n(?:\s*\^+\n)?(?:ModuleNotFound|Import)Error`)
	unimported  = regexp.MustCompile(`File "([^"]+)", line \d+.*\n(.*)\n(?:\s*[~^]+\n)?NameError: name '(os|sys|re|json|csv|math|time|random|datetime|argparse|pathlib|shutil|subprocess|collections|itertools|logging|statistics)' is not`)
	shellScript = regexp.MustCompile(`[\w./-]+\.sh\b`)
)

// mending is the edit for a fault that code can find, where the user wants faults mended: Windows line ends in a script, a comma in JSON,
// a standard module that is not imported, or an import of a name that is now elsewhere.
func (s Scene) mending(command, complaint string) (event.PlanStep, bool) {
	if !wantsFix.MatchString(s.Asked) || !IsProgram(command) {
		return event.PlanStep{}, false
	}
	if script := path.Clean(shellScript.FindString(command)); strings.Contains(s.Text(script), "\r\n") && !s.setAside(script) {
		return event.PlanStep{Verb: event.RunStep, Text: `out=$(tr -d '\r' < ` + quote(script) + `) && printf '%s\n' "$out" > ` + quote(script)}, true
	}
	if strings.Contains(complaint, "JSON") {
		if at := only(s.Files, func(file string) bool {
			if path.Ext(file) != ".json" {
				return false
			}
			text := s.Text(file)
			repaired, ok := RepairedJSON(text)
			return ok && repaired != text
		}); at >= 0 {
			return event.PlanStep{Verb: event.EditStep, Path: s.Files[at], Text: "mend its commas"}, true
		}
	}
	if m := unimported.FindStringSubmatch(complaint); m != nil && strings.Contains(m[2], m[3]+".") && !strings.Contains(m[2], "datetime.now") {
		if at := slices.IndexFunc(s.Files, func(file string) bool { return strings.HasSuffix(m[1], "/"+file) && !s.setAside(file) }); at >= 0 {
			return event.PlanStep{Verb: event.EditStep, Path: s.Files[at], Text: `add "import ` + m[3] + `" at the top`}, true
		}
	}
	m := staleImport.FindStringSubmatch(complaint)
	if m == nil {
		return event.PlanStep{}, false
	}
	defines := regexp.MustCompile(`(?m)^(?:def |class )?` + m[4] + `(?:\(|:| =)`)
	importer := slices.IndexFunc(s.Files, func(file string) bool {
		return strings.HasSuffix(m[1], "/"+file) && strings.Contains(s.Text(file), m[2])
	})
	home := only(s.Files, func(file string) bool { return path.Ext(file) == ".py" && defines.MatchString(s.Text(file)) })
	if importer < 0 || home < 0 || s.setAside(s.Files[importer]) {
		return event.PlanStep{}, false
	}
	module := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(s.Files[home], ".py"), "/__init__"), "/", ".")
	fresh := strings.Replace(m[2], "from "+m[3], "from "+module, 1)
	return event.PlanStep{Verb: event.EditStep, Path: s.Files[importer], Text: "import " + m[4] + " from " + module, Old: m[2], New: fresh}, fresh != m[2]
}
