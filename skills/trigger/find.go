package trigger

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cinch/skills/internal/document"
	"cinch/skills/internal/scan"
)

// Suite is the cases of one skill.
type Suite struct {
	// Path has slashes, and leads from the folder that was searched to the skill.
	Path  string
	Cases []Case
}

// Trigger files have no fixed name. One is known by being where tests are and having labels, or by a name that leaves no doubt.
var (
	testPlace   = regexp.MustCompile(`(?i)eval|test|trigger|quer|prompt`)
	hasLabels   = regexp.MustCompile(`(?im)should[ _-]?(not[ _-]?)?trigger\w*["' ]*([:,;\t]|$)|expect["']?\s*:\s*["']?(no[_-])?trigger\b`)
	triggerName = regexp.MustCompile(`(?i)(^|/)((evals?|tests?)/triggers?|triggers?[_.-](eval|test|quer)\w*|eval[_.-]queries)\.\w+$`)
)

// holdsEvals knows the files that `cinch eval` runs.
func holdsEvals(file string) bool { return strings.EqualFold(filepath.Base(file), "evals.json") }

func isEvalCases(file string) bool {
	return slices.Contains([]string{"cases.yaml", "cases.yml"}, strings.ToLower(path.Base(file)))
}

// Root returns the folder to search for what an author named, which may be a SKILL.md.
func Root(given string) (string, error) {
	root, _, err := scan.FindGiven(given)
	if info, statErr := os.Stat(given); err != nil && statErr == nil && !info.IsDir() && decoderOf(given) != nil {
		err = fmt.Errorf("%w, and name a trigger file with --triggers", err)
	}
	return root, err
}

// Find returns a suite, perhaps an empty one, for each skill at or below root.
func Find(root string) ([]Suite, error) {
	_, tree, err := scan.FindGiven(root)
	if err != nil {
		return nil, err
	}
	outside, err := filesOutsideSkills(root, tree)
	suites, faults := make([]Suite, len(tree.Skills)), []error{err}
	for i, folder := range tree.Skills {
		suites[i].Path = folder.Path
		consider := func(from, file string) {
			if decoderOf(file) != nil && !isEvalCases(file) {
				faults = append(faults, suites[i].readIfLabelled(filepath.Join(root, from, file), triggerName.MatchString(file)))
			}
		}
		for _, file := range folder.Names() {
			if !strings.Contains(file, "/") || testPlace.MatchString(file) {
				consider(folder.Path, file)
			}
		}
		for _, file := range outside[path.Base(folder.Path)] {
			consider(".", file)
		}
	}
	return suites, errors.Join(faults...)
}

// filesOutsideSkills finds the tests that a repository keeps apart, such as evals/NAME/triggers.json and tests/NAME.json, by NAME.
func filesOutsideSkills(root string, tree scan.Tree) (map[string][]string, error) {
	absolute, err := filepath.Abs(root)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return nil, err
	}
	inSkill, byName := map[string]bool{}, map[string][]string{}
	for _, folder := range tree.Skills {
		inSkill[folder.Dir] = true
	}
	// A folder is listed before those in it.
	for _, dir := range tree.Dirs {
		inSkill[dir] = inSkill[dir] || inSkill[filepath.Dir(dir)]
		below, err := filepath.Rel(absolute, dir)
		if inSkill[dir] || err != nil || !filepath.IsLocal(below) || !testPlace.MatchString(below) {
			continue
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !e.Type().IsRegular() }) {
			stem, _, _ := strings.Cut(entry.Name(), ".")
			for _, name := range slices.Compact([]string{filepath.Base(dir), stem}) {
				byName[name] = append(byName[name], path.Join(filepath.ToSlash(below), entry.Name()))
			}
		}
	}
	return byName, nil
}

// ReadFor reads the files as the suite of the one skill at or below root.
func ReadFor(root string, files []string) (Suite, error) {
	_, tree, err := scan.FindGiven(root)
	if err != nil {
		return Suite{}, err
	}
	suite := Suite{Path: tree.Skills[0].Path}
	if len(tree.Skills) > 1 && suite.Path != "." {
		return suite, fmt.Errorf("%s holds %d skills, and a trigger file is for one; give that skill's folder", root, len(tree.Skills))
	}
	for _, file := range files {
		err = errors.Join(err, suite.readIfLabelled(file, true))
	}
	return suite, err
}

// readIfLabelled adds a file's cases. One that is certain to be a trigger file must have some.
func (s *Suite) readIfLabelled(file string, certain bool) error {
	opened, err := os.Open(file)
	if err != nil {
		return err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, maxBytes+1))
	switch {
	case err != nil:
		return err
	case !certain && !hasLabels.MatchString(document.Decode(content)):
		return nil
	case len(content) > maxBytes:
		return fmt.Errorf("%s is over the limit of %d MiB; split it", file, maxBytes>>20)
	}
	cases, err := read(file, content)
	if err == nil && len(cases) == 0 && certain {
		return fmt.Errorf(`%s has no queries; write it like [{"query": "…", "should_trigger": true}]`, file)
	}
	for _, c := range cases {
		i := slices.IndexFunc(s.Cases, func(earlier Case) bool { return earlier.Query == c.Query })
		if i < 0 {
			s.Cases = append(s.Cases, c)
		} else if s.Cases[i].ShouldTrigger != c.ShouldTrigger {
			return fmt.Errorf("%s: the query %s has the opposite label in %s; keep one", file, quoted(c.Query), s.Cases[i].File)
		}
	}
	return err
}
