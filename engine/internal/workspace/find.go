package workspace

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/internal/walk"
)

// Files lists up to limit of the files that git would not ignore, the shallowest first.
func Files(workspace string, limit int) []string { return FilesBelow(workspace, ".", limit) }

// FilesBelow is Files for one folder.
func FilesBelow(workspace, folder string, limit int) (paths []string) {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return nil
	}
	defer root.Close()
	for entry := range walk.Files(root, folder, IsMachinery) {
		if paths = append(paths, entry.Path); len(paths) == limit {
			break
		}
	}
	return paths
}

// IsMachinery is true of cinch's own folder and of those that hold skills, which reach the model by being chosen.
func IsMachinery(name string) bool {
	return name == ".cinch" || path.Base(name) == "skills" && slices.Contains([]string{".agents", ".claude"}, path.Base(path.Dir(name)))
}

// pathShapes match what could be a path. The last is for Chinese and Japanese, which put no space around a file's name.
var pathShapes = []*regexp.Regexp{
	regexp.MustCompile("\"[^\"\n]+\"|'[^'\n]+'|`[^`\n]+`"),
	regexp.MustCompile(`[\pL\pN_.+~/\\-]+`),
	regexp.MustCompile(`[\w.+~/-]+`),
}

// mentions yields the pieces of a text that could be paths.
func mentions(text string) iter.Seq[string] {
	const most = 2000
	return func(yield func(string) bool) {
		for _, shape := range pathShapes {
			for _, piece := range shape.FindAllString(text, most) {
				if !yield(strings.TrimRight(strings.Trim(piece, "\"'`"), ".")) {
					return
				}
			}
		}
	}
}

// mentioned yields the paths of the workspace that occur in a text.
func mentioned(workspace, text string) iter.Seq2[string, fs.FileInfo] {
	return func(yield func(string, fs.FileInfo) bool) {
		for mention := range mentions(text) {
			name := filepath.Clean(mention)
			if rel, err := filepath.Rel(workspace, name); err == nil {
				name = rel
			}
			if !filepath.IsLocal(name) || name == "." {
				continue
			}
			if info, err := os.Stat(filepath.Join(workspace, name)); err == nil && !yield(name, info) {
				return
			}
		}
	}
}

// Named finds up to limit of the workspace's files whose paths occur in a text.
func Named(workspace, text string, limit int) (files []string) {
	for name, info := range mentioned(workspace, text) {
		if info.Mode().IsRegular() && !slices.Contains(files, name) {
			if files = append(files, name); len(files) == limit {
				break
			}
		}
	}
	return files
}

// Alluded finds the files that a text gives only by a name which no other file has, or at the top by a name
// without its suffix, in any letter case: "changelog" for CHANGELOG.md.
func Alluded(workspace, text string) (files []string) {
	// A shorter stem is a word by chance, as "go" is of go.mod.
	const looked, shortestStem = 2000, 3
	byName := map[string][]string{}
	for _, file := range Files(workspace, looked) {
		name := strings.ToLower(path.Base(file))
		if stem := strings.TrimSuffix(name, path.Ext(name)); path.Ext(name) != "" {
			if byName[name] = append(byName[name], file); path.Dir(file) == "." && len(stem) >= shortestStem {
				byName[stem] = append(byName[stem], file)
			}
		}
	}
	for mention := range mentions(text) {
		if found := byName[strings.ToLower(mention)]; mention != "" && len(found) == 1 && !slices.Contains(files, found[0]) {
			files = append(files, found[0])
		}
	}
	return files
}

// Sample is one file that stands for the others of a folder which a text names. It is empty unless most are of one kind
// that is not source, whose first lines would tell nothing.
func Sample(workspace, text string) string {
	const looked = 30
	for folder, info := range mentioned(workspace, text) {
		if !info.IsDir() {
			continue
		}
		files := FilesBelow(workspace, filepath.ToSlash(folder), looked)
		for _, file := range files {
			kind := slices.DeleteFunc(slices.Clone(files), func(other string) bool { return path.Ext(other) != path.Ext(file) })
			if len(kind) > 1 && 3*len(kind) >= 2*len(files) && !isSource(file) {
				return file
			}
		}
	}
	return ""
}

// SmallProject lists the source files of a workspace that has only a few files, if they are short enough to show unasked.
func SmallProject(workspace string) (sources []string) {
	const mostFiles, mostBytes = 8, 1000
	files, size := Files(workspace, mostFiles+1), 0
	if len(files) > mostFiles {
		return nil
	}
	for _, file := range files {
		if isSource(file) {
			sources, size = append(sources, file), size+len(Text(workspace, file))
		}
	}
	if size > mostBytes {
		return nil
	}
	return sources
}

// isSource leaves out prose and data, which a small model would count by eye.
func isSource(name string) bool {
	const suffixes = ".c .cc .cpp .cs .css .go .h .html .java .js .jsx .kt .lua .mjs .php .pl .py .rb .rs .sh .swift .ts .tsx"
	return slices.Contains(strings.Fields(suffixes), strings.ToLower(path.Ext(name)))
}

// Text is the start of a file, or empty if it cannot be read.
func Text(workspace, name string) string {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return ""
	}
	defer root.Close()
	content, _ := readFile(root, name, maxText)
	text, _ := Decode(string(content))
	return text
}
