package markdown

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"

	"cinch/ui/internal/plain"
)

var (
	entity    = regexp.MustCompile(`&(#[0-9]+|#[xX][0-9a-fA-F]+|\w+);?`)
	hyperlink = regexp.MustCompile("\x1b]8;[^\a\x1b]*(\a|\x1b\\\\)")
	styleCode = regexp.MustCompile("\x1b\\[[0-9;:]*m")
)

// literal guards against two habits of glamour: it decodes entities, so that
// &#27; would become a real escape, and it drops whatever looks like an HTML tag.
func literal(markdown string) string {
	markdown = entity.ReplaceAllStringFunc(markdown, func(name string) string {
		decoded := html.UnescapeString(name)
		if safe := plain.Text(decoded); safe != decoded {
			return safe
		}
		return name
	})
	if !strings.Contains(markdown, "<") {
		return markdown
	}
	var out strings.Builder
	done := 0
	for _, span := range htmlSpans(markdown) {
		out.WriteString(markdown[done:span.Start])
		out.WriteString(strings.ReplaceAll(markdown[span.Start:span.Stop], "<", "&lt;"))
		done = span.Stop
	}
	return out.String() + markdown[done:]
}

func htmlSpans(markdown string) []source.Segment {
	var spans []source.Segment
	document := goldmark.DefaultParser().Parse(source.NewReader([]byte(markdown)))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.RawHTML:
			spans = append(spans, node.Segments.Sliced(0, node.Segments.Len())...)
		case *ast.HTMLBlock:
			spans = append(spans, node.Lines().Sliced(0, node.Lines().Len())...)
			if node.HasClosure() {
				spans = append(spans, node.ClosureLine)
			}
		}
		return ast.WalkContinue, nil
	})
	return spans
}

// onlyStyles lets colours and weights through, and nothing else. A link is shown with its address.
func onlyStyles(rendered string) string {
	rendered = hyperlink.ReplaceAllString(rendered, "")
	var out strings.Builder
	done := 0
	for _, code := range styleCode.FindAllStringIndex(rendered, -1) {
		out.WriteString(plain.Text(rendered[done:code[0]]))
		out.WriteString(rendered[code[0]:code[1]])
		done = code[1]
	}
	return out.String() + plain.Text(rendered[done:])
}
