package survey

import (
	"regexp"
	"slices"
	"strings"
)

// maxPassages is how many places of one large file are shown.
const maxPassages = 3

// excerpts shows a large file as its head, and the passages that have the request's rare words.
func (f *file) excerpts(asked []string) (shown []Excerpt, size int) {
	const framing = 40
	if len(f.text) <= WholeBytes && f.text != "" {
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
	// A name that stands in a few places is wanted with each.
	if len(spans) == 2 {
		spans = append(spans, recurrences(lines, spans, asked)...)
	}
	if len(spans) == 2 && strings.Contains(f.path, ".log") {
		spans = append(spans, origin(lines, spans[1], asked)...)
	}
	if sample, ok := sampleOf(lines, spans[0], asked); ok && len(spans) == 1 {
		spans = append(spans, sample)
	}
	for _, s := range spans {
		shown, size = append(shown, s.excerpt(f.path)), size+framing+len(s.text(lines))
	}
	return shown, size
}

var opensBlock = regexp.MustCompile(`[({\[]\s*$`)

func isIdentifier(word string) bool { return strings.ContainsAny(word, "_-0123456789") }

// sampleOf is the first line with the most of the words that the head lacks. It shows how a table or a log spells what is asked for.
func sampleOf(lines []string, head span, asked []string) (sample span, ok bool) {
	const maxLines = 5000
	shown, most := strings.ToLower(head.text(lines)), 0
	wanted := slices.DeleteFunc(slices.Clone(asked), func(word string) bool { return mentions(shown, word) })
	for i := head.to; i < min(len(lines), head.to+maxLines) && most < len(wanted); i++ {
		line := strings.ToLower(lines[i])
		if has := len(slices.DeleteFunc(slices.Clone(wanted), func(word string) bool { return !mentions(line, word) })); has > most {
			sample, most = span{i, i + 1}, has
		}
	}
	// A line that opens a block says little without it.
	if most > 0 && opensBlock.MatchString(lines[sample.from]) {
		sample = block(lines, sample.from)
		sample.to = min(sample.to+1, len(lines))
	}
	return sample, most > 0
}

// recurrences are the other passages of a word that is on a few lines, one of which the last span shows.
func recurrences(lines []string, spans []span, asked []string) (more []span) {
	shown := strings.ToLower(spans[len(spans)-1].text(lines))
	for _, word := range asked {
		var holding []int
		for i := 0; i < len(lines) && len(holding) <= maxPassages && mentions(shown, word); i++ {
			if mentions(strings.ToLower(lines[i]), word) {
				holding = append(holding, i)
			}
		}
		for _, at := range holding {
			if len(holding) <= maxPassages && len(more) < maxPassages-1 && !slices.ContainsFunc(slices.Concat(spans, more), func(s span) bool { return s.from <= at && at < s.to }) {
				more = append(more, block(lines, at))
			}
		}
	}
	return more
}

var logID = regexp.MustCompile(`\b[A-Za-z][\w-]*[=#-]\w*\d\w*`)

// origin is the first line of a log with the same job or request id as the line that was found. The name is often only there.
func origin(lines []string, found span, asked []string) []span {
	hit, ok := sampleOf(lines[:found.to], span{found.from, found.from}, asked)
	if !ok {
		return nil
	}
	for _, id := range logID.FindAllString(lines[hit.from], -1) {
		var holding []int
		for i := 0; i < len(lines) && len(holding) <= rareLines; i++ {
			if mentions(lines[i], id) {
				holding = append(holding, i)
			}
		}
		if len(holding) > 0 && len(holding) <= rareLines && holding[0] < found.from {
			return []span{{holding[0], holding[0] + 1}}
		}
	}
	return nil
}
