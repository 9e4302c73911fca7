package outline

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// quoted stands for each character of a string. A line that ends within one ends with a backslash.
const quoted = `"`

// inComment is white space that starts a line which starts within a comment.
const inComment = "\v"

// codeLines returns a text's lines with comments blanked and strings filled, so that no bracket or keyword in them counts.
func codeLines(language, text string) []string {
	// A line comment needs its line's end.
	tokens, err := lexerOf(language).Tokenise(&chroma.TokeniseOptions{State: "root"}, strings.ReplaceAll(text, "\r\n", "\n")+"\n")
	if err != nil {
		return nil
	}
	var code strings.Builder
	for token := tokens(); token != chroma.EOF; token = tokens() {
		switch {
		// These are C's directives and Rust's attributes, but not the variables of its macros.
		case token.Type == chroma.CommentPreproc && (language == "c" || !strings.HasPrefix(token.Value, "$")):
			code.WriteString(token.Value)
		case token.Type == chroma.CommentMultiline:
			code.WriteString(filled(token.Value, " ", "\n"+inComment))
		case token.Type.InCategory(chroma.Comment), token.Type == chroma.LiteralStringDoc && language != "python":
			code.WriteString(filled(token.Value, " ", "\n"))
		case token.Type.InSubCategory(chroma.LiteralString):
			code.WriteString(filled(token.Value, quoted, `\`+"\n"+quoted))
		default:
			code.WriteString(token.Value)
		}
	}
	lines := strings.Split(code.String(), "\n")
	if strings.HasPrefix(text, "#!/") {
		lines[0] = directive
	}
	if language == "c" {
		return withoutDirectives(lines)
	}
	return lines
}

func filled(text, filler, lineEnd string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Repeat(filler, len(line))
	}
	return strings.Join(lines, lineEnd)
}

// opened is how many more brackets some code opens than it closes.
func opened(code string) (depth int) {
	for _, c := range []byte(code) {
		depth += nesting(c)
	}
	return depth
}

func nesting(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// flattened empties the outermost brackets, since no pattern can count those within.
func flattened(code string) string {
	var flat []byte
	depth := 0
	for _, c := range []byte(code) {
		before := depth
		if depth = max(depth+nesting(c), 0); before == 0 || depth == 0 {
			flat = append(flat, c)
		}
	}
	return string(flat)
}
