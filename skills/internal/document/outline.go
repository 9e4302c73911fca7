package document

import (
	"cmp"
	"strings"
)

// Outline tells where a SKILL.md's parts are, and what its author wrote before any fallback was filled in.
type Outline struct {
	// Text is the whole file, decoded. The body starts at BodyOffset.
	Text       string
	BodyOffset int
	// Description and Brief are empty unless the author wrote them.
	Description, Brief string
	// Occasions is the text of a when_to_use key.
	Occasions string

	front frontmatter
}

// ReadOutline is for a file that Parse accepted.
func ReadOutline(content []byte) Outline {
	text := Decode(content)
	front, _ := readFrontmatter(text)
	return Outline{
		Text: text, BodyOffset: len(text) - len(front.body), Description: OneLine(front.text("description")), Brief: OneLine(front.anywhere("brief")),
		Occasions: cmp.Or(front.anywhere("when_to_use"), front.anywhere("when-to-use")), front: front,
	}
}

// LineOf returns the line of the first of the top-level keys that is there, else 1.
func (o Outline) LineOf(keys ...string) int {
	for _, key := range keys {
		if line, ok := o.front.lines[key]; ok {
			return line
		}
	}
	return 1
}

// BriefLine returns the line of the brief that the author wrote.
func (o Outline) BriefLine() int {
	return cmp.Or(o.front.lines["brief"], o.front.metadataLine("brief"))
}

// DescriptionComment returns the end of an unquoted description that YAML takes for a comment, if there is one.
func (o Outline) DescriptionComment() string {
	for _, e := range o.front.entries {
		value, _, _ := strings.Cut(strings.TrimSpace(e.value), "\n")
		kept, comment, found := strings.Cut(value, " #")
		if found && strings.EqualFold(e.key, "description") && OneLine(kept) == o.Description {
			return "#" + comment
		}
	}
	return ""
}

// LineAt returns the line that an offset in Text is on.
func (o Outline) LineAt(offset int) int { return 1 + strings.Count(o.Text[:offset], "\n") }
