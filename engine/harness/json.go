package harness

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/goccy/go-yaml"
)

// maxSchema stops a few aliases from growing into gigabytes.
const maxSchema = 256 << 10

// toJSON keeps a schema's properties in the author's order, which is the order in which a model writes them.
func toJSON(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	err := writeJSON(&out, value)
	return out.Bytes(), err
}

func writeJSON(out *bytes.Buffer, value any) (err error) {
	if out.Len() > maxSchema {
		return fmt.Errorf("it is over the limit of %d KiB", maxSchema>>10)
	}
	each := func(opening, closing byte, n int, write func(i int) error) {
		out.WriteByte(opening)
		for i := 0; i < n && err == nil; i++ {
			if i > 0 {
				out.WriteByte(',')
			}
			err = write(i)
		}
		out.WriteByte(closing)
	}
	switch v := value.(type) {
	case yaml.MapSlice:
		v = lastOfEach(v)
		each('{', '}', len(v), func(i int) error {
			key, _ := json.Marshal(fmt.Sprint(v[i].Key))
			out.Write(append(key, ':'))
			return writeJSON(out, v[i].Value)
		})
	case []any:
		each('[', ']', len(v), func(i int) error { return writeJSON(out, v[i]) })
	default:
		var scalar []byte
		scalar, err = json.Marshal(v)
		out.Write(scalar)
	}
	return err
}

// lastOfEach lets a key override the one that "<<" merged in.
func lastOfEach(items yaml.MapSlice) yaml.MapSlice {
	last := map[string]int{}
	for i, item := range items {
		last[fmt.Sprint(item.Key)] = i
	}
	var kept yaml.MapSlice
	for i, item := range items {
		if last[fmt.Sprint(item.Key)] == i {
			kept = append(kept, item)
		}
	}
	return kept
}
