package builtin

import (
	"os"
	"path/filepath"
	"strings"
)

// repository is the git repository that the workspace is in. It is zero if there is none.
type repository struct {
	// root is the top of the working tree.
	root string
	// common is the folder of the objects, hooks and config. own differs from it in a linked worktree.
	common, own string
}

// repository passes over one that holds the home folder: a project there is seldom part of it.
func (c Config) repository() repository {
	for root := c.Workspace; root != filepath.Dir(root) && !covered([]string{root}, c.Home); root = filepath.Dir(root) {
		dotGit := filepath.Join(root, ".git")
		if info, err := os.Lstat(dotGit); err == nil && info.IsDir() {
			return repository{root, dotGit, dotGit}
		} else if err == nil {
			return linkedRepository(root)
		}
	}
	return repository{}
}

// linkedRepository follows a .git file only to a repository that owns the folder. A command
// can write such a file, and must not open any other repository with it.
func linkedRepository(root string) repository {
	dotGit := filepath.Join(root, ".git")
	own := pathIn(dotGit, "gitdir:")
	if worktrees := filepath.Dir(own); filepath.Base(worktrees) == "worktrees" && pathIn(filepath.Join(own, "gitdir"), "") == dotGit {
		return repository{root, filepath.Dir(worktrees), own}
	}
	if outer, _, ok := strings.Cut(own, filepath.FromSlash("/.git/modules/")); ok && covered([]string{outer}, root) {
		return repository{root, own, own}
	}
	return repository{}
}

// pathIn resolves the path that one of git's files holds after a label. It is empty if there is none.
func pathIn(file, label string) string {
	content, err := place{root: filepath.Dir(file), rel: filepath.Base(file)}.readWhole()
	if err != nil {
		return ""
	}
	path := strings.TrimSpace(strings.TrimPrefix(content, label))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}

// bindings are the hooks, and the files that say which hooks and programs git runs.
func (r repository) bindings() []string {
	if r.root == "" {
		return nil
	}
	paths := []string{filepath.Join(r.common, "hooks"), filepath.Join(r.common, "config")}
	for _, path := range []string{
		filepath.Join(r.common, "config.worktree"), filepath.Join(r.own, "config.worktree"),
		filepath.Join(r.own, "commondir"), filepath.Join(r.own, "gitdir"),
	} {
		if _, err := os.Lstat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
