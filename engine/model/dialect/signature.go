package dialect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cinch/engine/event"
)

// shape is the part of a JSON Schema that a signature shows.
type shape struct {
	Type        json.RawMessage
	Description string
	Enum        []json.RawMessage
	Required    []string
	Properties  map[string]json.RawMessage
	Items       json.RawMessage
}

// signature words a tool in one line, for about half the tokens of its JSON Schema.
func signature(spec event.ToolSpec) string {
	return fmt.Sprintf("- %s %s: %s", spec.Name, outline(spec.Parameters), spec.Description)
}

// outline shows a schema like the value that it describes. What it cannot shorten, it shows whole.
func outline(source json.RawMessage) string {
	var s shape
	var kind string
	if json.Unmarshal(source, &s) != nil {
		return string(source)
	}
	_ = json.Unmarshal(s.Type, &kind) // A list of types is shown whole.
	var parts []string
	switch {
	case s.Enum != nil:
		for _, option := range s.Enum {
			parts = append(parts, string(option))
		}
		kind = strings.Join(parts, "|")
	case s.Properties != nil || kind == "object":
		optional := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Properties)), func(name string) bool { return slices.Contains(s.Required, name) })
		for _, name := range s.Required {
			parts = append(parts, fmt.Sprintf("%q: %s", name, outline(s.Properties[name])))
		}
		for _, name := range optional {
			parts = append(parts, fmt.Sprintf("%q?: %s", name, outline(s.Properties[name])))
		}
		kind = "{" + strings.Join(parts, ", ") + "}"
	case kind == "array" && s.Items != nil:
		kind = "[" + outline(s.Items) + "]"
	case kind == "":
		return string(source)
	}
	if s.Description != "" {
		kind += " (" + s.Description + ")"
	}
	return kind
}

// encode spells JSON as a model does, with no escapes for HTML. It is for values that always encode.
func encode(value any) json.RawMessage {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(encoded.Bytes())
}

// object compacts a text that is one JSON object.
func object(written string) (json.RawMessage, bool) {
	var compact bytes.Buffer
	err := json.Compact(&compact, []byte(written))
	return compact.Bytes(), err == nil && bytes.HasPrefix(compact.Bytes(), []byte("{"))
}
