package openai

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"slices"
)

// events yields the data of each server-sent event, until the stream ends or breaks. What it breaks off is dropped.
// A server that answers with one JSON value instead, as some do with an error, yields that.
func events(body io.Reader) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		reader := bufio.NewReader(body)
		if first, _ := reader.Peek(1); string(first) == "{" {
			var whole json.RawMessage
			if json.NewDecoder(reader).Decode(&whole) == nil {
				yield(whole)
			}
			return
		}
		var data []byte
		for {
			line, err := reader.ReadBytes('\n')
			field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(":"))
			switch string(field) {
			case "data":
				data = append(data, bytes.TrimSpace(value)...)
			case "error": // Older builds of llama-server report one so.
				data = slices.Concat([]byte(`{"error":`), value, []byte("}"))
			}
			// Not every server ends an event with a blank line, so one that is whole does not wait for it.
			ended := err == nil && len(bytes.TrimSpace(line)) == 0
			if len(data) > 0 && (ended || string(data) == "[DONE]" || json.Valid(data)) {
				if !yield(data) {
					return
				}
				data = nil
			}
			if err != nil {
				return
			}
		}
	}
}
