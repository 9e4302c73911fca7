package outline

import (
	"go/format"
	"slices"
	"strings"
	"unicode"
)

// Rewrite is a function written anew, and the lines that it takes the place of.
type Rewrite struct {
	First, Last int
	Text        string
}

// Rewritten reads code as the new form of one function of a file. ok is false if the code has anything else that the file
// lacks, or if the file has no single function of that name. Comments, decorators and a docstring stay unless the code has its own.
func Rewritten(file, text, code string) (rewrite Rewrite, ok bool) {
	text, code = strings.ReplaceAll(text, "\r\n", "\n"), strings.Trim(code, "\n")
	if languageOf(file) == "go" {
		// A small model indents Go with spaces, which would change every line and pass for a fix.
		if formatted, err := format.Source([]byte(code)); err == nil {
			code = string(formatted)
		}
	}
	functions := slices.DeleteFunc(Of(file, code), func(d Definition) bool { return !d.Function })
	if len(functions) != 1 || strings.HasSuffix(strings.TrimSpace(code), ":") {
		return rewrite, false
	}
	fresh, lines, oldLines := functions[0], strings.Split(code, "\n"), strings.Split(text, "\n")
	definitions := Of(file, text)
	// A method that is written without its class is told from its namesakes by its signature.
	alike := slices.DeleteFunc(slices.Clone(definitions), func(d Definition) bool {
		return d.Short() != fresh.Name || strings.TrimSpace(oldLines[d.Line-1]) != strings.TrimSpace(lines[fresh.Line-1])
	})
	if len(alike) == 1 {
		fresh.Name = alike[0].Name
	}
	named := Named(definitions, fresh.Name)
	if len(named) != 1 {
		return rewrite, false
	}
	old := named[0]
	if !old.Function || entangled(languageOf(file), text, definitions, old) != "" || !hasAll(oldLines, slices.Concat(lines[:fresh.First-1], lines[fresh.Last:])) {
		return rewrite, false
	}
	rewrite = Rewrite{First: old.Line, Last: old.Last}
	language, from, to := languageOf(file), indentOf(lines[fresh.Line-1]), indentOf(oldLines[old.Line-1])
	above := reindented(language, lines[fresh.First-1:fresh.Line-1], from, to)
	written := withComma(language, reindented(language, lines[fresh.Line-1:fresh.Last], from, to), oldLines[old.Line-1:old.Last])
	if language == "python" {
		written = withDocstring(written, oldLines[old.Line-1:old.Last])
	}
	if oldAbove := oldLines[old.First-1 : old.Line-1]; !hasRun(oldAbove, above) {
		rewrite.First, written = old.First, slices.Concat(above, keptAnnotations(language, oldAbove, above), written)
	}
	rewrite.Text = strings.Join(written, "\n") + "\n"
	return rewrite, true
}

// Replaced puts any code in a definition's place, at its indent. What annotates it goes only with it, or for the code's own.
func Replaced(file, text string, old Definition, code string) Rewrite {
	code, rewrite := strings.Trim(strings.ReplaceAll(code, "\r\n", "\n"), "\n"), Rewrite{First: old.Line, Last: old.Last}
	if fresh := Of(file, code); code == "" || len(fresh) > 0 && fresh[0].First < fresh[0].Line {
		rewrite.First = old.First
	}
	if code != "" {
		language, oldLines := languageOf(file), strings.Split(text, "\n")[old.Line-1:old.Last]
		lines := reindented(language, strings.Split(code, "\n"), indentOf(code), indentOf(oldLines[0]))
		rewrite.Text = strings.Join(withComma(language, lines, oldLines), "\n") + "\n"
	}
	return rewrite
}

// hasRun reports whether the wanted lines stand together among the others, at any indent.
func hasRun(lines, wanted []string) bool {
	joined := func(lines []string) string {
		text := "\n"
		for _, line := range lines {
			text += strings.TrimSpace(line) + "\n"
		}
		return text
	}
	return strings.Contains(joined(lines), joined(wanted))
}

func hasAll(lines, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && !slices.ContainsFunc(lines, func(had string) bool { return strings.TrimSpace(had) == line })
	})
}

// reindented leaves the lines within a string as they are, except for a docstring's, whose indent means nothing.
func reindented(language string, lines []string, from, to string) []string {
	code := codeLines(language, strings.Join(lines, "\n"))
	lines = slices.Clone(lines)
	inDocstring := false
	for i, line := range lines[:min(len(lines), len(code))] {
		inString := i > 0 && strings.HasSuffix(code[i-1], `\`) && strings.HasPrefix(code[i], quoted)
		if !inString {
			inDocstring = language == "python" && isOnlyString(code[i]) && opened(strings.Join(code[:i], "")) == 0
		}
		if rest, ok := strings.CutPrefix(line, from); ok && rest != "" && (!inString || inDocstring) {
			lines[i] = to + rest
		}
	}
	return lines
}

// withComma ends an object's member with the comma that its old form had.
func withComma(language string, member, old []string) []string {
	if !strings.HasSuffix(language, "script") {
		return member
	}
	// ending is the last character of code, its line, and the length of the comment after it.
	ending := func(lines []string) (last byte, line, after int) {
		for i, code := range slices.Backward(codeLines(language, strings.Join(lines, "\n"))) {
			if trimmed := strings.TrimRightFunc(code, unicode.IsSpace); trimmed != "" {
				return trimmed[len(trimmed)-1], i, len(code) - len(trimmed)
			}
		}
		return 0, 0, 0
	}
	had, _, _ := ending(old)
	if has, line, after := ending(member); had == ',' && has != ',' && has != 0 && line < len(member) {
		at := max(len(member[line])-after, 0)
		member[line] = member[line][:at] + "," + member[line][at:]
	}
	return member
}

// withDocstring gives a Python function that has none the docstring of its old form.
func withDocstring(function, old []string) []string {
	end, own, _ := docstring(function)
	_, first, last := docstring(old)
	if end == 0 || end >= len(function) || own > 0 || first == 0 {
		return function
	}
	body := max(slices.IndexFunc(function[end:], func(line string) bool { return strings.TrimSpace(line) != "" }), 0)
	kept := reindented("python", old[first-1:last], indentOf(old[first-1]), indentOf(function[end+body]))
	return slices.Concat(function[:end], kept, function[end:])
}
