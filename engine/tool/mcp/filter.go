package mcp

import (
	"slices"
	"strings"
)

// ToolNames is a list, or one text with commas. It is nil where none is given.
type ToolNames []string

// UnmarshalYAML passes over a mapping, in which Codex has settings for each tool.
func (n *ToolNames) UnmarshalYAML(unmarshal func(any) error) error {
	var settings map[string]any
	if unmarshal(&settings) == nil {
		return nil
	}
	var text string
	if unmarshal(&text) == nil {
		*n = strings.Fields(strings.ReplaceAll(text, ",", " "))
		return nil
	}
	*n = ToolNames{}
	return unmarshal((*[]string)(n))
}

func (n ToolNames) has(tool string) bool { return slices.Contains(n, tool) || slices.Contains(n, "*") }

// offers is true of a tool that is in each list of wanted ones, and in no list of unwanted ones.
func (c Config) offers(tool string) bool {
	lacks := func(wanted ToolNames) bool { return wanted != nil && !wanted.has(tool) }
	return !slices.ContainsFunc([]ToolNames{c.Tools, c.EnabledTools, c.IncludeTools}, lacks) &&
		!slices.Concat(c.DisabledTools, c.CodexDisabledTools, c.ExcludeTools).has(tool)
}
