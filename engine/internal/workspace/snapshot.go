// Package workspace is the one owner of the user's files: what is in them, what a step changed, and what is secret.
package workspace

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const (
	// maxEntries bounds one look at the tree. The deepest folders go unwatched past it.
	maxEntries = 100_000
	// A file's content is kept up to maxContent, and that of all files up to maxKept. Others are compared by their size and time.
	maxContent = 1 << 20
	maxKept    = 32 << 20
	// clockTick is the coarsest of the file systems' clocks. A file as young as this can change again and keep its time.
	clockTick = 2 * time.Second
)

// Entry is a file, link or folder as a snapshot found it.
type Entry struct {
	Mode fs.FileMode
	// Hash names the content of a file or the target of a link. It is empty where that was not kept.
	Hash string

	info            fs.FileInfo
	settled, secret bool
}

// Snapshot is the tree at one moment.
type Snapshot struct {
	// folders holds the entries of each folder that was read, by name.
	folders    map[string]map[string]Entry
	repository string
	partial    bool
	// secrets holds the text of each secret file.
	secrets []string
}

// Tracker takes snapshots of one workspace. It reads only the files that have changed since its last, and keeps each
// content once, under its hash. It is not safe for concurrent use.
type Tracker struct {
	root     string
	hidden   []string
	last     Snapshot
	contents map[string]string
	kept     int
}

// NewTracker never looks into hidden, whose paths are absolute like root.
func NewTracker(root string, hidden []string) *Tracker {
	return &Tracker{root: root, hidden: hidden, contents: map[string]string{}}
}

// Last is the latest snapshot, or a new one if there is none.
func (t *Tracker) Last() Snapshot {
	if t.last.folders == nil {
		return t.Snapshot()
	}
	return t.last
}

// Snapshot reads the tree, shallowest first. It follows no link.
func (t *Tracker) Snapshot() Snapshot {
	t.forgetUnused()
	now := Snapshot{folders: map[string]map[string]Entry{}}
	var gits []string
	if git := enclosing(t.root); git != "" {
		gits = append(gits, git)
	}
	seen := 0
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		if now.partial = seen >= maxEntries; now.partial {
			break
		}
		folder := queue[0]
		listed, err := os.ReadDir(filepath.Join(t.root, folder))
		if err != nil {
			continue // What cannot be listed cannot be changed by the agent either.
		}
		entries := make(map[string]Entry, len(listed))
		for _, item := range listed {
			name := path.Join(folder, item.Name())
			info, err := item.Info()
			full := filepath.Join(t.root, name)
			if item.Name() == ".git" && folder != "." {
				gits = append(gits, full)
			}
			if err != nil || item.Name() == ".git" || slices.Contains(t.hidden, full) || isPlaceholder(full, info) {
				continue
			}
			entry := t.entry(name, info, t.last.folders[folder][item.Name()])
			if entries[item.Name()] = entry; info.IsDir() {
				queue = append(queue, name)
			} else if entry.secret && info.Mode().IsRegular() {
				now.secrets = append(now.secrets, t.contents[entry.Hash])
			}
		}
		now.folders[folder], seen = entries, seen+len(entries)
	}
	now.repository = repositoryState(gits)
	t.last = now
	return now
}

// isPlaceholder is true of the empty folder that the sandbox keeps at a protected path while a command runs.
func isPlaceholder(path string, info fs.FileInfo) bool {
	if info.Mode()&^fs.ModePerm != fs.ModeDir|fs.ModeSticky {
		return false
	}
	inside, err := os.ReadDir(path)
	return err == nil && len(inside) == 0
}

func (t *Tracker) entry(name string, info fs.FileInfo, was Entry) Entry {
	if info.IsDir() {
		return Entry{Mode: info.Mode()}
	}
	is := Entry{Mode: info.Mode(), info: info, settled: time.Since(info.ModTime()) > clockTick, secret: was.secret}
	if was.info == nil {
		is.secret = IsSecret(name)
	}
	// A file that the agent is at work on is worth keeping even when the room has run out.
	hasRoom := t.kept < maxKept || is.secret || !is.settled && t.kept < 2*maxKept
	switch {
	case was.settled && is.sameStat(was):
		is.Hash = was.Hash
	case info.Size() > maxContent || !hasRoom && was.Hash == "":
	default:
		if content, err := t.read(name, info); err == nil {
			is.Hash = t.keep(content)
		}
	}
	return is
}

func (e Entry) sameStat(other Entry) bool {
	return os.SameFile(e.info, other.info) && e.info.Size() == other.info.Size() && e.info.ModTime().Equal(other.info.ModTime())
}

func (t *Tracker) read(name string, info fs.FileInfo) (string, error) {
	if info.Mode().Type() == fs.ModeSymlink {
		return os.Readlink(filepath.Join(t.root, name))
	}
	return readFile(t.root, name, maxContent)
}

// readFile stays inside root, and does not wait on a FIFO, whatever is swapped in meanwhile.
func readFile(root, name string, limit int64) (string, error) {
	inside, err := os.OpenRoot(root)
	if err != nil {
		return "", err
	}
	defer inside.Close()
	if info, err := inside.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return "", fs.ErrInvalid
	}
	file, err := inside.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, limit))
	return string(content), err
}

// Hash names a content.
func Hash(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func (t *Tracker) keep(content string) string {
	hash := Hash(content)
	if _, known := t.contents[hash]; !known {
		t.contents[hash], t.kept = content, t.kept+len(content)
	}
	return hash
}

// forgetUnused makes room. Only the last snapshot is still compared with another.
func (t *Tracker) forgetUnused() {
	if t.kept < maxKept {
		return
	}
	all := t.contents
	t.contents, t.kept = map[string]string{}, 0
	for _, entries := range t.last.folders {
		for _, entry := range entries {
			if _, counted := t.contents[entry.Hash]; entry.Hash != "" && !counted {
				t.contents[entry.Hash], t.kept = all[entry.Hash], t.kept+len(all[entry.Hash])
			}
		}
	}
}
