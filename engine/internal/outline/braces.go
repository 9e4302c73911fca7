package outline

import (
	"regexp"
	"slices"
	"strings"
)

// head is a statement as far as it has been read.
type head struct {
	text []byte
	line int
}

// block is what a brace opened.
type block struct {
	// index is that of its definition, or -1.
	index int
	// inline is set for one within a statement, which goes on after it with this head and depth.
	inline bool
	head   head
	depth  int
}

// braceReader follows the statements of a language with braces.
type braceReader struct {
	found []Definition
	open  []block
	head  head
	// depth counts the open round and square brackets, and skipped the open braces of a function's body.
	depth, skipped int
	// unnamed is a C type whose name follows its closing brace.
	unnamed *Definition
}

func ofBraces(code []string, linesEndStatements bool) []Definition {
	var r braceReader
	previous := 0
	for i, line := range code {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" || trimmed == directive {
			// A macro that stands apart needs no semicolon, and is no part of the next head.
			if r.depth == 0 && macroCall.MatchString(flattened(string(r.head.text))) {
				r.endStatement(previous)
			}
			continue
		}
		if r.skipped == 0 && r.depth == 0 && (r.hasOnlyDecorator() || linesEndStatements && r.endsBefore(trimmed)) {
			r.endStatement(previous)
		}
		for _, c := range []byte(trimmed + " ") {
			r.read(c, i+1)
		}
		previous = i + 1
	}
	r.endStatement(previous)
	return slices.DeleteFunc(r.found, func(d Definition) bool { return d.Last == 0 })
}

var (
	macroCall     = regexp.MustCompile(`^[A-Z][A-Z\d_]*\(\) $`)
	goesOnAfter   = regexp.MustCompile(`([=,(:|&+?.<\\]|=>|\b(extends|implements))\s*$`)
	goesOnBefore  = regexp.MustCompile(`^([{.:?|&=+>]|(extends|implements)\b)`)
	beforeLiteral = regexp.MustCompile(`([:<|&]|\b(extends|import|export|type|const|let|var))\s*$`)
)

// end is all that the patterns for the end of a head need, however long it is.
func (h head) end() []byte { return h.text[max(len(h.text)-16, 0):] }

// hasOnlyDecorator is also true of Rust's #![...], which belongs to no definition.
func (r *braceReader) hasOnlyDecorator() bool {
	text := r.head.text
	return len(text) > 0 && (text[0] == '@' || text[0] == '#') && decorators.MatchString(strings.Replace(flattened(string(text)), "#!", "#", 1))
}

func (r *braceReader) endsBefore(line string) bool {
	return !goesOnAfter.Match(r.head.end()) && !goesOnBefore.MatchString(line)
}

func (r *braceReader) read(c byte, line int) {
	switch {
	case r.skipped > 0 && c == '{':
		r.skipped++
	case r.skipped > 1 && c == '}':
		r.skipped--
	case c == '}':
		r.closeBlock(line)
	case r.skipped > 0, (c == ' ' || c == ',') && len(r.head.text) == 0:
	case c == '{':
		r.openBlock()
	case c == ';' && r.depth == 0:
		r.endStatement(line)
	default:
		switch c {
		case '(', '[':
			r.depth++
		case ')', ']':
			r.depth = max(r.depth-1, 0)
		}
		if len(r.head.text) == 0 {
			r.head.line = line
		}
		r.head.text = append(r.head.text, c)
	}
}

func (r *braceReader) openBlock() {
	inline := r.depth > 0 || beforeLiteral.Match(r.head.end()) || patterns().returnsFunction.MatchString(bare(string(r.head.text)))
	opened := block{index: -1, inline: inline, head: r.head, depth: r.depth}
	if !opened.inline {
		if name, function := nameOfBlock(string(r.head.text)); name != "" {
			opened.index = len(r.found)
			impl := !function && patterns().implemented.MatchString(bare(string(r.head.text)))
			r.found = append(r.found, Definition{Name: qualified(r.outer(), name), Line: r.head.line, Function: function, Impl: impl})
			if function {
				r.skipped = 1
			}
		}
	}
	r.open, r.head, r.depth = append(r.open, opened), head{}, 0
}

func (r *braceReader) closeBlock(line int) {
	r.skipped = 0
	if len(r.open) == 0 {
		return
	}
	closed := r.open[len(r.open)-1]
	r.open, r.head, r.depth = r.open[:len(r.open)-1], head{}, closed.depth
	switch {
	case closed.inline:
		r.head = head{append(closed.head.text, "{}"...), closed.head.line}
	case closed.index >= 0:
		r.found[closed.index].Last = line
	case strings.HasPrefix(string(closed.head.text), "typedef "):
		r.unnamed = &Definition{Line: closed.head.line}
	}
}

func (r *braceReader) endStatement(line int) {
	text := strings.TrimSpace(string(r.head.text))
	switch {
	case r.unnamed != nil && text != "":
		r.found = append(r.found, Definition{Name: strings.TrimLeft(text, "*"), Line: r.unnamed.Line, Last: line})
	case len(r.open) == 0:
		if name, function := nameOfStatement(text); name != "" {
			r.found = append(r.found, Definition{Name: name, Line: r.head.line, Last: line, Function: function})
		}
	}
	r.head, r.unnamed = head{}, nil
}

func (r *braceReader) outer() string {
	for _, around := range slices.Backward(r.open) {
		if around.index >= 0 {
			return r.found[around.index].Name
		}
	}
	return ""
}
