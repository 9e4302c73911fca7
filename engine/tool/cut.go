package tool

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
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

// Cut fits output into the request's budget by leaving out its middle, and says
// how to read that. full is empty when nothing was left out.
func (r Request) Cut(output string) (view, full string) {
	if len(output) <= r.Budget {
		return output, ""
	}
	var lines []string
	for scanner := Lines(strings.NewReader(output)); scanner.Scan(); {
		lines = append(lines, scanner.Text())
	}
	head, tail, used := 0, len(lines), 0
	for used+len(lines[head]) <= r.Budget*2/3 {
		used += len(lines[head])
		head++
	}
	for used+len(lines[tail-1]) <= r.Budget {
		used += len(lines[tail-1])
		tail--
	}
	gap := fmt.Sprintf("\n[Lines %d-%d of %d are left out. To read them, call read_file with path %s%s and offset %d.]\n",
		head+1, tail, len(lines), ResultScheme, r.ID, head+1)
	return strings.Join(lines[:head], "") + gap + strings.Join(lines[tail:], ""), output
}
