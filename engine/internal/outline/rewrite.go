package outline

import (
	"slices"
	"strings"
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
	if !old.Function || Entangled(file, text, old) != "" || !hasAll(oldLines, slices.Concat(lines[:fresh.First-1], lines[fresh.Last:])) {
		return rewrite, false
	}
	rewrite = Rewrite{First: old.Line, Last: old.Last}
	from, to := indentOf(lines[fresh.Line-1]), indentOf(oldLines[old.Line-1])
	above, written := reindented(lines[fresh.First-1:fresh.Line-1], from, to), reindented(lines[fresh.Line-1:fresh.Last], from, to)
	if languageOf(file) == "python" {
		written = withDocstring(written, oldLines[old.Line-1:old.Last])
	}
	if oldAbove := oldLines[old.First-1 : old.Line-1]; !hasRun(oldAbove, above) {
		rewrite.First, written = old.First, slices.Concat(above, keptAnnotations(languageOf(file), oldAbove, above), written)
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
		lines := reindented(strings.Split(code, "\n"), indentOf(code), indentOf(strings.Split(text, "\n")[old.Line-1]))
		rewrite.Text = strings.Join(lines, "\n") + "\n"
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

func reindented(lines []string, from, to string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if rest, ok := strings.CutPrefix(line, from); ok && rest != "" {
			lines[i] = to + rest
		}
	}
	return lines
}

// withDocstring gives a Python function that has none the docstring of its old form.
func withDocstring(function, old []string) []string {
	end, own, _ := docstring(function)
	_, first, last := docstring(old)
	if end == 0 || end >= len(function) || own > 0 || first == 0 {
		return function
	}
	body := max(slices.IndexFunc(function[end:], func(line string) bool { return strings.TrimSpace(line) != "" }), 0)
	kept := reindented(old[first-1:last], indentOf(old[first-1]), indentOf(function[end+body]))
	return slices.Concat(function[:end], kept, function[end:])
}
