package tool

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// ResultScheme starts the path under which read_file finds a stored result.
const ResultScheme = "result://"

// maxLine is where a line is split for paging, so that every part of a minified file can be reached.
const maxLine = 2000

// Lines scans text into the lines that offsets count. Each keeps its line end.
func Lines(r io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(r)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.IndexByte(data[:min(len(data), maxLine)], '\n') + 1
		switch {
		case end > 0:
		case len(data) > maxLine:
			end = len(Clip(string(data[:maxLine+1]), maxLine))
		case atEOF && len(data) > 0:
			end = len(data)
		default:
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	return scanner
}

// Clip shortens text to at most size bytes, between characters.
func Clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for end := size; end > max(0, size-utf8.UTFMax); end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:size]
}

// Cut fits output into the request's budget by leaving out its middle and a test run's progress, and says
// how to read that. full is empty when nothing was left out.
func (r Request) Cut(output string) (view, full string) {
	if len(output) <= r.Budget {
		return output, ""
	}
	var lines []string
	for scanner := Lines(strings.NewReader(output)); scanner.Scan(); {
		lines = append(lines, scanner.Text())
	}
	gap := func(from, to int) string {
		const format = "[Lines %d-%d of %d are left out. To read them, call read_file with path %s%s and offset %[1]d.]\n"
		return fmt.Sprintf(format, from+1, to, len(lines), ResultScheme, r.ID)
	}
	start := progressLines(lines)
	if start > 0 {
		view = gap(0, start)
	}
	head, tail, used := start, len(lines), 0
	for head < tail && used+len(lines[head]) <= r.Budget*2/3 {
		used += len(lines[head])
		head++
	}
	for head < tail && used+len(lines[tail-1]) <= r.Budget {
		used += len(lines[tail-1])
		tail--
	}
	if view += strings.Join(lines[start:head], ""); head < tail {
		view += "\n" + gap(head, tail)
	}
	return view + strings.Join(lines[tail:], ""), output
}

// progress ends each line that pytest prints before it says what failed.
var progress = regexp.MustCompile(`\[ *\d+%\]\s*$`)

// progressLines counts the lines up to the last of progress, if there are several and some output follows.
func progressLines(lines []string) int {
	const several = 3
	for i, line := range slices.Backward(lines) {
		if progress.MatchString(line) && several <= i+1 && i+several < len(lines) {
			return i + 1
		}
	}
	return 0
}
