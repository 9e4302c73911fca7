package document

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits of the specification, in characters.
const (
	maxName          = 64
	maxDescription   = 1024
	maxCompatibility = 500
)

var specName = regexp.MustCompile(`^[\p{Ll}\p{Lo}\pN]+(-[\p{Ll}\p{Lo}\pN]+)*$`)

// check compares the frontmatter with the specification. d has no fallbacks filled in yet.
func (f frontmatter) check(d Document, folder string) []Warning {
	if !f.present {
		return nil
	}
	var warnings []Warning
	warn := func(key, problem, fix string) {
		warnings = append(warnings, Warning{max(f.lines[key], 1), problem, fix})
	}
	switch {
	case d.Name == "":
		warn("name", "there is no name, so the folder's is used", "add name: "+Key(folder))
	case !specName.MatchString(d.Name) || utf8.RuneCountInString(d.Name) > maxName:
		warn("name", fmt.Sprintf("the name is not 1 to %d lower-case letters, digits and single hyphens", maxName), "write name: "+Key(strings.ReplaceAll(d.Name, "_", "-")))
	case d.Name != folder:
		warn("name", fmt.Sprintf("the name %s differs from the folder's, %s", d.Name, folder), "rename one of them")
	}
	if d.Description == "" {
		warn("description", "there is no description, so the body's opening is used", "add one that says what the skill does and when to use it")
	}
	for key, limit := range map[string]int{"description": maxDescription, "compatibility": maxCompatibility} {
		if length := utf8.RuneCountInString(strings.TrimSpace(f.text(key))); length > limit {
			warn(key, fmt.Sprintf("the %s has %d characters", key, length), fmt.Sprintf("shorten it to %d", limit))
		}
	}
	if _, isList := f.fields["allowed-tools"].([]any); isList || strings.Contains(f.text("allowed-tools"), ",") {
		warn("allowed-tools", "allowed-tools is not one string split by spaces", "write it like Read Bash(git:*)")
	}
	metadata := f.metadata()
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if _, flat := metadata[key].(string); !flat {
			warn("metadata", "metadata."+key+" is not a string", "write it as one quoted string")
		}
	}
	// The last four are outside the specification too, but cinch asks for them.
	accepted := []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools", "brief", "domain", "category", "disable-model-invocation"}
	for _, key := range slices.Sorted(maps.Keys(f.fields)) {
		if !slices.Contains(accepted, key) {
			warn(key, "the key "+key+" is not in the specification", "move it under metadata")
		}
	}
	return warnings
}
