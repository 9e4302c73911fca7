package form

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Values maps field names to a string, float64, bool or list of strings.
type Values map[string]any

// Answer fills in or declines a form.
type Answer struct {
	// Form is the id of the form that is meant. Empty means whichever waits.
	Form     string `json:"form_id"`
	Values   Values `json:"values,omitempty"`
	Declined bool   `json:"declined,omitempty"`
}

// Yes reports whether a confirm field was answered with yes.
func (a Answer) Yes(field string) bool {
	yes, _ := a.Values[field].(bool)
	return yes
}

// Text returns the answer to a text field.
func (a Answer) Text(field string) string {
	text, _ := a.Values[field].(string)
	return text
}

// Check returns the values in their fields' types, with defaults filled in.
func (f Form) Check(given Values) (Values, error) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, known := f.Field(name); !known {
			return nil, fmt.Errorf("the form has no field %q; its fields are %s", name, f.fieldNames())
		}
	}
	checked := Values{}
	for _, field := range f.Fields {
		raw, present := given[field.Name]
		if !present || raw == nil {
			raw = field.Default
		}
		value, err := field.Parse(raw)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
		if value != nil {
			checked[field.Name] = value
		}
	}
	return checked, nil
}

func (f Form) fieldNames() string {
	names := make([]string, len(f.Fields))
	for i, field := range f.Fields {
		names[i] = field.Name
	}
	return strings.Join(names, ", ")
}

// Parse converts typed or JSON input to the field's type. A blank optional field gives nil.
func (f Field) Parse(raw any) (any, error) {
	if isBlank(raw) {
		if f.Required {
			return nil, errors.New("an answer is required")
		}
		return nil, nil
	}
	switch f.Type {
	case Number:
		return parseNumber(raw)
	case Confirm:
		return parseConfirm(raw)
	case Multi:
		return f.parseList(raw)
	default:
		return f.parseText(raw)
	}
}

func isBlank(raw any) bool {
	switch value := raw.(type) {
	case nil:
		return true
	case string:
		return strings.TrimSpace(value) == ""
	case []string:
		return isBlank(strings.Join(value, ""))
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !isBlank(item) })
	}
	return false
}

func parseNumber(raw any) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(raw)), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%q is not a number; write it like 12 or 3.5", fmt.Sprint(raw))
	}
	return number, nil
}

func parseConfirm(raw any) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(fmt.Sprint(raw))) {
	case "true", "yes", "y":
		return true, nil
	case "false", "no", "n":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", fmt.Sprint(raw))
}

func (f Field) parseText(raw any) (string, error) {
	switch value := raw.(type) {
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), nil
	case uint64, int64:
		return fmt.Sprint(value), nil
	case string:
		if f.Type == Multiline {
			return value, nil
		}
		value = strings.TrimSpace(value)
		if slices.Contains(f.Options, value) {
			return value, nil
		}
		if i := slices.IndexFunc(f.Options, func(o string) bool { return strings.EqualFold(o, value) }); i >= 0 {
			return f.Options[i], nil
		}
		return value, nil
	}
	return "", fmt.Errorf("%v is not text", raw)
}

func (f Field) parseList(raw any) ([]string, error) {
	var items []any
	switch value := raw.(type) {
	case []any:
		items = value
	case []string:
		for _, item := range value {
			items = append(items, item)
		}
	default:
		items = []any{raw}
	}
	var chosen []string
	for _, item := range items {
		text, err := f.parseText(item)
		if err != nil {
			return nil, err
		}
		if text != "" && !slices.Contains(chosen, text) {
			chosen = append(chosen, text)
		}
	}
	return chosen, nil
}
