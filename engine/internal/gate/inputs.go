package gate

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/form"
)

// gatherInputs takes a harness.yaml's inputs from the request, and asks for them if a required one is not there.
func (f Flows) gatherInputs(g guard) []event.Body {
	given := event.Given{Source: g.Source, Values: form.Values{}}
	var lacking []form.Field
	for _, field := range g.Inputs {
		if value, err := field.Parse(stated(field, f.state.Task.Request, len(g.Inputs) == 1)); err == nil && value != nil {
			given.Values[field.Name] = value
		} else {
			// An earlier task's answer must not stand in for it.
			lacking, given.Values[field.Name] = append(lacking, field), nil
		}
	}
	if !slices.ContainsFunc(lacking, func(f form.Field) bool { return f.Required && f.Default == nil }) {
		for _, field := range lacking {
			if value, _ := field.Parse(field.Default); value != nil {
				given.Values[field.Name] = value
			}
		}
		return []event.Body{given}
	}
	args, _ := json.Marshal(struct {
		Fields []form.Field `json:"fields"`
	}{lacking})
	return append([]event.Body{given}, f.state.Calls.New(event.Call{Tool: "ask_user", Args: args, Origin: event.ByFlow})...)
}

// stated finds a field's value where a request leaves no doubt: as name=value, as the one option that it
// mentions, or as the one code after the name's first word, like "order A-100" for order_id. Where an id is
// the only input, the code alone will do. Otherwise it is empty.
func stated(field form.Field, request string, onlyInput bool) string {
	name := strings.ReplaceAll(regexp.QuoteMeta(field.Name), "_", "[ _-]")
	if match := regexp.MustCompile(`(?i)\b` + name + `\s*[=:]\s*("[^"]*"|\S+)`).FindStringSubmatch(request); match != nil {
		return strings.Trim(match[1], `",.;`)
	}
	var found []string
	for _, option := range field.Options {
		if regexp.MustCompile(`(?i)(^|\W)` + regexp.QuoteMeta(option) + `($|\W)`).MatchString(request) {
			found = append(found, option)
		}
	}
	if noun, _, _ := strings.Cut(field.Name, "_"); field.Type == form.Text || field.Type == form.Number {
		for _, match := range regexp.MustCompile(`(?i)\b(?:`+name+`|`+regexp.QuoteMeta(noun)+`)\s+#?([\w-]*\d[\w-]*(?:\.\d+)?)`).FindAllStringSubmatch(request, -1) {
			found = append(found, match[1])
		}
	}
	if len(found) == 0 && onlyInput && strings.HasSuffix(field.Name, "id") {
		found = regexp.MustCompile(`\b[A-Za-z]+-\d+\b`).FindAllString(request, -1)
	}
	if found = slices.Compact(found); len(found) == 1 {
		return found[0]
	}
	return ""
}
