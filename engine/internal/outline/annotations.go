package outline

import (
	"regexp"
	"strings"
)

// decorators matches flattened code that is nothing but decorators, annotations or attributes.
var decorators = regexp.MustCompile(`^(?:(?:@[\pL_$][\pL\pN_$]*(?:\.[\pL\pN_$]+|\s*\(\)|\[\])*|#\[\])\s*)+$`)

// firstAbove finds where the comments and decorators above a line start. Each may take several lines, and only a
// decorator holds across an empty one.
func firstAbove(written, code []string, line int) int {
	first, end, depth, apart := line, line-1, 0, false
	for i := line - 2; i >= 0; i-- {
		if depth -= opened(code[i]); depth > 0 || strings.HasPrefix(code[i], inComment) {
			continue
		}
		switch above := strings.TrimSpace(flattened(strings.Join(code[i:end], " "))); {
		case depth == 0 && decorators.MatchString(above):
			first, apart = i+1, false
		case above != "":
			return first
		case strings.TrimSpace(written[i]) == "":
			apart = true
		case !apart:
			first = i + 1
		}
		end = i
	}
	return first
}

// keptAnnotations are the old decorators and attributes, which a new comment alone would otherwise drop.
func keptAnnotations(language string, old, fresh []string) []string {
	if len(withoutComments(language, fresh)) > 0 {
		return nil
	}
	return withoutComments(language, old)
}

func withoutComments(language string, lines []string) (kept []string) {
	code := codeLines(language, strings.Join(lines, "\n"))
	for i, line := range lines[:min(len(lines), len(code))] {
		if strings.TrimSpace(code[i]) != "" || strings.HasPrefix(strings.TrimSpace(line), "//go:") {
			kept = append(kept, line)
		}
	}
	return kept
}
