// Package rule decides, in CEL, whether a call may run.
package rule

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"
)

// costLimit is in CEL's own units, about one an operation. It allows a pass over several thousand calls.
const costLimit = 200_000

// Facts are what a session has established. Their values are decoded JSON.
type Facts struct {
	// Answers holds the latest answer to each form field.
	Answers map[string]any
	// Results holds the latest data of each tool.
	Results map[string]any
	// Calls holds a map of tool, args, data and success for each call that ran.
	Calls []any
}

// Subject is the call that is judged. It is zero for the expressions of a flow.
type Subject struct {
	Tool     string
	Args     map[string]any
	commands []any
}

// Expression is compiled CEL.
type Expression struct {
	Source string
	// Stateful expressions read the results of earlier calls.
	Stateful bool
	// ReadsCommand is set when it may look at a shell command's text.
	ReadsCommand bool
	// ReadsCall is set when it looks at the call that is judged.
	ReadsCall bool
	readsArgs bool
	// vocabulary is set if it reads the command.
	vocabulary vocabulary
	program    cel.Program
}

var environment = sync.OnceValues(func() (*cel.Env, error) {
	object := cel.MapType(cel.StringType, cel.DynType)
	return cel.NewEnv(
		cel.Variable("tool", cel.StringType), cel.Variable("args", object), cel.Variable("commands", cel.ListType(object)),
		cel.Variable("answers", object), cel.Variable("results", object), cel.Variable("calls", cel.ListType(object)),
		cel.CrossTypeNumericComparisons(true), cel.OptionalTypes(), ext.Strings(),
		cel.ASTValidators(cel.ValidateRegexLiterals()),
	)
})

// Compile compiles an expression of any type.
func Compile(source string) (*Expression, error) { return compile(source, false) }

// CompileCondition compiles an expression that must be true or false.
func CompileCondition(source string) (*Expression, error) { return compile(source, true) }

func compile(source string, condition bool) (*Expression, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(source)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("%s, at column %d of %q", first.Message, first.Location.Column()+1, source)
	}
	if kind := checked.OutputType(); condition && !kind.IsExactType(cel.BoolType) && !kind.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("%q is a %s, and must be true or false", source, kind)
	}
	e := &Expression{Source: source}
	for _, reference := range checked.NativeRep().ReferenceMap() {
		e.Stateful = e.Stateful || reference.Name == "results" || reference.Name == "calls"
		e.readsArgs = e.readsArgs || reference.Name == "args"
		e.ReadsCall = e.ReadsCall || e.readsArgs || reference.Name == "tool" || reference.Name == "commands"
		e.ReadsCommand = e.ReadsCommand || reference.Name == "commands" || reference.Name == "args" && strings.Contains(source, "command")
	}
	if e.ReadsCommand {
		e.vocabulary = vocabularyOf(checked.NativeRep())
	}
	e.program, err = env.Program(checked, cel.CostLimit(costLimit))
	return e, err
}

func (e *Expression) evaluate(subject Subject, facts Facts) (ref.Val, error) {
	value, _, err := e.program.Eval(map[string]any{
		"tool": subject.Tool, "args": subject.Args, "commands": subject.commands,
		"answers": facts.Answers, "results": facts.Results, "calls": facts.Calls,
	})
	if err != nil && strings.Contains(err.Error(), "no such overload") {
		err = fmt.Errorf("%w; the types do not fit, and arithmetic on a JSON number needs 2.0 rather than 2", err)
	}
	return value, err
}

// Holds evaluates a condition.
func (e *Expression) Holds(subject Subject, facts Facts) (bool, error) {
	value, err := e.evaluate(subject, facts)
	if err != nil {
		return false, err
	}
	holds, ok := value.Value().(bool)
	if !ok {
		return false, fmt.Errorf("it gave %v, not true or false", value.Value())
	}
	return holds, nil
}

// JSON evaluates an expression to a value for a call's arguments.
func (e *Expression) JSON(facts Facts) (json.RawMessage, error) {
	value, err := e.evaluate(Subject{}, facts)
	if err != nil {
		return nil, err
	}
	native, err := value.ConvertToNative(reflect.TypeFor[*structpb.Value]())
	if err != nil {
		return nil, err
	}
	return protojson.Marshal(native.(*structpb.Value))
}
