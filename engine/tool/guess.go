package tool

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"cinch/engine/event"
)

// otherNames are how other agents' tools spell an argument.
var otherNames = map[string][]string{
	"path":    {"file", "filename", "filepath", "dir", "directory", "folder"},
	"content": {"text", "contents", "data", "filetext"},
	"old":     {"oldstring", "oldstr", "oldtext", "find", "search"},
	"new":     {"newstring", "newstr", "newtext", "replace", "replacement"},
	"all":     {"replaceall"},
	"command": {"cmd"},
	"pattern": {"regex", "query"},
}

// Guess returns a call's arguments with the slips mended that have one evident meaning: another
// name for an argument, a number for a text, one item for a list, an option in another spelling.
func (s *Set) Guess(call event.Call) json.RawMessage {
	i := slices.IndexFunc(s.tools, func(t Tool) bool { return t.Spec().Name == call.Tool })
	if i < 0 {
		return call.Args
	}
	schema, err := s.schema(s.tools[i].Spec())
	written, _ := jsonschema.UnmarshalJSON(bytes.NewReader(call.Args))
	if twice, ok := written.(string); ok {
		written, _ = jsonschema.UnmarshalJSON(strings.NewReader(twice))
	}
	args, ok := written.(map[string]any)
	if err != nil || !ok {
		return call.Args
	}
	if schema.Validate(args) != nil {
		rename(args, schema)
		for name, value := range args {
			if property := schema.Properties[name]; property != nil && value != nil && property.Validate(value) != nil {
				args[name] = retype(value, property)
			}
		}
	}
	guessed, _ := json.Marshal(args)
	return guessed
}

func squash(name string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(name))
}

func rename(args map[string]any, schema *jsonschema.Schema) {
	for _, written := range slices.Sorted(maps.Keys(args)) {
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			_, given := args[name]
			value, left := args[written]
			if left && !given && schema.Properties[written] == nil && (squash(name) == squash(written) || slices.Contains(otherNames[name], squash(written))) {
				args[name] = value
				delete(args, written)
			}
		}
	}
}

// retype returns the one other reading of a value that fits, or else the value.
func retype(value any, property *jsonschema.Schema) any {
	var readings []any
	switch written := value.(type) {
	case json.Number:
		readings = append(readings, written.String(), []any{value})
	case string:
		if property.Enum != nil {
			readings = slices.DeleteFunc(slices.Clone(property.Enum.Values), func(option any) bool {
				text, ok := option.(string)
				return !ok || squash(text) != squash(written)
			})
		}
		// A list that is written out as text is decoded later.
		if !strings.HasPrefix(strings.TrimSpace(written), "[") && !strings.Contains(written, ",") {
			readings = append(readings, []any{value})
		}
	}
	if readings = slices.DeleteFunc(readings, func(reading any) bool { return property.Validate(reading) != nil }); len(readings) == 1 {
		return readings[0]
	}
	return value
}
