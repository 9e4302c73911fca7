// Package form describes the questions that a session puts to its user, and checks the answers.
package form

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Kind tells why a form is asked.
type Kind string

const (
	Question Kind = "question"
	Approval Kind = "approval"
	Handover Kind = "handover"
)

// Type is the kind of value that a field takes.
type Type string

const (
	Text      Type = "text"
	Multiline Type = "multiline"
	Number    Type = "number"
	Confirm   Type = "confirm"
	Choice    Type = "choice"
	Multi     Type = "multi"
	Path      Type = "path"
)

// Field names with a fixed meaning.
const (
	QuickField     = "answer"
	ApproveField   = "approve"
	SessionField   = "session"
	WorkspaceField = "workspace"
	ReasonField    = "reason"
)

// Field is one question. Choice and Multi also take text outside Options: "something else".
type Field struct {
	Name     string   `json:"name"`
	Label    string   `json:"label"`
	Type     Type     `json:"type"`
	Options  []string `json:"options,omitempty"`
	Default  any      `json:"default,omitempty"`
	Required bool     `json:"required,omitempty"`
}

// WithDefaults fills in a type and a label that were left out.
func (f Field) WithDefaults() Field {
	if f.Type == "" && len(f.Options) > 0 {
		f.Type = Choice
	}
	f.Type, f.Label = cmp.Or(f.Type, Text), cmp.Or(f.Label, f.Name)
	return f
}

// Form is what waits for the user.
type Form struct {
	ID    string `json:"id"`
	Kind  Kind   `json:"kind"`
	Title string `json:"title,omitempty"`
	// Detail is what an approval covers, in full. Syntax is "diff", "sh" or empty.
	Detail string  `json:"detail,omitempty"`
	Syntax string  `json:"syntax,omitempty"`
	Fields []Field `json:"fields"`
}

// Quick makes a form of one question.
func Quick(question string, options []string) Form {
	field := Field{Name: QuickField, Label: question, Type: Text, Required: true}
	if len(options) > 0 {
		field.Type, field.Options = Choice, options
	}
	return Form{Kind: Question, Fields: []Field{field}}
}

// Approve makes an approval. covers says what a yes for the whole session would
// allow; when it is empty, no such yes is offered.
func Approve(title, detail, syntax, covers string) Form {
	fields := []Field{{Name: ApproveField, Label: title, Type: Confirm, Required: true}}
	if covers != "" {
		fields = append(fields, Field{Name: SessionField, Label: "Allow " + covers + " for this session", Type: Confirm})
	}
	fields = append(fields, Field{Name: ReasonField, Label: "If not, why?", Type: Text})
	return Form{Kind: Approval, Title: title, Detail: detail, Syntax: syntax, Fields: fields}
}

// Field finds a field by name.
func (f Form) Field(name string) (Field, bool) {
	i := slices.IndexFunc(f.Fields, func(field Field) bool { return field.Name == name })
	if i < 0 {
		return Field{}, false
	}
	return f.Fields[i], true
}

// Validate reports why nobody could fill the form in.
func (f Form) Validate() error {
	if len(f.Fields) == 0 {
		return errors.New("a form needs at least one field")
	}
	seen := map[string]bool{}
	for _, field := range f.Fields {
		if seen[field.Name] {
			return fmt.Errorf("two fields are named %q", field.Name)
		}
		seen[field.Name] = true
		if err := field.validate(); err != nil {
			return fmt.Errorf("field %q: %w", field.Name, err)
		}
	}
	return nil
}

func (f Field) validate() error {
	switch {
	case strings.TrimSpace(f.Name) == "":
		return errors.New("it needs a name")
	case !slices.Contains([]Type{Text, Multiline, Number, Confirm, Choice, Multi, Path}, f.Type):
		return fmt.Errorf("type %q is not text, multiline, number, confirm, choice, multi or path", f.Type)
	case (f.Type == Choice || f.Type == Multi) && len(f.Options) == 0:
		return fmt.Errorf("a %s field needs options", f.Type)
	case isBlank(f.Default):
		return nil
	}
	if _, err := f.Parse(f.Default); err != nil {
		return fmt.Errorf("its default: %w", err)
	}
	return nil
}
