package outline

import (
	"regexp"
	"strings"
)

var (
	pythonHead     = regexp.MustCompile(`^(?:async\s+)?(def|class)\s+([\pL\pN_]+)\s*[(\[:]`)
	pythonVariable = regexp.MustCompile(`^([\pL_][\pL\pN_]*)\s*(?::[^=]+)?=[^=]`)
)

// statement is a logical line of Python.
type statement struct {
	// code is its first line, without the indent.
	code               string
	indent, line, last int
}

func pythonStatements(code []string) (statements []statement) {
	depth, goesOn := 0, false
	for i, line := range code {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" {
			continue
		}
		if depth <= 0 && !goesOn {
			statements, depth = append(statements, statement{code: trimmed, indent: len(indentOf(line)), line: i + 1}), 0
		}
		depth += opened(trimmed)
		statements[len(statements)-1].last, goesOn = i+1, strings.HasSuffix(trimmed, `\`)
	}
	return statements
}

func ofPython(code []string) (found []Definition) {
	type scope struct{ index, indent int }
	var open []scope
	for _, s := range pythonStatements(code) {
		for len(open) > 0 && open[len(open)-1].indent >= s.indent {
			open = open[:len(open)-1]
		}
		var outer Definition
		for _, around := range open {
			found[around.index].Last, outer = s.last, found[around.index]
		}
		if head := pythonHead.FindStringSubmatch(s.code); head != nil && !outer.Function {
			open = append(open, scope{len(found), s.indent})
			found = append(found, Definition{Name: qualified(outer.Name, head[2]), Line: s.line, Last: s.last, Function: head[1] == "def"})
		} else if variable := pythonVariable.FindStringSubmatch(s.code); variable != nil && s.indent == 0 {
			found = append(found, Definition{Name: variable[1], Line: s.line, Last: s.last})
		}
	}
	return found
}

// docstring finds the last line of a Python function's signature, and the lines of its docstring. Each is 0 where there is none.
func docstring(function []string) (signatureEnd, first, last int) {
	statements := pythonStatements(codeLines("python", strings.Join(function, "\n")))
	if len(statements) < 2 {
		return 0, 0, 0
	}
	if next := statements[1]; isOnlyString(next.code) {
		return statements[0].last, next.line, min(next.last, len(function))
	}
	return statements[0].last, 0, 0
}

func isOnlyString(code string) bool {
	code = strings.TrimSpace(code)
	return code != "" && strings.Trim(code, quoted+`\`) == ""
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
