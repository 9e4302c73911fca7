package outline

import "strings"

// directive stands for a line that is neither code nor a comment.
const directive = "#"

// withoutDirectives replaces the lines of C's preprocessor. Where a branch of an #if opens or closes a brace, its other
// branches do the same again, so they go too.
func withoutDirectives(code []string) []string {
	// starts has the depth of braces at each open #if, and skipped the number of those from which lines are left out.
	var starts []int
	depth, skipped, goesOn := 0, 0, false
	for i, line := range code {
		word, isDirective := directiveOf(line)
		switch {
		case goesOn:
		case !isDirective && skipped == 0:
			depth += strings.Count(line, "{") - strings.Count(line, "}")
			continue
		case strings.HasPrefix(word, "if"):
			starts = append(starts, depth)
		case len(starts) == 0:
		case strings.HasPrefix(word, "el") && skipped == 0 && depth != starts[len(starts)-1]:
			skipped = len(starts)
		case strings.HasPrefix(word, "endif"):
			if starts = starts[:len(starts)-1]; len(starts) < skipped {
				skipped = 0
			}
		}
		code[i], goesOn = directive, (isDirective || goesOn) && strings.HasSuffix(line, `\`)
	}
	return code
}

// directiveOf is what follows a line's #.
func directiveOf(line string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(strings.TrimSpace(line), "#"); !ok {
		return "", false
	}
	return strings.TrimSpace(rest), true
}
