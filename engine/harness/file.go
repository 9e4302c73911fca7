package harness

import "cinch/engine/form"

// file is harness.yaml as it is written. docs/harness.schema.json describes the same for editors.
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
	Parameters  any    `yaml:"parameters"`
	Returns     any    `yaml:"returns"`
	Errors      map[string]struct {
		Retry       bool   `yaml:"retry"`
		Description string `yaml:"description"`
	} `yaml:"errors"`
	Run        []string `yaml:"run"`
	Effect     string   `yaml:"effect"`
	Idempotent bool     `yaml:"idempotent"`
	Timeout    string   `yaml:"timeout"`
	Retries    *int     `yaml:"retries"`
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
