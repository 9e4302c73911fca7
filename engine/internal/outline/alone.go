package outline

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// nextVariable matches flattened code such as "const a = 1, b = 2".
	nextVariable = regexp.MustCompile(`[,;]\s*([\pL_$][\pL\pN_$]*)\s*=[^=>]`)
	opensBody    = regexp.MustCompile(`^\pL.*[{(]\s*$`)
)

// Entangled names what else would go with a definition's lines. It is empty if they are the definition's alone.
func Entangled(file, text string, d Definition) string {
	return entangled(languageOf(file), text, Of(file, text), d)
}

func entangled(language, text string, definitions []Definition, d Definition) string {
	for _, other := range definitions {
		isInner := strings.HasPrefix(other.Name, d.Name+".") && other.Line >= d.Line && other.Last <= d.Last
		// A class in Python has no line of its own to end on.
		sharesEnd := other.Last == d.Line || other.Last == d.Last
		if other != d && !isInner && (other.Line == d.Line || other.Line == d.Last || sharesEnd && language != "python") {
			return other.Name
		}
	}
	lines := strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n")[d.Line-1 : d.Last]
	if language == "go" || language == "python" && pythonHead.MatchString(strings.TrimSpace(lines[0])) {
		return ""
	}
	if name := firstName(bare(strings.Join(codeLines(language, strings.Join(lines, "\n")), " ")), nextVariable); name != "" || language == "python" {
		return name
	}
	if language == "c" && splitsCondition(lines) {
		return "part of an #if"
	}
	return swallowed(lines, d.Short())
}

// swallowed finds a head in a body that is indented no deeper than the body's own head. It goes by the text as written,
// so that it holds where the lexer was misled about the body's end.
func swallowed(lines []string, own string) string {
	body := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "{") }) + 1
	for _, line := range lines[max(body, 1):] {
		if indent := len(indentOf(line)); indent <= len(indentOf(lines[0])) && opensBody.MatchString(line[indent:]) {
			if name, _ := nameOfBlock(line); name != "" && name != own {
				return name
			}
		}
	}
	return ""
}

func splitsCondition(lines []string) bool {
	depth := 0
	for _, line := range lines {
		switch word, _ := directiveOf(line); {
		case strings.HasPrefix(word, "if"):
			depth++
		case depth == 0 && (strings.HasPrefix(word, "el") || strings.HasPrefix(word, "endif")):
			return true
		case strings.HasPrefix(word, "endif"):
			depth--
		}
	}
	return depth != 0
}
