package document

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// Aliases multiply a document's size, and nesting the parser's work.
const (
	maxAliases = 16
	maxNesting = 32
)

// fields is a mapping of any keys to a string, a []any or more fields.
// Scalars stay as they were written, so that version 1.10 is not 1.1.
type fields map[string]any

// CheckYAML refuses YAML that would be costly to load.
func CheckYAML(source string) error {
	if strings.Count(source, "*") <= maxAliases && strings.Count(source, "[")+strings.Count(source, "{")+strings.Count(source, "- -") <= maxNesting {
		return nil
	}
	aliases, depth, dashes := 0, 0, 0
	for _, t := range lexer.Tokenize(source) {
		dashes++
		if t.Type != token.SequenceEntryType {
			dashes = 0
		}
		switch t.Type {
		case token.AliasType:
			aliases++
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		if aliases > maxAliases {
			return fmt.Errorf("is over the limit of %d YAML aliases", maxAliases)
		}
		if depth+dashes > maxNesting {
			return fmt.Errorf("is over the limit of %d levels of nesting", maxNesting)
		}
	}
	return nil
}

// GuardYAML runs a decoding of source into a struct. The library panics on a tagged value where a list is wanted.
func GuardYAML(source string, decode func() error) (err error) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		tokens := lexer.Tokenize(source)
		at := slices.IndexFunc(tokens, func(t *token.Token) bool { return t.Type == token.TagType })
		if at < 0 {
			panic(cause)
		}
		err = &yaml.SyntaxError{Message: `YAML reads a leading "!" as a tag; write a list, with such values in quotes`, Token: tokens[at]}
	}()
	return decode()
}

func parseYAML(source string) (fields, error) {
	file, err := parser.ParseBytes([]byte(source), 0)
	if err != nil {
		return nil, err
	}
	if len(file.Docs) == 0 || file.Docs[0].Body == nil {
		return fields{}, nil
	}
	value, err := convert(file.Docs[0].Body, map[string]any{})
	if parsed, ok := value.(fields); ok || err != nil {
		return parsed, err
	}
	return nil, errors.New("not a mapping")
}

func convert(node ast.Node, anchors map[string]any) (any, error) {
	switch n := node.(type) {
	case nil, *ast.NullNode:
		return "", nil
	case *ast.LiteralNode:
		return n.Value.Value, nil
	case *ast.TagNode:
		return convert(n.Value, anchors)
	case *ast.AnchorNode:
		value, err := convert(n.Value, anchors)
		anchors[n.Name.String()] = value
		return value, err
	case *ast.AliasNode:
		if value, ok := anchors[n.Value.String()]; ok {
			return value, nil
		}
		return nil, errors.New("an alias has no anchor")
	case *ast.SequenceNode:
		items := make([]any, len(n.Values))
		for i, item := range n.Values {
			var err error
			if items[i], err = convert(item, anchors); err != nil {
				return nil, err
			}
		}
		return items, nil
	case *ast.MappingNode:
		mapping := fields{}
		for _, pair := range n.Values {
			value, err := convert(pair.Value, anchors)
			if err != nil {
				return nil, err
			}
			mapping[strings.ToLower(pair.Key.GetToken().Value)] = value
		}
		return mapping, nil
	}
	return node.GetToken().Value, nil
}

func asFields(value any) fields {
	mapping, _ := value.(fields)
	return mapping
}

func (f fields) has(key string) bool {
	_, ok := f[key]
	return ok
}

func (f fields) text(key string) string { return strings.Join(flatten(f[key]), " ") }

// flatten lists the scalars in a value, which aliases could otherwise make far larger than the file.
func flatten(value any) []string {
	var scalars []string
	room := maxFrontmatter
	var visit func(any)
	visit = func(value any) {
		if room--; room <= 0 {
			return
		}
		switch v := value.(type) {
		case string:
			if v != "" {
				scalars, room = append(scalars, v), room-len(v)
			}
		case []any:
			for _, item := range v {
				visit(item)
			}
		case fields:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				visit(v[key])
			}
		}
	}
	visit(value)
	return scalars
}
