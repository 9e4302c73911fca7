package workspace

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// enclosing is the .git of the repository that a folder lies in, or empty.
func enclosing(folder string) string {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return filepath.Join(folder, ".git")
		}
	}
	return ""
}

// repositoryState changes with the refs, settings and staged files of repositories, and not when git only refreshes an index.
func repositoryState(gits []string) string {
	state := sha256.New()
	for _, git := range gits {
		// In a linked worktree it is a file that names the folder.
		if target, linked := strings.CutPrefix(Text(filepath.Dir(git), ".git"), "gitdir: "); linked {
			if target = strings.TrimSpace(target); !filepath.IsAbs(target) {
				target = filepath.Join(filepath.Dir(git), target)
			}
			git = target
		}
		for _, name := range []string{"HEAD", "logs/HEAD", "config", "packed-refs", "refs"} {
			writeTimes(state, filepath.Join(git, name))
		}
		writeStaged(state, git)
	}
	return string(state.Sum(nil))
}

func writeTimes(state io.Writer, path string) {
	// A repository need not have each of these files.
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			fmt.Fprint(state, path, info.Size(), info.ModTime())
		}
		return err
	})
}

func writeStaged(state io.Writer, git string) {
	const maxIndex = 64 << 20
	content, _ := readFile(git, "index", maxIndex)
	var staged index.Index
	// The entries come first, so they are there even if an extension cannot be read.
	_ = index.NewDecoder(strings.NewReader(content)).Decode(&staged)
	for _, entry := range staged.Entries {
		fmt.Fprint(state, entry.Name, entry.Hash, entry.Mode)
	}
}
