// Package survey finds the files, and the passages in them, that a request is about.
// It returns only places. What is shown of them is read through the gate.
package survey

import (
	"bytes"
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cinch/engine/internal/walk"
)

// These bound the look at a large workspace.
const (
	maxFiles      = 3000
	maxFileBytes  = 1 << 20
	maxTotalBytes = 16 << 20
)

// These bound what is shown, since each byte costs prefill time.
const (
	maxShown   = 6
	shownBytes = 2400
	headLines  = 4
)

// What makes a file relevant, in points.
const (
	named       = 100
	inFolder    = 30
	referredTo  = 20
	wordInPath  = 6
	wordInText  = 2
	leastPoints = 2
)

// Excerpt is a run of a file's lines, counted from 1. With no Lines it is the whole file.
type Excerpt struct {
	Path        string
	From, Lines int
}

type file struct {
	path, text string
	points     int
}

// Survey returns what to show with a request. recent holds the files that the task before it changed.
func Survey(workspace, request string, recent []string) (excerpts []Excerpt) {
	files, asked := load(workspace), terms(request)
	score(files, request, asked, recent)
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Or(b.points-a.points, len(a.text)-len(b.text)) })
	// Files that count the same read best in the order of their names.
	first := files[:min(len(files), maxShown)]
	if !slices.ContainsFunc(first, func(f *file) bool { return len(f.text) > shownBytes/maxShown }) {
		slices.SortStableFunc(first, func(a, b *file) int { return cmp.Or(b.points-a.points, strings.Compare(a.path, b.path)) })
	}
	room := shownBytes
	for i, f := range files {
		if i == maxShown || f.points < leastPoints || f.points < wordInPath && files[0].points >= inFolder && !spreads.MatchString(request) {
			break
		}
		shown, size := f.excerpts(asked)
		if size <= room || f.points >= named && room > 0 {
			excerpts, room = append(excerpts, shown...), room-size
		}
	}
	return excerpts
}

// spreads marks a request that reaches past the files which it names.
var spreads = regexp.MustCompile(`(?i)\b(?:and|too|also|everywhere|every|all|wherever|fix|why)\b`)

// Alludes reports whether a request has the name or the extension of a file, or the name of a folder.
// In a large workspace some word always does, so only the shallowest files count.
func Alludes(workspace, request string) bool {
	const shallowest = 60
	asked := terms(request)
	return slices.ContainsFunc(terms(strings.NewReplacer("_", " ", "-", " ").Replace(strings.Join(List(workspace, shallowest), " "))), func(part string) bool {
		return slices.Contains(asked, part) || slices.Contains(asked, part+"s")
	})
}

// Files lists a workspace, as far as a survey looks. A name that is not text cannot be in a request or a plan.
func Files(workspace string) []string {
	return slices.DeleteFunc(List(workspace, maxFiles), func(name string) bool { return !utf8.ValidString(name) })
}

// List returns up to limit of a workspace's files, the shallowest first.
func List(workspace string, limit int) (paths []string) {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return nil
	}
	defer root.Close()
	for entry := range walk.Files(root, ".", isMachinery) {
		if paths = append(paths, entry.Path); len(paths) == limit {
			break
		}
	}
	return paths
}

// isMachinery keeps skills out of a survey. They reach the model by being chosen.
func isMachinery(name string) bool {
	return name == ".cinch" || path.Base(name) == "skills" && slices.Contains([]string{".agents", ".claude"}, path.Base(path.Dir(name)))
}

func load(workspace string) (files []*file) {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return nil
	}
	defer root.Close()
	total := 0
	for _, name := range Files(workspace) {
		info, err := root.Lstat(name)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		f := &file{path: name}
		if info.Size() <= maxFileBytes && total < maxTotalBytes {
			content, err := root.ReadFile(name)
			if total += len(content); err != nil || bytes.IndexByte(content, 0) >= 0 {
				continue
			}
			f.text = string(content)
		}
		files = append(files, f)
	}
	return files
}

func score(files []*file, request string, asked, recent []string) {
	request = strings.ToLower(request)
	holders := map[string][]*file{}
	// "The svgs" are a kind of file, and no name.
	asked = slices.DeleteFunc(slices.Clone(asked), func(word string) bool {
		return strings.HasSuffix(word, "s") && slices.ContainsFunc(files, func(f *file) bool { return path.Ext(f.path)+"s" == "."+word })
	})
	for _, f := range files {
		name, text := strings.ToLower(f.path), strings.ToLower(f.text)
		switch {
		case mentions(request, name), mentions(request, path.Base(name)), slices.Contains(recent, f.path):
			f.points += named
		case strings.Contains(name, "/") && mentions(request, path.Dir(name)+"/"):
			f.points += inFolder
		}
		parts := terms(strings.NewReplacer("_", " ", "-", " ").Replace(name))
		for _, word := range asked {
			if slices.ContainsFunc(parts, func(part string) bool { return akin(word, part) }) {
				f.points += wordInPath
			}
			if mentions(text, word) || strings.Contains(text, "__"+word+"__") {
				holders[word] = append(holders[word], f)
			}
		}
	}
	for word, holding := range holders {
		// In a large workspace only an identifier singles a file out.
		if len(holding) > maxShown || len(files) > 4*maxShown && !isIdentifier(word) {
			continue
		}
		for _, f := range holding {
			f.points += wordInText
		}
	}
	followReferences(files)
}

// followReferences goes two steps from the named files, to those that they name or import. With none, a word of its path names a file.
func followReferences(files []*file) {
	least := wordInPath
	if slices.ContainsFunc(files, func(f *file) bool { return f.points >= inFolder }) {
		least = named
	}
	from := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.points < least })
	for range 2 {
		var text strings.Builder
		for _, f := range from[:min(len(from), maxShown)] {
			if len(f.text) <= WholeBytes {
				text.WriteString(strings.ToLower(f.text) + "\n")
			}
		}
		from = nil
		for _, f := range files {
			base := strings.ToLower(path.Base(f.path))
			stem := strings.TrimSuffix(base, path.Ext(base))
			if f.points < referredTo && (mentions(text.String(), base) || len(stem) > 3 && mentions(text.String(), stem)) {
				f.points, from = f.points+referredTo, append(from, f)
			}
		}
	}
}
