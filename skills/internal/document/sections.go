package document

import "strings"

// Section is a heading with the text under it, or a part of one that is too long.
type Section struct {
	// Heading is the line that the section is under, and Level its depth. Both are zero before the first heading.
	Heading string
	Level   int
	// Continues is set for each part but the first, so its Text does not start with the heading.
	Continues bool
	Text      string
	// Offset is where Text starts in the body.
	Offset int
}

// Sections splits Markdown at its headings, and further into parts of at most size bytes: between
// paragraphs where it can, else between lines. Only a single line, with its heading, can be longer.
func Sections(body string, size int) []Section {
	var sections []Section
	var open Section
	cut := func(end int) {
		if open.Text = body[open.Offset:end]; open.Text != "" {
			sections = append(sections, open)
			open.Offset, open.Continues = end, true
		}
	}
	var fence string
	at, paragraph := 0, 0
	for line := range strings.Lines(body) {
		trimmed, end := strings.TrimSpace(line), at+len(line)
		if level := headingLevel(line); level > 0 && fence == "" {
			cut(at)
			open = Section{Heading: trimmed, Level: level, Offset: at}
		}
		if end-open.Offset > size && paragraph > open.Offset {
			cut(paragraph)
		}
		// A heading stays with what follows it.
		hasText := func() bool { return strings.TrimSpace(body[open.Offset:at]) != open.Heading }
		if end-open.Offset > size && hasText() {
			cut(at)
		}
		if fence = fenceAfter(fence, trimmed); trimmed == "" && fence == "" && hasText() {
			paragraph = end
		}
		at = end
	}
	cut(len(body))
	return sections
}

func headingLevel(line string) int {
	title := strings.TrimLeft(line, "#")
	if level := len(line) - len(title); level <= 6 && strings.HasPrefix(title, " ") {
		return level
	}
	return 0
}

// fenceAfter returns the mark of the code block that is open after a line, given the one that was open before it.
func fenceAfter(open, line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return open
	}
	info := strings.TrimLeft(line, line[:1])
	switch mark := line[:len(line)-len(info)]; {
	case open == "" && !strings.Contains(info, "`"):
		return mark
	case info == "" && strings.HasPrefix(mark, open):
		return ""
	}
	return open
}
