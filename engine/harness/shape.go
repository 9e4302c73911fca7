package harness

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// shape holds a node against the type that it will be decoded into, and notes the line of each
// key. The decoder alone would report Go's types, round 2.5 to 2, and read the text 0755 as "493".
// It returns the node to decode. What an alias stands for is left to the decoder.
func (c *compiler) shape(node ast.Node, want reflect.Type, at string) ast.Node {
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	name := strings.TrimPrefix(at[max(strings.LastIndex(at, "."), 0):], ".")
	switch n := node.(type) {
	case *ast.AliasNode:
		return node
	case *ast.AnchorNode:
		n.Value = c.shape(n.Value, want, at)
		return node
	case *ast.NullNode:
		// To read these as absent would lift a guard, or drop an entry, without a word.
		c.check(at != ".allow" && name != "when" && !strings.HasSuffix(at, "]"), at, "%s has no value; give it one or remove it", name)
		return node
	}
	_, scalar := node.(ast.ScalarNode)
	list, isList := node.(*ast.SequenceNode)
	switch kind := want.Kind(); {
	case kind == reflect.String || want == reflect.TypeFor[names]() && !isList:
		c.check(scalar, at, "%s must be text; put it in quotes if it holds [, { or \": \"", name)
		if scalar && node.Type() != ast.LiteralType {
			return ast.String(node.GetToken())
		}
	case kind == reflect.Bool:
		c.check(node.Type() == ast.BoolType, at, "%s must be true or false", name)
	case kind == reflect.Int:
		c.check(node.Type() == ast.IntegerType, at, "%s must be a whole number, with no quotes", name)
	case kind == reflect.Slice && isList:
		for i, item := range list.Values {
			path := fmt.Sprintf("%s[%d]", at, i)
			c.lines[path] = item.GetToken().Position.Line
			list.Values[i] = c.shape(item, want.Elem(), path)
		}
	case kind == reflect.Slice:
		c.check(false, at, "%s must be a list, written [a, b] or with \"- \" before each entry", name)
	case kind == reflect.Struct || kind == reflect.Map:
		c.check(node.Type() == ast.MappingType, at, "%s must be a mapping, written key: value", cmp.Or(name, "the file"))
		for _, pair := range pairs(node) {
			c.shapePair(pair, want, at)
		}
	}
	return node
}

func (c *compiler) shapePair(pair *ast.MappingValueNode, parent reflect.Type, at string) {
	if pair.Key.IsMergeKey() {
		return
	}
	key := pair.Key.GetToken().Value
	at += "." + key
	c.lines[at] = pair.Key.GetToken().Position.Line
	if parent.Kind() == reflect.Map {
		pair.Key, pair.Value = ast.String(pair.Key.GetToken()), c.shape(pair.Value, parent.Elem(), at)
		return
	}
	known := keys(parent)
	if i := slices.Index(known, key); i >= 0 {
		pair.Value = c.shape(pair.Value, parent.Field(i).Type, at)
	} else {
		c.check(false, at, "unknown key %q; the keys here are %s, and the nearest is %s", key, strings.Join(known, ", "), Nearest(key, known))
	}
}

func pairs(node ast.Node) []*ast.MappingValueNode {
	if mapping, ok := node.(*ast.MappingNode); ok {
		return mapping.Values
	}
	return nil
}

// keys lists a struct's keys in the order of its fields.
func keys(entry reflect.Type) []string {
	var keys []string
	for field := range entry.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml")+field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}
