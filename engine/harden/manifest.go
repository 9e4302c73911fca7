package harden

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"cinch/engine/harness"
)

// file is the part of a harness.yaml that is drafted.
type file struct {
	Version int          `yaml:"version"`
	Inputs  []inputEntry `yaml:"inputs,omitempty"`
	Tools   []toolEntry  `yaml:"tools,omitempty"`
	Rules   []ruleEntry  `yaml:"rules,omitempty"`
	Flow    []stepEntry  `yaml:"flow,omitempty"`
	Allow   []string     `yaml:"allow,flow,omitempty"`
}

type inputEntry struct {
	Name     string `yaml:"name"`
	Label    string `yaml:"label"`
	Required bool   `yaml:"required"`
}

type toolEntry struct {
	Name        string     `yaml:"name"`
	Description string     `yaml:"description"`
	Parameters  parameters `yaml:"parameters"`
	Run         []string   `yaml:"run"`
	Effect      string     `yaml:"effect"`
	Timeout     string     `yaml:"timeout"`

	// command is the words by which a call of its script is known in a shell line.
	command []string
}

type parameters struct {
	Type       string              `yaml:"type"`
	Required   []string            `yaml:"required,flow,omitempty"`
	Properties map[string]property `yaml:"properties,flow,omitempty"`
}

type property struct {
	Type string `yaml:"type"`
}

type ruleEntry struct {
	Name    string   `yaml:"name"`
	Tool    []string `yaml:"tool,flow"`
	Require string   `yaml:"require"`
	Message string   `yaml:"message"`
}

type stepEntry struct {
	Tool     string   `yaml:"tool"`
	Needs    []string `yaml:"needs,flow,omitempty"`
	Required bool     `yaml:"required,omitempty"`
}

// manifest is a draft that is valid after every change.
type manifest struct {
	file    file
	place   harness.Place
	dropped []string
}

// try keeps a change only if the file then passes as any skill's must.
func (m *manifest) try(what string, change func(*file)) {
	changed := m.file
	change(&changed)
	content, err := yaml.Marshal(changed)
	if err == nil {
		_, err = harness.Parse(content, m.place)
	}
	if err != nil {
		// The line is one of a file that nobody will see.
		_, why, _ := strings.Cut(err.Error(), ": ")
		m.drop(what, why)
		return
	}
	m.file = changed
}

func (m *manifest) drop(what, why string) { m.dropped = append(m.dropped, what+": "+why) }

func (m *manifest) tool(name string) (toolEntry, bool) {
	if at := slices.Index(m.toolNames(), name); at >= 0 {
		return m.file.Tools[at], true
	}
	return toolEntry{}, false
}

func (m *manifest) toolNames() (names []string) {
	for _, tool := range m.file.Tools {
		names = append(names, tool.Name)
	}
	return names
}
