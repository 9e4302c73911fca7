package builtin

import (
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin/internal/edit"
)

// keepingTheRest deals with a small model that writes only the new lines of a file which it was asked to edit or add to.
func keepingTheRest(request tool.Request, path, before, content string) (string, error) {
	wants := slices.DeleteFunc(slices.Clone(request.Wants), func(want event.Want) bool { return want.Path != path })
	if len(wants) == 0 || slices.ContainsFunc(wants, func(want event.Want) bool { return !want.Edits }) {
		return content, nil
	}
	old, written := filledLines(before), filledLines(content)
	keepsNone := !slices.ContainsFunc(old, func(line string) bool { return strings.Contains(content, line) })
	switch {
	case len(wants) == 1 && wants[0].Appends && keepsNone && len(old) > 0 && !request.Literal:
		return edit.Append(strings.TrimPrefix(before, bom), strings.TrimLeft(content, "\n")), nil
	case 2*len(written) <= len(old) && len(old) > 0:
		return "", tool.Errorf(tool.BadArgs, "That would wipe the rest of %s. Make one call now: edit_file, with the text to change as old.", path)
	}
	return content, nil
}

func filledLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, bom)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// withoutFullStop undoes the slip of taking the full stop after a request's quotation for a part of it.
func withoutFullStop(request tool.Request, content string) string {
	text, stopped := strings.CutSuffix(strings.TrimRight(content, "\n"), ".")
	if request.Literal || !stopped || !strings.Contains(request.Goal, `"`+text+`"`) {
		return content
	}
	return text + content[len(text)+1:]
}
