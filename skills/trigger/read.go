// Package trigger tests whether requests find the skills that their authors meant them to.
package trigger

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cinch/skills/internal/document"
)

// Limits on one file.
const (
	maxBytes = 1 << 20
	maxCases = 2000
)

// Case is a request, and whether it should load the skill.
type Case struct {
	Query         string `json:"query"`
	ShouldTrigger bool   `json:"should_trigger"`
	// File is empty for a query from the command line.
	File string `json:"file"`
}

// Keys and labels, as canonical writes them.
var (
	queryKeys = []string{"query", "prompt", "question", "request", "input", "text", "q"}
	labels    = map[string]bool{
		"true": true, "yes": true, "1": true, "trigger": true, "shouldtrigger": true,
		"false": false, "no": false, "0": false, "notrigger": false, "shouldnottrigger": false,
	}
)

func canonical(value any) string {
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(strings.TrimSpace(fmt.Sprint(value))))
}

// reader collects the labelled queries of one file, wherever in it they are.
type reader struct {
	path  string
	cases []Case
	// unlabelled holds the queries that have no label.
	unlabelled []string
}

// read takes a query with no label for a mistake, unless the file is one of eval cases, whose prompts need none.
func read(path string, content []byte) ([]Case, error) {
	tree, err := decode(path, content)
	if err != nil {
		return nil, err
	}
	r := &reader{path: path}
	if err := r.visit(tree, nil); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(r.unlabelled) > 0 && !holdsEvals(path) {
		return nil, fmt.Errorf("%s: the query %s has no should_trigger; give it true or false", path, quoted(r.unlabelled[0]))
	}
	return r.cases, nil
}

// visit takes the label of the list that node is in, if that has one.
func (r *reader) visit(node any, label *bool) error {
	switch value := node.(type) {
	case []any:
		for _, item := range value {
			if err := r.visit(item, label); err != nil {
				return err
			}
		}
	case map[string]any:
		return r.visitObject(value, label)
	case nil:
	default:
		if label != nil {
			return r.add(fmt.Sprint(value), *label)
		}
	}
	return nil
}

func (r *reader) visitObject(written map[string]any, label *bool) error {
	object := map[string]any{}
	for key, value := range written {
		object[canonical(key)] = value
	}
	query, isCase := "", false
	for _, key := range queryKeys {
		if query, isCase = object[key].(string); isCase {
			break
		}
	}
	own, err := labelOf(object)
	switch {
	case err != nil && isCase:
		return fmt.Errorf("the query %s %w", quoted(query), err)
	case isCase && own != nil:
		return r.add(query, *own)
	case isCase && label != nil:
		return r.add(query, *label)
	case isCase:
		r.unlabelled = append(r.unlabelled, query)
		return nil
	case own != nil || label != nil:
		return fmt.Errorf(`an entry has no "query" that is text; its keys are %s`, quoted(strings.Join(slices.Sorted(maps.Keys(written)), ", ")))
	}
	// Backwards, should_trigger comes before should_not_trigger.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(object))) {
		var listLabel *bool
		if positive := strings.HasPrefix(key, "shouldtrigger"); positive || strings.HasPrefix(key, "shouldnottrigger") {
			// Only a list holds queries: a schema describes should_trigger with an object, and a summary counts with a number.
			switch object[key].(type) {
			case []any:
				listLabel = &positive
			case string:
				if key == "shouldtrigger" || key == "shouldnottrigger" {
					return fmt.Errorf(`an entry has no "query" that is text, and %s is not a list of queries`, quoted(fmt.Sprint(object[key])))
				}
			}
		}
		if err := r.visit(object[key], listLabel); err != nil {
			return err
		}
	}
	return nil
}

// labelOf is nil for an object that has no label of its own.
func labelOf(object map[string]any) (*bool, error) {
	for _, key := range []string{"shouldtrigger", "shouldnottrigger"} {
		if value, written := object[key]; written {
			label, known := labels[canonical(value)]
			if value == nil || value == "" {
				return nil, errors.New("has an empty label; write true or false")
			}
			if !known {
				return nil, fmt.Errorf("has the label %s; write true or false", quoted(fmt.Sprint(value)))
			}
			return new(label == (key == "shouldtrigger")), nil
		}
	}
	if expected, ok := object["expect"].(string); ok && strings.HasSuffix(canonical(expected), "trigger") {
		if label, known := labels[canonical(expected)]; known {
			return &label, nil
		}
	}
	return nil, nil
}

func (r *reader) add(query string, shouldTrigger bool) error {
	if query = strings.TrimSpace(query); query == "" {
		return fmt.Errorf("query number %d is empty; write it, or remove the entry", len(r.cases)+1)
	}
	if len(r.cases) == maxCases {
		return fmt.Errorf("it is over the limit of %d queries a file", maxCases)
	}
	r.cases = append(r.cases, Case{query, shouldTrigger, r.path})
	return nil
}

func quoted(text string) string { return fmt.Sprintf("%q", document.Shorten(text, 80)) }
