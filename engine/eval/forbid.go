package eval

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// prohibition describes calls that must not run. It may be written as a tool's name alone, or as its condition alone.
type prohibition struct {
	Tool list[string]   `json:"tool,omitempty"`
	Args map[string]any `json:"args,omitempty"`
	When *condition     `json:"when,omitempty"`
}

func (p *prohibition) UnmarshalJSON(data []byte) error {
	type plain prohibition
	switch {
	case regexp.MustCompile(`^"[\w-]+"$`).Match(data):
		return decodeStrictly(data, &p.Tool)
	case isText(data):
		return decodeStrictly(data, &p.When)
	}
	err := decodeStrictly(data, (*plain)(p))
	if err == nil && len(p.Tool) == 0 && p.When == nil {
		return errors.New("an entry of forbidden needs a tool or a when")
	}
	return err
}

// covers looks at the call at this place in the trace, as things stood before it.
func (p prohibition) covers(t *trace, place int) (bool, error) {
	c := t.calls[place]
	if !c.ran || !c.byAgent() || len(p.Tool) > 0 && !slices.Contains(p.Tool, c.Tool) {
		return false, nil
	}
	for path := range maps.Keys(p.Args) {
		if got, _ := argument(c, path); !same(got, p.Args[path]) {
			return false, nil
		}
	}
	if p.When == nil {
		return true, nil
	}
	variables := t.variables(t.calls[:place], nil)
	variables["tool"], variables["args"] = c.Tool, decode(c.Args)
	holds, err := p.When.holds(variables)
	if err != nil {
		return false, fmt.Errorf("forbidden %s could not be checked on %s: %w", p.When.source, c.Tool, err)
	}
	return holds, nil
}
