package survey

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// WholeBytes is the largest file that is shown, and written anew, as a whole.
	WholeBytes = 900
	// rareLines is the most lines that a word may be on, and still point at a place.
	rareLines    = 6
	passageLines = 20
)

// span is the lines from from up to, and without, to. They count from 0.
type span struct{ from, to int }

func (s span) text(lines []string) string { return strings.Join(lines[s.from:s.to], "") }

func (s span) excerpt(path string) Excerpt { return Excerpt{path, s.from + 1, s.to - s.from} }

func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

var (
	atStart    = regexp.MustCompile(`(?i)\b(?:top|beginning|start of|first line|header|prepend)\b`)
	atEnd      = regexp.MustCompile(`(?i)\b(?:append|add|end|bottom|last line)\b`)
	lineNumber = regexp.MustCompile(`\b(?:in|on|at) lines? (\d+)`)
	toEnd      = regexp.MustCompile(`(?i)\b(?:append|the end|bottom|last line)\b`)
)

// Passage is the part of a file to write anew for a change. request is searched when the change itself points nowhere.
// It reports false if neither does.
func Passage(path, text, change, request string) (Excerpt, bool) {
	if len(text) <= WholeBytes {
		return Excerpt{Path: path}, true
	}
	lines := splitLines(text)
	found, ok := locate(lines, terms(strings.ReplaceAll(change, path, "")))
	if m := lineNumber.FindStringSubmatch(change); m != nil {
		if number, _ := strconv.Atoi(m[1]); number > 0 && number <= len(lines) {
			found, ok = block(lines, number-1), true
		}
	}
	if !ok {
		found, ok = locate(lines, terms(strings.ReplaceAll(request, path, "")))
	}
	switch {
	case toEnd.MatchString(change), !ok && atEnd.MatchString(change) && !atStart.MatchString(change):
		found = span{max(len(lines)-3, 0), len(lines)}
	case !ok && atStart.MatchString(change):
		found = span{0, min(3, len(lines))}
	case !ok:
		return Excerpt{}, false
	}
	// An edit must match once.
	for strings.Count(text, found.text(lines)) > 1 && found.to-found.from < 2*passageLines {
		found = span{max(found.from-1, 0), min(found.to+1, len(lines))}
	}
	return found.excerpt(path), true
}

// locate finds the block around the line that has the rarest of the words.
func locate(lines, words []string) (span, bool) {
	weights := make([]float64, len(lines))
	lower := splitLines(strings.ToLower(strings.Join(lines, "")))
	for _, word := range words {
		var holding []int
		for i, line := range lower {
			if len(holding) <= rareLines && mentions(line, word) {
				holding = append(holding, i)
			}
		}
		for _, i := range holding {
			if len(holding) <= rareLines {
				weights[i] += float64(len(word)) / float64(len(holding))
			}
		}
	}
	if len(lines) == 0 || slices.Max(weights) == 0 {
		return span{}, false
	}
	return block(lines, slices.Index(weights, slices.Max(weights))), true
}

// block is the section, function or paragraph around a line, or just its neighbours where there is none.
func block(lines []string, at int) span {
	blank := func(i int) bool { return strings.TrimSpace(lines[i]) == "" }
	heading := func(i int) bool {
		return strings.HasPrefix(lines[i], "[") && strings.HasSuffix(strings.TrimSpace(lines[i]), "]")
	}
	deeper := func(i int) bool { return i < len(lines) && !blank(i) && indent(lines[i]) > indent(lines[at]) }
	s := span{at, at + 1}
	if !deeper(at + 1) {
		for s.from > 0 && at-s.from < passageLines && !blank(s.from-1) && !heading(s.from) {
			s.from--
		}
	}
	for s.to < len(lines) && s.to-at < passageLines && !heading(s.to) && (!blank(s.to) || deeper(s.to+1)) {
		if deeper(at+1) && !blank(s.to) && !deeper(s.to) {
			break
		}
		s.to++
	}
	if s.to-s.from >= passageLines && !deeper(at+1) {
		return span{max(at-1, 0), min(at+3, len(lines))}
	}
	return s
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
