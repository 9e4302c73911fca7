package workspace

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"cinch/engine/internal/walk"
	"cinch/skills/secret"
)

// scan is one look at the names and stamps of a tree, shallowest first. It follows no link.
type scan struct {
	options Options
	// previous is when the tree that it is compared with was taken.
	previous time.Time
	isFirst  bool

	paths, bytes atomic.Int64
	mu           sync.Mutex
	found
}

// found is what a scan notes beside the tree.
type found struct {
	// fresh holds the files that must be read, and unrecorded all that will not be.
	fresh, unrecorded []placed
	// secrets holds the paths whose names are those of secrets.
	secrets []string
}

func (f *found) add(more found) {
	f.fresh, f.unrecorded, f.secrets = append(f.fresh, more.fresh...), append(f.unrecorded, more.unrecorded...), append(f.secrets, more.secrets...)
}

// placed is an entry with its path in the tree, and with what was there before.
type placed struct {
	path     string
	is, was  *Entry
	patterns walk.Patterns
}

func (s *scan) walk(ctx context.Context, level []placed) {
	for len(level) > 0 && ctx.Err() == nil {
		var next []placed
		inParallel(level, func(folder placed) {
			below, noted := s.visit(folder)
			s.mu.Lock()
			defer s.mu.Unlock()
			next = append(next, below...)
			s.add(noted)
		})
		level = next
	}
}

func inParallel[T any](items []T, work func(T)) {
	var next atomic.Int64
	var working sync.WaitGroup
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		working.Go(func() {
			for i := next.Add(1); int(i) <= len(items); i = next.Add(1) {
				work(items[i-1])
			}
		})
	}
	working.Wait()
}

func (s *scan) visit(folder placed) (below []placed, noted found) {
	full := s.options.locate(folder.path)
	if s.paths.Load() >= s.options.mostPaths() {
		return nil, found{unrecorded: []placed{folder}}
	}
	listed, err := list(full)
	if err != nil {
		// No command can change it either, without first changing its mode.
		if folder.was.isFolder() {
			folder.is.Hash, folder.is.inside = folder.was.Hash, folder.was.inside
		}
		return nil, noted
	}
	s.paths.Add(int64(len(listed)))
	_, rel := split(folder.path)
	if slices.ContainsFunc(listed, func(info fs.FileInfo) bool { return info.Name() == ".gitignore" }) {
		folder.patterns = folder.patterns.With(full, rel)
	}
	folder.is.inside = make([]*Entry, 0, len(listed))
	for _, info := range listed {
		name, was := info.Name(), folder.was.child(info.Name())
		is := s.entry(info, was)
		if is == nil || info.IsDir() && (slices.Contains(s.options.Hidden, filepath.Join(full, name)) || isPlaceholder(filepath.Join(full, name), info)) {
			continue
		}
		folder.is.inside = append(folder.is.inside, is)
		one := placed{folder.path + "/" + name, is, was, folder.patterns}
		switch {
		case name == ".git" && info.IsDir():
			one.patterns = walk.Patterns{}
			below = append(below, one)
		case info.IsDir() && folder.patterns.IgnoresFolder(path.Join(rel, name)):
			if s.isWorthRecording(filepath.Join(full, name), was) {
				one.patterns = walk.Patterns{}
				below = append(below, one)
			} else {
				noted.unrecorded = append(noted.unrecorded, one)
			}
		case info.IsDir():
			below = append(below, one)
		case is != was:
			noted.fresh = append(noted.fresh, one)
		case is.Hash == "":
			noted.unrecorded = append(noted.unrecorded, one)
		default:
			s.bytes.Add(is.Stamp.Size)
		}
		if !info.IsDir() && secret.Named(one.path) {
			if _, rest, isGits := inGit(one.path); !isGits || !isBranch(rest) {
				noted.secrets = append(noted.secrets, filepath.Join(full, name))
			}
		}
	}
	return below, noted
}

// list is sorted by name.
func list(folder string) ([]fs.FileInfo, error) {
	opened, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	listed, err := opened.Readdir(-1)
	slices.SortFunc(listed, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	return listed, err
}

// entry is was itself for a file that has not changed, and nil for a socket, FIFO or device.
func (s *scan) entry(info fs.FileInfo, was *Entry) *Entry {
	switch mode := info.Mode(); {
	case mode.IsDir():
		return &Entry{Name: info.Name(), Mode: mode}
	case !mode.IsRegular() && mode.Type() != fs.ModeSymlink:
		return nil
	}
	stamp := stampOf(info)
	if was != nil && was.Stamp == stamp && was.Mode == info.Mode() && stamp.settledAt(s.previous) && (was.Hash != "" || stamp.Size > MaxFile) {
		return was
	}
	return &Entry{Name: info.Name(), Mode: info.Mode(), Stamp: stamp}
}

// isWorthRecording judges an ignored folder, once in a process.
func (s *scan) isWorthRecording(folder string, was *Entry) bool {
	switch {
	case was.isFolder() && (was.recorded() || !s.isFirst):
		return was.recorded()
	case holdsPackages(folder):
		return isWithin(folder, mostPackagePaths)
	}
	return isWithin(folder, mostIgnoredPaths)
}

const cacheTag = "CACHEDIR.TAG"

// holdsPackages knows a folder that a tool can make again by the marks that those tools leave.
func holdsPackages(folder string) bool {
	return filepath.Base(folder) == "node_modules" || slices.ContainsFunc([]string{cacheTag, "pyvenv.cfg", "conda-meta"}, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(folder, mark))
		return err == nil
	})
}

func isWithin(folder string, mostPaths int) bool {
	paths, bytes := 0, int64(0)
	return filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil // It is gone.
		}
		if info, err := entry.Info(); err == nil && !entry.IsDir() && info.Size() <= MaxFile {
			bytes += info.Size()
		}
		if paths++; paths > mostPaths || bytes > mostBytes/2 {
			return fs.ErrInvalid
		}
		return nil
	}) == nil
}

// isPlaceholder is true of the empty folder that the sandbox keeps at a protected path while a command runs.
func isPlaceholder(path string, info fs.FileInfo) bool {
	if info.Mode()&^fs.ModePerm != fs.ModeDir|fs.ModeSticky || info.Mode().Perm()&0o002 != 0 {
		return false
	}
	inside, err := os.ReadDir(path)
	return err == nil && len(inside) == 0
}
