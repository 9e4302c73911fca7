package outline

import (
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

var (
	javaScript = sync.OnceValue(func() chroma.Lexer { return withProse("javascript") })
	typeScript = sync.OnceValue(func() chroma.Lexer { return withProse("typescript") })
)

func lexerOf(language string) chroma.Lexer {
	switch language {
	case "javascript":
		return javaScript()
	case "typescript":
		return typeScript()
	}
	return lexers.Get(language)
}

// withProse mends a lexer that takes the text between JSX tags for code. A quote opens no string in the middle of a word,
// nor one that goes past its line, and the slashes of an address open no comment.
func withProse(language string) chroma.Lexer {
	const notInWord = `(?<![\p{L}\p{N}](?<!\b(?:return|case)))`
	lexer := lexers.Get(language).(*chroma.RegexLexer)
	rules := lexer.MustRules().Clone()
	for _, state := range rules {
		for i, rule := range state {
			if quote := rule.Pattern[:min(len(rule.Pattern), 1)]; (quote == `'` || quote == `"`) && strings.HasSuffix(rule.Pattern, ")*"+quote) {
				state[i].Pattern = notInWord + quote + `(\\[\s\S]|[^\\\n` + quote + `])*` + quote
			}
		}
	}
	const comments = "commentsandwhitespace"
	rules[comments] = append([]chroma.Rule{{Pattern: `//(?<=https?://)`, Type: chroma.Text}}, rules[comments]...)
	return chroma.MustNewLexer(lexer.Config(), func() chroma.Rules { return rules })
}
