package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// importOrCode matches an @path that starts a word, and the code in which one means nothing.
var importOrCode = regexp.MustCompile("(?ms)^ *```.*?^ *```|`[^`\n]*`|(?:^|[^\\w@/.`])@([\\pL\\pM\\pN_./~+-]*[\\pL\\pM\\pN_+])")

// toExtension ends a path in Chinese or Japanese, which put no space after it.
var toExtension = regexp.MustCompile(`^.*\.\w+`)

// importer follows the imports of one file of instructions.
type importer struct {
	root    string
	limit   int
	seen    map[string]bool
	notices []string
}

// expand adds each file that a text imports after that text, once. A name that is no file is somebody's handle.
func (m *importer) expand(text, from string, depth int) string {
	const deepest = 5
	for _, match := range importOrCode.FindAllStringSubmatch(text, -1) {
		name := match[1]
		if _, err := os.Stat(filepath.Join(filepath.Dir(from), name)); err != nil {
			name = toExtension.FindString(name)
		}
		path := filepath.Join(filepath.Dir(from), name)
		if info, err := os.Stat(path); err != nil || info.IsDir() || m.seen[path] || depth == deepest || m.limit < 0 {
			continue
		}
		m.seen[path] = true
		content, err := read(m.root, path, m.limit, false)
		if err != nil || strings.ContainsRune(content, 0) {
			m.notices = append(m.notices, fmt.Sprintf("@%s in %s is not read: %v.", name, filepath.Base(from), cmp.Or(err, errBinary)))
			continue
		}
		m.limit -= len(content)
		text += "\n\n@" + name + ":\n" + m.expand(content, path, depth+1)
	}
	return text
}

var errBinary = errors.New("it is not text")
