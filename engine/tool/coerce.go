package tool

import (
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// coerce mends what models get wrong where the schema leaves no doubt: it corrects a name's letter case,
// drops nulls, and decodes a number, boolean, list or object that was written as a string.
func coerce(args map[string]any, schema *jsonschema.Schema) {
	allows := func(name, kind string) bool {
		property := schema.Properties[name]
		return property != nil && property.Types != nil && slices.Contains(property.Types.ToStrings(), kind)
	}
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
	maps.DeleteFunc(args, func(name string, value any) bool { return value == nil && !allows(name, "null") })
	for name, value := range args {
		text, isText := value.(string)
		property := schema.Properties[name]
		if !isText || property == nil || property.Types == nil || allows(name, "string") {
			continue
		}
		if decoded, err := jsonschema.UnmarshalJSON(strings.NewReader(text)); err == nil && decoded != nil && property.Validate(decoded) == nil {
			args[name] = decoded
		}
	}
}
