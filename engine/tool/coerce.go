package tool

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"cinch/engine/model/rescue"
)

// coerce mends what models get wrong where the schema leaves no doubt, at any depth: it corrects a name's letter case,
// drops nulls, and decodes a number, boolean, list or object that was written as a string, in JSON or in Python.
func coerce(args map[string]any, schema *jsonschema.Schema) {
	// Go decodes Path as path, so a rule on args.path must see it as that too.
	for _, written := range slices.Sorted(maps.Keys(args)) {
		for name := range schema.Properties {
			if schema.Properties[written] != nil || !strings.EqualFold(name, written) {
				continue
			}
			if _, given := args[name]; !given {
				args[name] = args[written]
			}
			delete(args, written)
		}
	}
	for name, value := range args {
		property := propertyOf(schema, name)
		if value == nil && (property == nil || property.Validate(nil) != nil) {
			delete(args, name)
		} else if property != nil {
			args[name] = coerced(value, property)
		}
	}
}

// coerced returns the value as it is, unless only another reading of it fits.
func coerced(value any, schema *jsonschema.Schema) any {
	shapes := shapesOf(schema)
	switch written := value.(type) {
	case string:
		if schema.Validate(value) == nil {
			return value
		}
		if literal, ok := rescue.Literal(written); ok && !json.Valid([]byte(written)) {
			written = literal
		}
		decoded, err := jsonschema.UnmarshalJSON(strings.NewReader(written))
		if _, stillText := decoded.(string); err != nil || stillText {
			return value
		}
		if decoded = coerced(decoded, schema); schema.Validate(decoded) == nil {
			return decoded
		}
	case map[string]any:
		if objects := slices.DeleteFunc(shapes, func(s *jsonschema.Schema) bool { return s.Properties == nil && propertyOf(s, "") == nil }); len(objects) == 1 {
			coerce(written, objects[0])
		}
	case []any:
		if lists := slices.DeleteFunc(shapes, func(s *jsonschema.Schema) bool { return itemsOf(s) == nil }); len(lists) == 1 {
			for i, item := range written {
				written[i] = coerced(item, itemsOf(lists[0]))
			}
		}
	}
	return value
}

// shapesOf lists a schema with its alternatives, and what each refers to.
func shapesOf(schema *jsonschema.Schema) []*jsonschema.Schema {
	shapes := []*jsonschema.Schema{schema}
	for i := 0; i < len(shapes); i++ {
		for _, inner := range slices.Concat(shapes[i].AnyOf, shapes[i].OneOf, shapes[i].AllOf, []*jsonschema.Schema{shapes[i].Ref}) {
			if inner != nil && !slices.Contains(shapes, inner) {
				shapes = append(shapes, inner)
			}
		}
	}
	return shapes
}

// propertyOf is nil for a member that the schema leaves open.
func propertyOf(schema *jsonschema.Schema, name string) *jsonschema.Schema {
	if others, ok := schema.AdditionalProperties.(*jsonschema.Schema); ok && schema.Properties[name] == nil && len(schema.PatternProperties) == 0 {
		return others
	}
	return schema.Properties[name]
}

func itemsOf(schema *jsonschema.Schema) *jsonschema.Schema {
	if items, ok := schema.Items.(*jsonschema.Schema); ok {
		return items
	}
	return schema.Items2020
}
