package outline

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// quoted stands for each character of a string. A line that ends within one ends with a backslash.
const quoted = `"`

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
		case token.Type == chroma.CommentPreproc && language == "c":
			code.WriteString(token.Value)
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
