package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// decodeStrictly refuses unknown keys, since a misspelt one would be a check that never runs.
func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s is a %s, and must be %s", strings.TrimSpace(mistyped.Field+" value"), mistyped.Value, kindName(mistyped.Type))
	}
	if err != nil && strings.HasPrefix(err.Error(), "json: unknown field") {
		return errors.New(strings.Replace(err.Error(), "json: unknown field", "unknown key", 1))
	}
	return err
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a mapping"
	}
	return "a number"
}

func isText(data []byte) bool    { return bytes.HasPrefix(data, []byte(`"`)) }
func isList(data []byte) bool    { return bytes.HasPrefix(data, []byte("[")) }
func isMapping(data []byte) bool { return bytes.HasPrefix(data, []byte("{")) }

// list may be written as its only item.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(data []byte) error {
	if !isList(data) && string(data) != "null" {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return decodeStrictly(data, (*[]T)(l))
}

// label is text that may be written as a number.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if _, err := json.Number(data).Float64(); err == nil {
		*l = label(data)
		return nil
	}
	return decodeStrictly(data, (*string)(l))
}

func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It is given only what was decoded from JSON, and this package's own types.
	return strings.TrimSpace(text.String())
}
