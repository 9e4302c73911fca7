package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"cinch/engine/form"
	"cinch/engine/tool"
)

// wanted is the flat schema of what a server asks the user.
type wanted struct {
	Properties map[string]property
	Required   []string
}

type property struct {
	Type, Title, Description string
	Default                  any
	choices
	Items choices
}

// choices is each way in which the protocol has listed options.
type choices struct {
	Enum, EnumNames []string
	OneOf, AnyOf    []struct{ Const, Title string }
}

// options returns what the user is shown, and what the server is sent for each.
func (p property) options() (labels, values []string) {
	for _, c := range []choices{p.choices, p.Items} {
		values, labels = append(values, c.Enum...), append(labels, c.Enum...)
		if len(c.EnumNames) == len(c.Enum) {
			copy(labels[len(labels)-len(c.Enum):], c.EnumNames)
		}
		for _, option := range slices.Concat(c.OneOf, c.AnyOf) {
			values, labels = append(values, option.Const), append(labels, cmp.Or(option.Title, option.Const))
		}
	}
	return labels, values
}

// translated swaps each of from in a value for its counterpart in to.
func translated(value any, from, to []string) any {
	switch v := value.(type) {
	case string:
		if i := slices.Index(from, v); i >= 0 {
			return to[i]
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = translated(item, from, to)
		}
		return items
	}
	return value
}

// form puts the required fields first, since the server's own order is lost in decoding.
func (w wanted) form(title string) form.Form {
	f := form.Form{Kind: form.Question, Title: title}
	for _, name := range slices.Concat(w.Required, slices.Sorted(maps.Keys(w.Properties))) {
		p, known := w.Properties[name]
		if _, placed := f.Field(name); placed || !known {
			continue
		}
		labels, values := p.options()
		field := form.Field{
			Name: name, Label: strings.Trim(cmp.Or(p.Title, name)+": "+p.Description, ": "), Options: labels, Required: slices.Contains(w.Required, name),
			Type: map[string]form.Type{"number": form.Number, "integer": form.Number, "boolean": form.Confirm, "array": form.Multi}[p.Type],
		}.WithDefaults()
		if _, err := field.Parse(p.Default); err == nil {
			field.Default = translated(p.Default, values, labels)
		}
		f.Fields = append(f.Fields, field)
	}
	if len(f.Fields) == 0 {
		f.Fields = []form.Field{{Name: form.QuickField, Label: "Do you agree?", Type: form.Confirm, Required: true}}
	}
	return f
}

// content is an answer as the server wants it, or else why the server would refuse it.
func (w wanted) content(answer form.Answer, schema *jsonschema.Schema) (map[string]any, error) {
	encoded, _ := json.Marshal(answer.Values)
	content := map[string]any{}
	var given map[string]any
	_ = json.Unmarshal(encoded, &given)
	for name, p := range w.Properties {
		if labels, values := p.options(); given[name] != nil {
			content[name] = translated(given[name], labels, values)
		}
	}
	encoded, _ = json.Marshal(content)
	decoded, _ := jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
	return content, tool.Validate(schema, decoded)
}

// elicit puts a server's question to the user, until the answer fits. Outside a call there is nobody to ask.
func (s *server) elicit(ctx context.Context, request *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
	c, cancelled, declined := s.inFlight(), &sdk.ElicitResult{Action: "cancel"}, &sdk.ElicitResult{Action: "decline"}
	if c == nil || request.Params.Mode == "url" {
		return cancelled, nil
	}
	source, _ := json.Marshal(cmp.Or[any](request.Params.RequestedSchema, struct{}{}))
	var w wanted
	schema, err := tool.Compile(source)
	if err = cmp.Or(err, json.Unmarshal(source, &w)); err != nil {
		return nil, fmt.Errorf("read the requested schema: %w", err)
	}
	title := fmt.Sprintf("The MCP server %s asks: %s", s.name, request.Params.Message)
	asked := w.form(title)
	if err := asked.Validate(); err != nil {
		return nil, err
	}
	for {
		answer, given := c.ask(ctx, asked)
		if !given {
			return cancelled, nil
		}
		if answer.Declined || len(w.Properties) == 0 && !answer.Yes(form.QuickField) {
			return declined, nil
		}
		content, err := w.content(answer, schema)
		if err == nil {
			return &sdk.ElicitResult{Action: "accept", Content: content}, nil
		}
		asked = w.form(fmt.Sprintf("That answer does not fit (%v). %s", err, title))
		for i, field := range asked.Fields {
			asked.Fields[i].Default = answer.Values[field.Name]
		}
	}
}

func (c *call) ask(ctx context.Context, asked form.Form) (answer form.Answer, given bool) {
	for asks := c.asks; ; asks = nil {
		select {
		case asks <- asked:
		case answer, given = <-c.answers:
			return answer, given
		case <-ctx.Done():
			return answer, false
		case <-c.ctx.Done():
			return answer, false
		}
	}
}
