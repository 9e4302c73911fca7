package plan

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"cinch/engine/event"
)

var (
	referrers = regexp.MustCompile(`(?i)\b(?:link(?:s|ed)?|references?|refers?|imports?|mentions?|points?|paths?|breaks?|broken|still works?|keeps? working)\b`)
	pathLike  = regexp.MustCompile(`[\w./-]*\w\.\w+`)
)

// relinked follows the files that a plan moves into those that refer to them. A small model misses some links, and changes others.
func (s Scene) relinked(steps []event.PlanStep) []event.PlanStep {
	moved, last := map[string]string{}, 0
	for i, step := range steps {
		if found := s.moves(step); len(found) > 0 {
			maps.Copy(moved, found)
			last = i
		}
	}
	if len(moved) == 0 {
		return steps
	}
	var edits []event.PlanStep
	var mended []string
	for _, file := range s.Files {
		if found := s.repointed(file, moved); len(found) > 0 && !s.keepsRecord(file) && !s.setAside(file) {
			edits, mended = append(edits, found...), append(mended, file, found[0].Path)
		}
	}
	if len(edits) == 0 {
		return steps
	}
	relinks := func(step event.PlanStep) bool {
		about := referrers.MatchString(step.Text) || step.Text == "" || slices.ContainsFunc(slices.Collect(maps.Keys(moved)), func(from string) bool {
			return strings.Contains(step.Text, stem(from)) || strings.Contains(step.Text, path.Dir(moved[from])+"/")
		})
		// An import of a module that changes its folder is for the model to word.
		isModule := path.Ext(step.Path) == ".py" && !slices.Contains(mended, step.Path)
		return about && len(s.moves(step)) == 0 && (step.Verb == event.EditStep && !isModule || step.Verb == event.RunStep && strings.Contains(step.Text, "sed "))
	}
	return slices.Concat(slices.DeleteFunc(slices.Clone(steps[:last+1]), relinks), edits[:min(len(edits), MaxSteps)], slices.DeleteFunc(slices.Clone(steps[last+1:]), relinks))
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// moves maps each file that a step's mv names to where it goes.
func (s Scene) moves(step event.PlanStep) map[string]string {
	moved, file := map[string]string{}, parse(step.Text)
	if step.Verb != event.RunStep || file == nil || strings.Contains(step.Text, "cd ") {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, _ := node.(*syntax.CallExpr)
		var words []string
		for i := 0; call != nil && i < len(call.Args); i++ {
			if word := call.Args[i].Lit(); word != "git" && !strings.HasPrefix(word, "-") {
				words = append(words, word)
			}
		}
		if len(words) < 3 || words[0] != "mv" || slices.Contains(words, "") {
			return true
		}
		target := words[len(words)-1]
		for _, source := range words[1 : len(words)-1] {
			for _, name := range s.Files {
				matches, _ := path.Match(path.Clean(source), name)
				switch inside, isInside := strings.CutPrefix(name, path.Clean(source)+"/"); {
				case matches && path.Ext(target) == "":
					moved[name] = path.Join(target, path.Base(name))
				case matches:
					moved[name] = path.Clean(target)
				case isInside && !slices.ContainsFunc(s.Files, func(other string) bool { return strings.HasPrefix(other, path.Clean(target)+"/") }):
					moved[name] = path.Join(target, inside)
				}
			}
		}
		return true
	})
	return moved
}

// repointed are the edits that keep a file's paths true, whether they start from its own folder or from the workspace.
func (s Scene) repointed(file string, moved map[string]string) (edits []event.PlanStep) {
	text, home := s.Text(file), cmp.Or(moved[file], file)
	add := func(old, fresh string) {
		if edit := replaceEvery(home, old, fresh); old != fresh && !slices.Contains(edits, edit) {
			edits = append(edits, edit)
		}
	}
	written := pathLike.FindAllString(text, -1)
	for _, at := range pathLike.FindAllStringIndex(text, -1) {
		old, fresh := text[at[0]:at[1]], ""
		// Code opens a path from where it is run.
		isPage := slices.Contains([]string{".md", ".html", ".css", ".rst"}, path.Ext(file)) || strings.HasPrefix(old, ".")
		switch target := path.Join(path.Dir(file), old); {
		case moved[target] != "" && (isPage || target != old) || home != file && isPage && target != file && slices.Contains(s.Files, target):
			fresh, _ = filepath.Rel(path.Dir(home), cmp.Or(moved[target], target))
			if fresh = filepath.ToSlash(fresh); strings.HasPrefix(old, "./") && !strings.HasPrefix(fresh, ".") {
				fresh = "./" + fresh
			}
		case moved[old] != "":
			fresh = moved[old]
		default:
			continue
		}
		// What stands before it tells it from the end of a longer path.
		if at[0] > 0 && slices.ContainsFunc(written, func(other string) bool { return other != old && strings.HasSuffix(other, old) }) {
			lead, _ := utf8.DecodeLastRuneInString(text[:at[0]])
			old, fresh = string(lead)+old, string(lead)+fresh
		}
		add(old, fresh)
	}
	// Code names a module without its extension.
	for _, from := range slices.Sorted(maps.Keys(moved)) {
		isModule := slices.Contains([]string{".py", ".js", ".ts"}, path.Ext(from)) && path.Dir(from) == path.Dir(moved[from])
		if isModule && path.Ext(file) == path.Ext(from) && file != from {
			for _, use := range uses(text, stem(from)) {
				if member, reaches := strings.CutPrefix(use, stem(from)+"."); reaches {
					add(use, stem(moved[from])+"."+member)
				} else {
					add(use, strings.TrimSuffix(use, stem(from))+stem(moved[from]))
				}
			}
		}
	}
	return edits
}

// uses are the texts with which code imports a module, and reaches into it. Its name alone may as well be a variable or a word.
func uses(text, module string) []string {
	name := regexp.QuoteMeta(module)
	found := regexp.MustCompile(`(?:from (?:[\w.]*\.)?|\./(?:\w+/)*)`+name+`\b`).FindAllString(text, -1)
	for _, m := range regexp.MustCompile(`(?m)^\s*((?:from (\S+) )?import (?:[\w.]+, )*(?:\w+\.)*`+name+`)(?:,| as |\s*(?:#|$))`).FindAllStringSubmatch(text, -1) {
		// What a module gives may have its name too.
		if m[2] != module && !strings.HasSuffix(m[2], "."+module) {
			found = slices.Concat(found, m[1:2], regexp.MustCompile(`\b`+name+`\.\w+`).FindAllString(text, -1))
		}
	}
	return found
}
