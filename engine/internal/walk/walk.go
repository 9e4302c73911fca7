// Package walk lists a tree as git would see it.
package walk

import (
	"cinch/skills/gitroot"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Entry is a file, or a folder that could not be read. Path has slashes and is relative to the root.
type Entry struct {
	Path string
	Type fs.FileMode
	Err  error
}

type folder struct {
	path     string
	patterns []gitignore.Pattern
	// ignored is set for one that is entered only for the tracked files in it.
	ignored bool
}

// Files yields the files below start that git tracks or does not ignore, shallowest first, so that a list cut short
// still shows the shape of the tree. It follows no link, and leaves out what skip rejects.
func Files(root *os.Root, start string, skip func(path string) bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		prefix, patterns := inherited(root.Name(), start)
		tracked := sync.OnceValue(func() trackedFiles { return readTracked(repository(root.Name())) })
		for queue := []folder{{path: start, patterns: patterns}}; len(queue) > 0; queue = queue[1:] {
			current := queue[0]
			entries, err := fs.ReadDir(root.FS(), current.path)
			if err != nil && !yield(Entry{Path: current.path, Type: fs.ModeDir, Err: err}) {
				return
			}
			domain := split(path.Join(prefix, current.path))
			own := readPatterns(filepath.Join(root.Name(), current.path, ".gitignore"), domain)
			patterns := slices.Concat(current.patterns, own)
			matcher := gitignore.NewMatcher(patterns)
			for _, entry := range entries {
				name := path.Join(current.path, entry.Name())
				ignored := current.ignored || matcher.Match(append(slices.Clip(domain), entry.Name()), entry.IsDir())
				switch {
				case entry.Name() == ".git", skip(name), ignored && !tracked().has(path.Join(prefix, name), entry.IsDir()):
				case entry.IsDir():
					queue = append(queue, folder{name, patterns, ignored})
				case !yield(Entry{Path: name, Type: entry.Type()}):
					return
				}
			}
		}
	}
}

// inherited returns the root's path within its repository, and the patterns of the folders above start.
func inherited(root, start string) (prefix string, patterns []gitignore.Pattern) {
	top := repository(root)
	prefix, _ = filepath.Rel(top, root)
	prefix = filepath.ToSlash(prefix)
	if git := gitFolder(top); git != "" {
		patterns = append(readPatterns(usersIgnoreFile(), nil), readPatterns(filepath.Join(git, "info", "exclude"), nil)...)
	}
	parts := split(path.Join(prefix, start))
	for depth := range parts {
		patterns = append(patterns, readPatterns(filepath.Join(top, filepath.Join(parts[:depth]...), ".gitignore"), parts[:depth])...)
	}
	// Whoever asks for an ignored folder by name wants to see into it.
	if len(parts) > 0 && gitignore.NewMatcher(patterns).Match(parts, true) {
		return prefix, nil
	}
	return prefix, patterns
}

func repository(folder string) string {
	root, _ := gitroot.Find(folder)
	return root
}

func split(name string) []string {
	if name == "." {
		return nil
	}
	return strings.Split(name, "/")
}

// readPatterns treats an unreadable or irregular file as empty, as git does.
func readPatterns(file string, domain []string) []gitignore.Pattern {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(file)
	var patterns []gitignore.Pattern
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			// To git, a/** is what lies in a. The library takes it for a too, after which no !a/b could hold.
			if strings.HasSuffix(line, "/**") {
				line += "/*"
			}
			patterns = append(patterns, gitroot.IgnorePattern(line, domain))
		}
	}
	return patterns
}

// Patterns are the lines of the .gitignore files that hold in a folder below some root. The zero value ignores nothing.
type Patterns struct {
	// prefix is the root's path within its repository.
	prefix string
	list   []gitignore.Pattern
}

// Above reads those that a root inherits.
func Above(root string) Patterns {
	prefix, list := inherited(root, ".")
	return Patterns{prefix, list}
}

// With adds those of a folder, whose path below the root is rel.
func (p Patterns) With(folder, rel string) Patterns {
	p.list = slices.Concat(p.list, readPatterns(filepath.Join(folder, ".gitignore"), split(path.Join(p.prefix, rel))))
	return p
}

// IgnoresFolder takes a path below the root.
func (p Patterns) IgnoresFolder(rel string) bool {
	return len(p.list) > 0 && gitignore.NewMatcher(p.list).Match(split(path.Join(p.prefix, rel)), true)
}
