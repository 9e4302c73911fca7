package harness

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"cinch/skills"
)

// decode reads the YAML. What it returns means nothing once c.err is set.
func (c *compiler) decode(content []byte) (written file) {
	text, err := skills.YAMLText(content)
	if err != nil {
		c.fault(1, "it "+err.Error())
		return written
	}
	c.text = text
	tokens := lexer.Tokenize(text)
	c.checkTokens(tokens)
	tree, err := parser.Parse(tokens, 0)
	if c.faultOfYAML(err); c.err != nil {
		return written
	}
	for _, document := range tree.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		c.checkVersion(document.Body)
		c.checkMerges(document.Body)
		if body := c.shape(document.Body, reflect.TypeFor[file](), ""); c.err == nil {
			c.faultOfYAML(yaml.NodeToValue(body, &written, yaml.Strict(), yaml.UseOrderedMap(), yaml.AllowDuplicateMapKey()))
		}
	}
	return written
}

// checkTokens refuses what YAML would drop without a word: a later document, and
// the "!" of an unquoted condition, whose loss turns a rule into its opposite.
func (c *compiler) checkTokens(tokens token.Tokens) {
	var begun, ended bool
	directive := 0
	for _, t := range tokens {
		line := t.Position.Line
		switch {
		case t.Type == token.DirectiveType:
			directive = line
		case t.Type == token.CommentType || line == directive:
		case t.Type == token.DocumentHeaderType || t.Type == token.DocumentEndType:
			ended, begun = begun, true
		case ended:
			c.fault(line, "a second YAML document would be ignored; join the two")
		case t.Type == token.TagType:
			c.fault(line, `YAML reads a leading "!" as a tag; put the whole value in double quotes`)
		default:
			begun = true
		}
	}
}

// checkVersion comes before the keys, since a newer file is likely to have some that are unknown here.
func (c *compiler) checkVersion(body ast.Node) {
	for _, pair := range pairs(body) {
		if given, _ := strconv.Atoi(pair.Value.GetToken().Value); pair.Key.GetToken().Value == "version" && given > version {
			c.fault(pair.Key.GetToken().Position.Line, fmt.Sprintf("version is %d, and this cinch reads up to %d; upgrade cinch", given, version))
		}
	}
}

// checkMerges keeps to the use of "<<" in which YAML and the decoder, for which the last key wins, agree.
func (c *compiler) checkMerges(body ast.Node) {
	for _, mapping := range ast.Filter(ast.MappingType, body) {
		for i, pair := range pairs(mapping) {
			if pair.Key.IsMergeKey() && (i > 0 || pair.Value.Type() != ast.AliasType) {
				c.fault(pair.Key.GetToken().Position.Line, "<< must be the first key of its mapping, and name one anchor")
			}
		}
	}
}

func (c *compiler) faultOfYAML(err error) {
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		c.fault(located.GetToken().Position.Line, located.GetMessage())
	} else if err != nil {
		c.fault(1, err.Error())
	}
}
