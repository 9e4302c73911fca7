package outline

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// heads are the patterns for the start of a definition. The first group of each is its name.
type heads struct {
	generics, annotations, macro, imported, prototype, returnsFunction   *regexp.Regexp
	byKeyword, assigned, implemented, container, called, variable, table *regexp.Regexp
}

// patterns are compiled on first use, since most runs need none.
var patterns = sync.OnceValue(func() heads {
	const name = `([\pL_$#][\pL\pN_$]*)`
	return heads{
		generics:        regexp.MustCompile(`<(?:(?:[-=]>|[^<>])*[^<>=-])?>`),
		annotations:     regexp.MustCompile(`@[\w.]+(\(\)\s*|\s)|#\[\]|\b(__attribute__|__declspec)\s*\(\)`),
		macro:           regexp.MustCompile(`^([\w\s]*?)\b[A-Z][A-Z\d_]*\(\)([\w\s*]+\()`),
		prototype:       regexp.MustCompile(name + `\.prototype\.`),
		returnsFunction: regexp.MustCompile(`^[^=:(]*\(\)\s*:.*=>$`),
		imported:        regexp.MustCompile(`=\s*require\(`),
		byKeyword:       regexp.MustCompile(`^[^=(]*?(?:\(\)[\w "]*?)?\b(?:fn\s+|function[\s*]+)` + name),
		assigned:        regexp.MustCompile(name + `\s*(?::[^=]*=|[=:])\s*(?:async\b\s*)?(?:function\b|(?:\(.*\)|[\w$]+)\s*(?::[^=]*)?=>)`),
		implemented:     regexp.MustCompile(`^(?:unsafe\s+)?impl\b(?:.*\bfor\b)?[\s&]*(?:\w+::)*` + name),
		container:       regexp.MustCompile(`\b(?:class|interface|enum|struct|union|trait|mod|namespace|record|macro_rules!)\s+` + name),
		called:          regexp.MustCompile(name + `\s*\(`),
		variable: regexp.MustCompile(
			`^(?:(?:export|declare|pub(?:\(\))?)\s+)*(?:const|let|var|type|struct|static(?:\s+mut)?)\s+` + name + `\s*[=:(]`),
		table: regexp.MustCompile(`^[\w\s*\[\]]+[\s*]` + name + `(?:\[[^\]]*\])*\s*=$`),
	}
})

// notNames are followed by a bracket and a brace, as a function is.
var notNames = []string{"if", "for", "while", "switch", "catch", "with", "function", "return", "synchronized", "pub", "async"}

// bare leaves out of a head what could be taken for its name.
func bare(head string) string {
	const deepest = 4
	p := patterns()
	head = flattened(head)
	for range deepest {
		head = p.generics.ReplaceAllString(head, "")
	}
	return p.macro.ReplaceAllString(strings.TrimSpace(p.annotations.ReplaceAllString(head, "")), "$1$2")
}

// nameOfBlock reads the head of a statement that a brace follows. The name is empty unless that defines something.
func nameOfBlock(head string) (name string, function bool) {
	p := patterns()
	head = bare(head)
	if name := firstName(head, p.byKeyword); name != "" {
		return name, true
	}
	if name := firstName(head, p.implemented); name != "" {
		return name, false
	}
	before, _, _ := strings.Cut(strings.Replace(head, "pub(", "", 1), "(")
	if name := firstName(head, p.assigned); name != "" && strings.ContainsAny(before, "=:") {
		return qualified(firstName(before, p.prototype), name), true
	}
	call := firstName(head, p.called)
	if slices.Contains(notNames, call) || strings.Contains(before, "=") {
		call = ""
	}
	// In C, a function may return a struct, and a variable may be one.
	if match := p.container.FindStringSubmatch(before); match != nil {
		if call == "" && !strings.HasSuffix(head, "=") || call == match[1] || strings.HasPrefix(match[0], "class") {
			return match[1], false
		}
	}
	if call != "" {
		return call, true
	}
	return firstName(head, p.variable, p.table), false
}

// nameOfStatement reads one that has no block.
func nameOfStatement(statement string) (name string, function bool) {
	p := patterns()
	if name = firstName(bare(statement), p.variable); name == "" || p.imported.MatchString(statement) {
		return "", false
	}
	return name, firstName(statement, p.assigned) == name
}

func firstName(text string, patterns ...*regexp.Regexp) string {
	for _, pattern := range patterns {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return match[1]
		}
	}
	return ""
}
