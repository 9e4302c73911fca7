package sandbox

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

type access int

const (
	hidden  access = iota
	private        // the host's content is out of sight, and the level may put its own there
	readable
	writable
)

// rules is a policy's paths, with links resolved and conflicts settled. Each
// entry is a place where access changes. Every level enforces this one table.
type rules map[string]access

// privateFolders is where other programs keep their sockets and scratch files.
func privateFolders() []string {
	if runtime.GOOS == "linux" {
		return []string{"/tmp", "/var/tmp", "/run"}
	}
	return nil
}

func newRules(p Policy, privates []string) (rules, error) {
	const protected access = -1
	shown := slices.Clone(p.Readable)
	for _, mount := range p.Mounts {
		shown = append(shown, mount.From)
	}
	asked := rules{}
	for _, group := range []struct {
		paths  []string
		access access
	}{{privates, private}, {shown, readable}, {p.Writable, writable}, {p.ReadOnly, protected}, {p.Hidden, hidden}} {
		for _, path := range group.paths {
			if !filepath.IsAbs(path) {
				return nil, fmt.Errorf("policy path %q is not absolute", path)
			}
			path = resolve(path)
			if before := asked[path]; group.access == protected && before >= readable {
				shown = append(shown, path)
			}
			asked[path] = group.access
		}
	}
	for i, path := range shown {
		shown[i] = resolve(path)
	}
	settled := rules{}
	for _, path := range asked.paths() {
		want, around := asked[path], settled.at(path)
		switch {
		case want == protected && (around == writable || slices.Contains(shown, path)):
			want = readable
		case want == protected, want == readable && around == writable:
			continue
		}
		if want != around {
			settled[path] = want
		}
	}
	return settled, nil
}

// paths lists every folder before the paths below it.
func (r rules) paths() []string { return slices.Sorted(maps.Keys(r)) }

// at gives the access to a resolved path.
func (r rules) at(path string) access {
	for {
		if access, ok := r[path]; ok {
			return access
		}
		parent := filepath.Dir(path)
		if parent == path {
			return readable
		}
		path = parent
	}
}

// resolve follows the links in as much of the path as exists.
func resolve(path string) string {
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolve(parent), filepath.Base(path))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
