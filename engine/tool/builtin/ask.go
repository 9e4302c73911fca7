package builtin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"cinch/engine/form"
	"cinch/engine/tool"
)

type askArgs struct {
	Question string
	Options  []string
	Fields   []struct {
		form.Field
		Options []option `json:"options"`
	}
}

// option is text. Models also write a number, or an object with a label and a value.
type option string

func (o *option) UnmarshalJSON(data []byte) error {
	var written any
	if err := json.Unmarshal(data, &written); err != nil {
		return err
	}
	if object, ok := written.(map[string]any); ok {
		if written = object["label"]; written == nil {
			written = object["value"]
		}
	}
	if written == nil {
		return errors.New(`write options as a list of texts, like ["red", "blue"]`)
	}
	*o = option(spell(written))
	return nil
}

func askUser(_ context.Context, _ tool.Request, args askArgs) (tool.Plan, error) {
	question := form.Quick(args.Question, args.Options)
	if len(args.Fields) > 0 {
		question = form.Form{Kind: form.Question, Title: args.Question}
		for _, field := range args.Fields {
			for _, text := range field.Options {
				field.Field.Options = append(field.Field.Options, string(text))
			}
			question.Fields = append(question.Fields, field.WithDefaults())
		}
	} else if strings.TrimSpace(args.Question) == "" {
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "Give a question, or fields.")
	}
	if err := question.Validate(); err != nil {
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "The form cannot be shown: %v. Correct it and call again.", err)
	}
	return tool.Plan{Question: &question, Run: func(_ context.Context, run tool.Run) (tool.Outcome, error) {
		var answers []string
		for _, field := range question.Fields {
			answer := spell(run.Answer.Values[field.Name])
			if len(args.Fields) > 0 {
				answer = field.Name + ": " + answer
			}
			answers = append(answers, answer)
		}
		view := "The user answered: " + strings.Join(answers, "\n")
		return tool.Outcome{Data: run.Answer.Values, View: view, Summary: strings.Join(answers, "; ")}, nil
	}}, nil
}

func spell(value any) string {
	switch value := value.(type) {
	case nil:
		return "(left blank)"
	case string:
		return value
	}
	return jsonText(value)
}

func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(text.String())
}
