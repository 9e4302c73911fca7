package eval

import (
	"encoding/json"
	"fmt"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
)

const costLimit = 10_000_000

var environment = sync.OnceValues(func() (*cel.Env, error) {
	object := cel.MapType(cel.StringType, cel.DynType)
	return cel.NewEnv(
		cel.Variable("tool", cel.StringType), cel.Variable("args", object),
		cel.Variable("answers", object), cel.Variable("results", object), cel.Variable("calls", cel.ListType(object)),
		cel.Variable("files", cel.MapType(cel.StringType, cel.StringType)), cel.Variable("skills", cel.ListType(cel.StringType)),
		cel.Variable("forms", cel.ListType(object)), cel.Variable("answer", cel.StringType), cel.Variable("end", cel.StringType),
		cel.Function("json", cel.Overload("json_string", []*cel.Type{cel.StringType}, cel.DynType, cel.UnaryBinding(parseJSON))),
		cel.CrossTypeNumericComparisons(true), cel.OptionalTypes(), ext.Strings(), cel.ASTValidators(cel.ValidateRegexLiterals()),
	)
})

func parseJSON(text ref.Val) ref.Val {
	var value any
	if err := json.Unmarshal(fmt.Append(nil, text.Value()), &value); err != nil {
		return types.NewErr("the text is not JSON: %v", err)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// condition is CEL over a run. It is compiled as it is read, so that a mistake costs no model time.
type condition struct {
	source  string
	program cel.Program
}

func (c *condition) UnmarshalJSON(data []byte) error {
	if err := decodeStrictly(data, &c.source); err != nil {
		return err
	}
	env, err := environment()
	if err != nil {
		return err
	}
	checked, issues := env.Compile(c.source)
	if issues.Err() != nil {
		return fmt.Errorf("%s, in the CEL %q", issues.Errors()[0].Message, c.source)
	}
	if kind := checked.OutputType(); !kind.IsExactType(cel.BoolType) && !kind.IsExactType(cel.DynType) {
		return fmt.Errorf("the CEL %q is a %s, and must be true or false", c.source, kind)
	}
	c.program, err = env.Program(checked, cel.CostLimit(costLimit))
	return err
}

func (c condition) MarshalJSON() ([]byte, error) { return []byte(jsonText(c.source)), nil }

func (c condition) holds(variables map[string]any) (bool, error) {
	value, _, err := c.program.Eval(variables)
	if err != nil {
		return false, err
	}
	holds, ok := value.Value().(bool)
	if !ok {
		return false, fmt.Errorf("it gave %v, not true or false", value.Value())
	}
	return holds, nil
}

// variables are what CEL sees of a run, with only these of its calls. As in a rule, grounding is not among them.
func (t *trace) variables(upTo []*call, workspace map[string]string) map[string]any {
	calls, results, loaded := []any{}, map[string]any{}, []string{}
	for _, c := range upTo {
		for _, skill := range c.result.Loaded {
			loaded = append(loaded, skill.Name)
		}
		if !c.ran || !c.byAgent() {
			continue
		}
		data := decode(c.result.Data)
		calls = append(calls, map[string]any{"tool": c.Tool, "args": decode(c.Args), "data": data, "success": c.result.Success})
		if c.result.Success {
			results[c.Tool] = data
		}
	}
	forms, _ := decode([]byte(jsonText(t.forms))).([]any)
	return map[string]any{
		"calls": calls, "results": results, "skills": loaded, "answers": t.answers,
		"forms": forms, "files": workspace, "answer": t.end.Text, "end": string(t.end.Reason),
	}
}
