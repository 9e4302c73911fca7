package mcp

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"cinch/engine/tool"
)

// maxDepth also ends a reference that leads back to itself.
const maxDepth = 6

// parametersOf is a tool's schema in a form that the gate can check and any model server takes. What it loses, the server still checks.
func parametersOf(listed any) json.RawMessage {
	root, _ := listed.(map[string]any)
	for _, bare := range []bool{false, true} {
		schema := simplified(root, root, bare, 0)
		schema["type"] = "object"
		if encoded, err := json.Marshal(schema); err == nil {
			if _, err := tool.Compile(encoded); err == nil {
				return encoded
			}
		}
	}
	return []byte(`{"type":"object"}`)
}

// simplified spells out references, and writes the schema `true` as an object. With bare it keeps only the shape.
func simplified(node any, root map[string]any, bare bool, depth int) map[string]any {
	written, _ := node.(map[string]any)
	schema := map[string]any{}
	if depth > maxDepth {
		return schema
	}
	if reference, ok := written["$ref"].(string); ok {
		schema = simplified(follow(root, reference), root, bare, depth+1)
	}
	for key, value := range written {
		list, isList := value.([]any)
		switch _, isMap := value.(map[string]any); {
		case key == "properties" && isMap:
			properties := maps.Clone(value.(map[string]any))
			for name, property := range properties {
				properties[name] = simplified(property, root, bare, depth+1)
			}
			schema[key] = properties
		case slices.Contains([]string{"anyOf", "oneOf", "allOf"}, key) && isList:
			list = slices.Clone(list)
			for i, option := range list {
				list[i] = simplified(option, root, bare, depth+1)
			}
			schema[key] = list
		case (key == "items" || key == "additionalProperties") && isMap:
			schema[key] = simplified(value, root, bare, depth+1)
		case slices.Contains([]string{"$ref", "$defs", "definitions"}, key), key == "required" && !isList:
		case !bare, slices.Contains([]string{"type", "description", "required", "enum"}, key):
			schema[key] = value
		}
	}
	return schema
}

// follow is nil for a reference that leads out of the schema.
func follow(root map[string]any, reference string) (node any) {
	node = root
	for _, key := range strings.Split(strings.TrimPrefix(reference, "#/"), "/") {
		parent, _ := node.(map[string]any)
		node = parent[key]
	}
	return node
}
