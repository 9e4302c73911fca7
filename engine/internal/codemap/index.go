// Package codemap knows what a repository's source files hold, and which of their definitions matter: to the whole
// project, to a request, or to a command that failed.
package codemap

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cinch/engine/internal/outline"
	"cinch/engine/internal/walk"
	"cinch/engine/internal/workspace"
	"cinch/skills"
)

// Before a request, the index looks at this many files and reads this much. A larger tree is finished in the background.
const (
	promptFiles = 2000
	promptBytes = 2 << 20
	// fewFiles are listed by name, and need no map.
	fewFiles = 8
)

// file is what is kept of a source file. It is replaced, and never changed.
type file struct {
	Path       string
	Size, Time int64
	Terms      termSet
	// The rest follows from Path, and is kept because every request asks it of every file.
	Stem, Folder term
	Weight       float64
	IsTest       bool
}

func (f file) read(text string, words lexicon) file {
	f.Terms, f.Weight, f.IsTest = setOf(words.terms(text)), weight(f.Path), isTest(f.Path)
	f.Stem, f.Folder = words.whole(cmp.Or(strings.Trim(stem(f.Path), "_"), "_")), words.whole(path.Base(path.Dir(f.Path)))
	return f
}

// Index is safe for concurrent use.
type Index struct {
	root, stored string
	load, finish sync.Once

	mu    sync.Mutex
	files map[string]file
	// outlines are kept by the text that they were made from.
	outlines map[[sha256.Size]byte][]outline.Definition
	changed  bool
}

// saved is the cache file. Raise its version when terms or outlines change.
type saved struct {
	Files    []file
	Outlines map[[sha256.Size]byte][]outline.Definition
}

const savedVersion = 3

// New reads nothing yet. With an empty cache folder, nothing outlasts the process.
func New(root, cache string) *Index {
	x := &Index{root: root, files: map[string]file{}, outlines: map[[sha256.Size]byte][]outline.Definition{}}
	if cache != "" {
		x.stored = filepath.Join(cache, fmt.Sprintf("%.8x-%d", sha256.Sum256([]byte(root)), savedVersion))
	}
	return x
}

// Look brings the index up to date as far as that is quick, and returns the source files that skip does not reject.
// A workspace of a few files has none.
func (x *Index) Look(skip func(path string) bool) Code {
	x.load.Do(x.restore)
	seen, whole := x.scan(promptFiles, promptBytes)
	if !whole {
		x.finish.Do(func() {
			go func() {
				x.scan(-1, -1)
				x.Save()
			}()
		})
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	code := Code{index: x, files: make([]file, 0, len(x.files))}
	for _, f := range x.files {
		if seen > fewFiles && !skip(f.Path) {
			code.files = append(code.files, f)
		}
	}
	return code
}

// scan reads the files that have changed, within limits that are negative for none. It counts all that it saw.
func (x *Index) scan(mostFiles int, mostBytes int64) (seen int, whole bool) {
	root, err := os.OpenRoot(x.root)
	if err != nil {
		return 0, true
	}
	defer root.Close()
	present, words := map[string]bool{}, newLexicon()
	var read int64
	for entry := range walk.Files(root, ".", func(name string) bool { return workspace.IsMachinery(name) || isForeign(name) }) {
		if seen++; mostFiles >= 0 && (seen > mostFiles || read > mostBytes) {
			return seen, false
		}
		if !entry.Type.IsRegular() || !outline.Knows(entry.Path) {
			continue
		}
		info, err := os.Lstat(filepath.Join(x.root, entry.Path))
		if err != nil || info.Size() > outline.MaxBytes {
			continue
		}
		present[entry.Path] = true
		x.mu.Lock()
		known := x.files[entry.Path]
		x.mu.Unlock()
		if now := (file{Path: entry.Path, Size: info.Size(), Time: info.ModTime().UnixNano()}); known.Size != now.Size || known.Time != now.Time {
			// Opening a file costs as much as reading a few pages of it.
			now, read = now.read(workspace.Text(x.root, entry.Path), words), read+now.Size+2048
			x.mu.Lock()
			x.files[now.Path], x.changed = now, true
			x.mu.Unlock()
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	maps.DeleteFunc(x.files, func(name string, _ file) bool { return !present[name] })
	return seen, true
}

// definitions lexes a text once, since that is slow.
func (x *Index) definitions(name, text string) []outline.Definition {
	key := sha256.Sum256([]byte(filepath.Ext(name) + text))
	x.mu.Lock()
	found, known := x.outlines[key]
	x.mu.Unlock()
	if known {
		return found
	}
	found = outline.Of(name, text)
	x.mu.Lock()
	defer x.mu.Unlock()
	// Nothing else removes those of a text that is gone.
	if len(x.outlines) > promptFiles {
		clear(x.outlines)
	}
	x.outlines[key], x.changed = found, true
	return found
}

// restore starts empty if there is no sound cache.
func (x *Index) restore() {
	var kept saved
	if content, err := os.ReadFile(x.stored); err != nil || gob.NewDecoder(bytes.NewReader(content)).Decode(&kept) != nil {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.files = make(map[string]file, len(kept.Files))
	for _, f := range kept.Files {
		x.files[f.Path] = f
	}
	maps.Copy(x.outlines, kept.Outlines)
}

// Save keeps what was learnt for later processes. If it fails, they learn it again.
func (x *Index) Save() {
	x.mu.Lock()
	if x.stored == "" || !x.changed || len(x.files) <= fewFiles {
		x.mu.Unlock()
		return
	}
	kept := saved{slices.Collect(maps.Values(x.files)), maps.Clone(x.outlines)}
	x.changed = false
	x.mu.Unlock()
	var content bytes.Buffer
	if gob.NewEncoder(&content).Encode(kept) == nil && os.MkdirAll(filepath.Dir(x.stored), 0o700) == nil {
		_ = skills.ReplaceFile(x.stored, content.Bytes(), 0o600)
	}
}
