package tool

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestArgumentsAreDecodedWhereTheSchemaLeavesNoDoubt(t *testing.T) {
	schema, err := Compile([]byte(`{"type": "object", "properties": {
		"limit": {"anyOf": [{"type": "integer"}, {"type": "null"}]}, "id": {"oneOf": [{"type": "integer"}, {"type": "string"}]},
		"counts": {"type": "object", "additionalProperties": {"type": "integer"}}, "tags": {"type": "array", "items": {"type": "string"}},
		"rows": {"type": "array", "items": {"type": "object", "properties": {"on": {"type": "boolean"}, "note": {"type": "string"}}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for written, want := range map[string]string{
		`{"limit": "10", "id": "10"}`:                    `{"id":"10","limit":10}`,
		`{"limit": null, "id": null}`:                    `{"limit":null}`,
		`{"counts": {"a": "1"}}`:                         `{"counts":{"a":1}}`,
		`{"limit": "None", "id": "None"}`:                `{"id":"None","limit":null}`,
		`{"rows": [{"on": "True", "note": "True"}]}`:     `{"rows":[{"note":"True","on":true}]}`,
		`{"tags": "['a', 'b']"}`:                         `{"tags":["a","b"]}`,
		`{"tags": "['a'] or so", "limit": "1,000"}`:      `{"limit":"1,000","tags":"['a'] or so"}`,
		`{"limit": "ten"}`:                               `{"limit":"ten"}`,
		`{"rows": [{"on": "true", "note": "true"}]}`:     `{"rows":[{"note":"true","on":true}]}`,
		`{"rows": "[{\"on\": \"false\", \"x\": null}]"}`: `{"rows":[{"on":false}]}`,
	} {
		args, _ := jsonschema.UnmarshalJSON(strings.NewReader(written))
		coerce(args.(map[string]any), schema)
		if got, _ := json.Marshal(args); string(got) != want {
			t.Errorf("%s gives %s, want %s", written, got, want)
		}
	}
}
