// Package outline finds the definitions in a source file. It does no I/O.
package outline

import (
	"path"
	"slices"
	"strings"
)

// MaxBytes leaves out generated and minified files, which take long to lex and which nobody edits.
const MaxBytes = 512 << 10

// Definition is a function, type or variable that is not inside a function. Lines count from 1.
type Definition struct {
	// Name has those of the definitions around it, as in Cart.total.
	Name string
	// Line starts its signature, and First the comments and decorators above that.
	First, Line, Last int
	Function          bool
	// Impl is set for Rust's impl block, which has the name of its type.
	Impl bool
}

// Short is the last part of Name.
func (d Definition) Short() string { return d.Name[strings.LastIndex(d.Name, ".")+1:] }

// languages has chroma's name for the language of each extension.
var languages = map[string]string{
	".go": "go", ".py": "python", ".pyi": "python", ".rs": "rust", ".java": "java", ".c": "c", ".h": "c",
	".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascript",
	".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescript",
}

func languageOf(file string) string { return languages[strings.ToLower(path.Ext(file))] }

// Of lists a file's definitions in order, an outer one before those in it. A file in another language has none.
func Of(file, text string) []Definition {
	language, text := languageOf(file), strings.TrimPrefix(text, "\uFEFF")
	switch {
	case language == "" || len(text) > MaxBytes:
		return nil
	case language == "go":
		return ofGo(text)
	}
	written := strings.Split(text, "\n")
	code := codeLines(language, text)
	code = code[:min(len(code), len(written))]
	var found []Definition
	if language == "python" {
		found = ofPython(code)
	} else {
		found = ofBraces(code, strings.HasSuffix(language, "script"))
	}
	for i, definition := range found {
		found[i].First = firstAbove(written, code, definition.Line)
	}
	return found
}

// Named finds those that have a name, or failing that, whose names end with it.
func Named(definitions []Definition, name string) []Definition {
	exact := slices.DeleteFunc(slices.Clone(definitions), func(d Definition) bool { return d.Name != name })
	if len(exact) > 0 {
		return exact
	}
	return slices.DeleteFunc(slices.Clone(definitions), func(d Definition) bool { return !strings.HasSuffix(d.Name, "."+name) })
}

// Around is the innermost definition that holds a line.
func Around(definitions []Definition, line int) (Definition, bool) {
	for _, definition := range slices.Backward(definitions) {
		if definition.First <= line && line <= definition.Last {
			return definition, true
		}
	}
	return Definition{}, false
}

func qualified(outer, name string) string {
	if outer == "" {
		return name
	}
	return outer + "." + name
}

// Knows reports whether a file is in a language whose definitions can be found.
func Knows(file string) bool { return languageOf(file) != "" }

// Text is a definition's lines.
func (d Definition) Text(lines []string) string {
	return strings.Join(lines[min(d.First-1, len(lines)):min(d.Last, len(lines))], "")
}
