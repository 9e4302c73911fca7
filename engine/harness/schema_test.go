package harness

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/goccy/go-yaml"

	"cinch/engine/tool"
)

const schemaPath = "../../docs/harness.schema.json"

// described is as much of a JSON Schema as names keys.
type described struct {
	Description          string
	Properties           map[string]described
	Items                *described
	AdditionalProperties json.RawMessage
}

func TestSchemaHasTheParsersKeys(t *testing.T) {
	var compare func(at string, schema described, parsed reflect.Type)
	within := func(at string, source []byte, parsed reflect.Type) {
		var schema described
		if err := json.Unmarshal(source, &schema); err != nil {
			t.Fatalf("%s: %v", at, err)
		}
		compare(at, schema, parsed)
	}
	compare = func(at string, schema described, parsed reflect.Type) {
		switch parsed.Kind() {
		case reflect.Pointer:
			compare(at, schema, parsed.Elem())
		case reflect.Map:
			within(at+".*", schema.AdditionalProperties, parsed.Elem())
		case reflect.Slice:
			if schema.Items == nil {
				t.Fatalf("%s has no items", at)
			}
			compare(at+"[]", *schema.Items, parsed.Elem())
		case reflect.Struct:
			got, want := slices.Sorted(maps.Keys(schema.Properties)), keys(parsed)
			if !slices.Equal(got, slices.Sorted(slices.Values(want))) || string(schema.AdditionalProperties) != "false" {
				t.Fatalf("%s: the schema has %v, and must have just %v", at, got, want)
			}
			for i, key := range want {
				if schema.Properties[key].Description == "" {
					t.Errorf("%s.%s has no description", at, key)
				}
				compare(at+"."+key, schema.Properties[key], parsed.Field(i).Type)
			}
		}
	}
	within("$", []byte(read(t, schemaPath)), reflect.TypeFor[file]())
}

func TestSchemaAgreesWithTheParser(t *testing.T) {
	schema, err := tool.Compile([]byte(read(t, schemaPath)))
	if err != nil {
		t.Fatal(err)
	}
	samples := map[string]bool{
		read(t, "testdata/library.yaml"): true, "{}": true, "notify: [x]\nallow: []": true, oneTool + "    timeout: 1.5s": true,
		"rules: [{tool: shell, require: false}]": true, "flow: [{tool: a, args: {}}, {tool: b, needs: [a]}]": true,
	}
	for _, c := range misshapen {
		samples[c.text] = false
	}
	for text, good := range samples {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		_, ofParser := parse(text, false)
		if ofSchema := tool.Validate(schema, value); (ofSchema == nil) != good || (ofParser == nil) != good {
			t.Errorf("%.90q: the schema says %v, and the parser %v", text, ofSchema, ofParser)
		}
	}
}
