package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"cinch/engine/event"
)

// Set is the tools of one session. It is not safe for concurrent use.
type Set struct {
	tools   []Tool
	schemas map[string]*jsonschema.Schema
}

// NewSet offers the tools in the order given.
func NewSet(tools ...Tool) *Set {
	return &Set{tools: tools, schemas: map[string]*jsonschema.Schema{}}
}

// With returns a set that has more tools.
func (s *Set) With(tools ...Tool) *Set { return &Set{slices.Concat(s.tools, tools), s.schemas} }

// Has reports whether one of the tools has a name.
func (s *Set) Has(name string) bool {
	return slices.ContainsFunc(s.tools, func(t Tool) bool { return t.Spec().Name == name })
}

// Specs describes the tools to the model.
func (s *Set) Specs() []event.ToolSpec {
	specs := make([]event.ToolSpec, len(s.tools))
	for i, tool := range s.tools {
		specs[i] = tool.Spec()
	}
	return specs
}

// Resolve finds a call's tool and validates the arguments against its schema.
// It returns them as coerced.
func (s *Set) Resolve(call event.Call) (Tool, json.RawMessage, error) {
	i := slices.IndexFunc(s.tools, func(t Tool) bool { return t.Spec().Name == call.Tool })
	if i < 0 {
		var names []string
		for _, spec := range s.Specs() {
			names = append(names, spec.Name)
		}
		return nil, nil, Errorf(UnknownTool, "There is no tool %q. The tools are %s.", call.Tool, strings.Join(names, ", "))
	}
	schema, err := s.schema(s.tools[i].Spec())
	if err != nil {
		return nil, nil, err
	}
	args, err := jsonschema.UnmarshalJSON(bytes.NewReader(call.Args))
	if err != nil {
		return nil, nil, Errorf(BadArgs, "The arguments are not JSON: %v. %s", err, usage(call.Tool, schema))
	}
	if object, ok := args.(map[string]any); ok {
		coerce(object, schema)
	}
	if err := Validate(schema, args); err != nil {
		return nil, nil, Errorf(BadArgs, "%v. %s", err, usage(call.Tool, schema))
	}
	cleaned, err := json.Marshal(args)
	return s.tools[i], cleaned, err
}

// schema compiles on first use, which keeps it off the path to the first request.
func (s *Set) schema(spec event.ToolSpec) (*jsonschema.Schema, error) {
	if schema, ok := s.schemas[string(spec.Parameters)]; ok {
		return schema, nil
	}
	schema, err := Compile(spec.Parameters)
	if err != nil {
		return nil, fmt.Errorf("schema of %s: %w", spec.Name, err)
	}
	s.schemas[string(spec.Parameters)] = schema
	return schema, nil
}

// Compile reads a JSON Schema. References to other documents are not followed.
func Compile(source json.RawMessage) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	if err != nil {
		return nil, err
	}
	const location = "urn:cinch:schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	return compiler.Compile(location)
}

// Validate says in one line where a value departs from a schema.
func Validate(schema *jsonschema.Schema, value any) error {
	err := schema.Validate(value)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return errors.New(strings.Join(faults(invalid), "; "))
	}
	return err
}

func faults(invalid *jsonschema.ValidationError) []string {
	if len(invalid.Causes) == 0 {
		fault := invalid.ErrorKind.LocalizedString(message.NewPrinter(language.English))
		if len(invalid.InstanceLocation) > 0 {
			fault = strings.Join(invalid.InstanceLocation, ".") + ": " + fault
		}
		return []string{fault}
	}
	var all []string
	for _, cause := range invalid.Causes {
		all = append(all, faults(cause)...)
	}
	slices.Sort(all)
	return all
}

// usage spells out the call to make instead.
func usage(name string, schema *jsonschema.Schema) string {
	describe := func(property string) string {
		if p := schema.Properties[property]; p != nil && p.Types != nil {
			return property + ": " + strings.Join(p.Types.ToStrings(), " or ")
		}
		return property
	}
	var parameters []string
	for _, property := range schema.Required {
		parameters = append(parameters, describe(property))
	}
	for _, property := range slices.Sorted(maps.Keys(schema.Properties)) {
		if !slices.Contains(schema.Required, property) {
			parameters = append(parameters, "optional "+describe(property))
		}
	}
	return fmt.Sprintf("Call it again as %s(%s).", name, strings.Join(parameters, ", "))
}
