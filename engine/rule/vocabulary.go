package rule

import (
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
)

// vocabulary is what an expression spells out, and so what it could be looking for in a command.
type vocabulary struct {
	// programs are compared with a command's name. words are those of all other strings.
	programs, words []string
	// tails are the ends of strings that have several words. The first is left out, as it is most often a program.
	tails [][]string
	// fields are the keys that it may read.
	fields []string
}

var patternSyntax = regexp.MustCompile(`\\[a-zA-Z]|\(\?[a-zA-Z]*[:)]|\[[^\]]*\]|\{[\d,]*\}|\.[*+]|[$^()|*+?]`)

func vocabularyOf(checked *ast.AST) vocabulary {
	var v vocabulary
	for _, node := range ast.MatchDescendants(ast.NavigateAST(checked), ast.AllMatcher()) {
		if node.Kind() == ast.SelectKind {
			v.fields = append(v.fields, node.AsSelect().FieldName())
		}
		if node.Kind() != ast.LiteralKind {
			continue
		}
		text, ok := node.AsLiteral().Value().(string)
		if !ok {
			continue
		}
		switch function, operands := enclosingCall(node); {
		case function == operators.Index || function == operators.OptIndex || function == operators.OptSelect:
			v.fields = append(v.fields, text)
		case (function == operators.Equals || function == operators.NotEquals || function == operators.In) && slices.ContainsFunc(operands, isName):
			v.programs = append(v.programs, text)
		case function == overloads.Matches:
			v.add(strings.Fields(strings.ReplaceAll(patternSyntax.ReplaceAllString(text, " "), `\`, "")))
		default:
			v.add(strings.Fields(text))
		}
	}
	return v
}

// enclosingCall returns the call that a literal is an operand of, by itself or in a list.
func enclosingCall(literal ast.NavigableExpr) (function string, operands []ast.Expr) {
	parent, ok := literal.Parent()
	if ok && parent.Kind() == ast.ListKind {
		parent, ok = parent.Parent()
	}
	if !ok || parent.Kind() != ast.CallKind {
		return "", nil
	}
	return parent.AsCall().FunctionName(), parent.AsCall().Args()
}

func isName(e ast.Expr) bool { return e.Kind() == ast.SelectKind && e.AsSelect().FieldName() == "name" }

func (v *vocabulary) add(words []string) {
	for i, word := range words {
		if !slices.Contains(v.words, word) {
			v.words = append(v.words, word)
		}
		if i > 0 {
			v.tails = append(v.tails, words[i:])
		}
	}
}

func (v vocabulary) names(word string) bool {
	return slices.Contains(v.programs, word) || slices.Contains(v.words, word)
}

func (v vocabulary) reads(fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return slices.Contains(v.fields, field) })
}
