package survey

import (
	"slices"
	"strings"
)

// maxPassages is how many places of one large file are shown.
const maxPassages = 3

// excerpts shows a large file as its head, and the passages that have the request's rare words.
func (f *file) excerpts(asked []string) (shown []Excerpt, size int) {
	const framing = 40
	if len(f.text) <= wholeBytes && f.text != "" {
		return []Excerpt{{Path: f.path}}, framing + len(f.text)
	}
	lines := splitLines(f.text)
	spans := []span{{0, min(headLines, len(lines))}}
	for sought := asked; len(spans) <= maxPassages; {
		found, ok := locate(lines, sought)
		if !ok {
			break
		}
		if found.from <= spans[0].to {
			spans[0].to = max(spans[0].to, found.to)
		} else {
			spans = append(spans, found)
		}
		// Only an identifier is worth another passage.
		text, before := strings.ToLower(found.text(lines)), len(sought)
		if sought = slices.DeleteFunc(slices.Clone(sought), func(word string) bool { return mentions(text, word) || !isIdentifier(word) }); len(sought) == before {
			break
		}
	}
	if sample, ok := sampleOf(lines, spans[0], asked); ok && len(spans) == 1 {
		spans = append(spans, sample)
	}
	for _, s := range spans {
		shown, size = append(shown, s.excerpt(f.path)), size+framing+len(s.text(lines))
	}
	return shown, size
}

func isIdentifier(word string) bool { return strings.ContainsAny(word, "_-0123456789") }

// sampleOf is the first line with the most of the words that the head lacks. It shows how a table or a log spells what is asked for.
func sampleOf(lines []string, head span, asked []string) (sample span, ok bool) {
	const maxLines = 5000
	shown, most := strings.ToLower(head.text(lines)), 0
	wanted := slices.DeleteFunc(slices.Clone(asked), func(word string) bool { return mentions(shown, word) })
	for i := head.to; i < min(len(lines), maxLines) && most < len(wanted); i++ {
		line := strings.ToLower(lines[i])
		if has := len(slices.DeleteFunc(slices.Clone(wanted), func(word string) bool { return !mentions(line, word) })); has > most {
			sample, most = span{i, i + 1}, has
		}
	}
	return sample, most > 0
}
