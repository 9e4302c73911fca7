package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/goccy/go-yaml"

	"cinch/engine/form"
)

// file is harness.yaml as it is written. harness.schema.json describes the same for editors.
type file struct {
	Version  int `yaml:"version"`
	Requires struct {
		Bins   []string `yaml:"bins"`
		Python []string `yaml:"python"`
		Npm    []string `yaml:"npm"`
	} `yaml:"requires"`
	Inputs []form.Field `yaml:"inputs"`
	Tools  []toolEntry  `yaml:"tools"`
	Rules  []ruleEntry  `yaml:"rules"`
	Flow   []stepEntry  `yaml:"flow"`
	Allow  *[]string    `yaml:"allow"`
	Limits Limits       `yaml:"limits"`
	Notify []string     `yaml:"notify"`
}

type toolEntry struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	Parameters  schema `yaml:"parameters"`
	Returns     schema `yaml:"returns"`
	Errors      map[string]struct {
		Retry       bool   `yaml:"retry"`
		Description string `yaml:"description"`
	} `yaml:"errors"`
	Run        []string       `yaml:"run"`
	Effect     string         `yaml:"effect"`
	Idempotent bool           `yaml:"idempotent"`
	Timeout    *time.Duration `yaml:"timeout"`
	Retries    *int           `yaml:"retries"`
}

type ruleEntry struct {
	Name    string `yaml:"name"`
	Tool    names  `yaml:"tool"`
	Require string `yaml:"require"`
	Else    string `yaml:"else"`
	Message string `yaml:"message"`
}

type stepEntry struct {
	ID       string            `yaml:"id"`
	Tool     string            `yaml:"tool"`
	Args     map[string]string `yaml:"args"`
	Needs    names             `yaml:"needs"`
	When     string            `yaml:"when"`
	Required bool              `yaml:"required"`
	Probe    bool              `yaml:"probe"`
	Undo     *struct {
		Tool string            `yaml:"tool"`
		Args map[string]string `yaml:"args"`
	} `yaml:"undo"`
}

// names is one name or a list of them.
type names []string

func (n *names) UnmarshalYAML(unmarshal func(any) error) error {
	var one string
	if unmarshal(&one) == nil {
		*n = names{one}
		return nil
	}
	return unmarshal((*[]string)(n))
}

// schema is a JSON Schema with its properties in the author's order, which is the order in which a model writes them.
type schema struct{ json json.RawMessage }

func (s *schema) UnmarshalYAML(unmarshal func(any) error) error {
	var ordered any
	if err := unmarshal(&ordered); err != nil {
		return err
	}
	var compact bytes.Buffer
	if err := writeJSON(&compact, ordered); err != nil {
		return err
	}
	s.json = compact.Bytes()
	return nil
}

func writeJSON(out *bytes.Buffer, value any) (err error) {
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
