package harness

import (
	"strings"
	"testing"
)

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"rules:\n  - {tool: shel, require: 'false'}":                        "harness.yaml:2: there is no tool shel",
		"rules: [{tool: [shell, raed_file], require: 'false'}]":             "did you mean read_file?",
		"tools: [{name: deploy, run: [x]}]\nallow: [deploi]":                "did you mean deploy?",
		"requires:\n  bins: [no-such-program]":                              "harness.yaml:2: it requires no-such-program",
		"rules: [{tool: Bash, require: 'false'}]":                           "did you mean shell?",
		"requires: {python: [tabulate]}":                                    "only for a skill",
		"rules: [{tool: [shell, query_order, spell_it], require: 'false'}]": "",
	} {
		got := strings.Join(mustParse(t, text, false).Warnings, "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
