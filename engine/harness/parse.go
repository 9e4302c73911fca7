package harness

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"cinch/engine/flow"
	"cinch/engine/form"
	"cinch/engine/rule"
	"cinch/engine/tool"
	"cinch/skills"
)

const (
	version        = 1
	defaultTimeout = 10 * time.Second
	defaultRetries = 2
	maxRetries     = 10
)

// Place says where a file is, which decides what it may hold.
type Place struct {
	Path string
	// InSkill files cannot notify, and can name only their own tools and those in Known.
	// Others can name any tool, since a skill may bring it later.
	InSkill bool
	// Known lists the tools that exist already. Their names are taken.
	Known []string
}

// Parse checks and compiles a file. An error names the file and the line.
func Parse(content []byte, place Place) (*Harness, error) {
	text, err := skills.YAMLText(content)
	if err != nil {
		return nil, fmt.Errorf("%s:1: it %w", place.Path, err)
	}
	c := &compiler{Place: place}
	var written file
	if c.tree, err = parser.ParseBytes([]byte(text), 0); err == nil && len(c.tree.Docs) > 0 && c.tree.Docs[0].Body != nil {
		err = yaml.NodeToValue(c.tree.Docs[0].Body, &written, yaml.Strict(), yaml.UseOrderedMap())
	}
	var located yaml.Error
	switch {
	case errors.As(err, &located):
		return nil, fmt.Errorf("%s:%d: %s", place.Path, located.GetToken().Position.Line, located.GetMessage())
	case err != nil:
		return nil, fmt.Errorf("%s:1: %w", place.Path, err)
	case len(c.tree.Docs) > 1 && c.tree.Docs[1].Body != nil:
		return nil, fmt.Errorf("%s:%d: a second YAML document would be ignored; join the two", place.Path, c.tree.Docs[1].Body.GetToken().Position.Line)
	}
	harness := c.compile(written)
	return harness, c.err
}

// compiler keeps the first fault that it meets.
type compiler struct {
	Place
	tree  *ast.File
	tools []Tool
	err   error
}

// check records a fault at a YAML path, or at the nearest part of it that is in the file.
func (c *compiler) check(ok bool, at, format string, args ...any) {
	if ok || c.err != nil {
		return
	}
	line := 1
	for ; strings.ContainsAny(at, ".["); at = at[:strings.LastIndexAny(at, ".[")] {
		if path, err := yaml.PathString("$" + at); err == nil {
			if node, err := path.FilterFile(c.tree); err == nil && node != nil {
				line = node.GetToken().Position.Line
				break
			}
		}
	}
	c.err = fmt.Errorf("%s:%d: %s", c.Path, line, fmt.Sprintf(format, args...))
}

func (c *compiler) compile(f file) *Harness {
	c.check(f.Version <= version, ".version", "version is %d, and this cinch reads up to %d; upgrade cinch", f.Version, version)
	c.check(!c.InSkill || f.Notify == nil, ".notify", "notify belongs in the user's or the workspace's harness.yaml, not in a skill's")
	c.check(f.Limits.MaxSteps >= 0 && f.Limits.MaxFailures >= 0, ".limits", "a limit must be at least 1")
	h := &Harness{Source: c.Path, Limits: f.Limits, Notify: f.Notify}
	for i, field := range f.Inputs {
		h.Inputs = append(h.Inputs, field.WithDefaults())
		err := form.Form{Fields: h.Inputs}.Validate()
		c.check(err == nil, fmt.Sprintf(".inputs[%d]", i), "%v", err)
	}
	for i, entry := range f.Tools {
		c.tools = append(c.tools, c.tool(fmt.Sprintf(".tools[%d]", i), entry))
	}
	for i, entry := range f.Rules {
		h.Rules = append(h.Rules, c.rule(fmt.Sprintf(".rules[%d]", i), i, entry))
	}
	if f.Allow != nil {
		h.Allow = append([]string{}, *f.Allow...)
	}
	h.Tools, h.Flow = c.tools, c.flow(f.Flow)
	return h
}

func (c *compiler) declared(name string) (Tool, bool) {
	if i := slices.IndexFunc(c.tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return c.tools[i], true
	}
	return Tool{}, false
}

// mention catches a mistyped tool, which would leave the real one unguarded.
func (c *compiler) mention(at, name string) {
	_, own := c.declared(name)
	c.check(name != "", at, "tool is missing")
	c.check(own || !c.InSkill || slices.Contains(c.Known, name), at, "%s is neither a built-in tool nor one of this file's", name)
}

func (c *compiler) tool(at string, e toolEntry) Tool {
	t := Tool{
		Name: e.Name, Description: e.Description, Parameters: e.Parameters.json, Returns: e.Returns.json, Run: e.Run,
		Writes: !strings.EqualFold(e.Effect, "read"), Idempotent: e.Idempotent, Timeout: *cmp.Or(e.Timeout, new(defaultTimeout)), Retries: *cmp.Or(e.Retries, new(defaultRetries)),
	}
	_, twice := c.declared(e.Name)
	c.check(regexp.MustCompile(`^[A-Za-z][\w-]{0,63}$`).MatchString(e.Name), at+".name", "a tool needs a name of letters, digits, _ and -, and has %q", e.Name)
	c.check(!twice && !slices.Contains(c.Known, e.Name), at+".name", "the tool name %s is taken; choose another", e.Name)
	c.check(len(e.Run) > 0 && e.Run[0] != "", at+".run", "the tool %s needs run: a program and its arguments, as a list", e.Name)
	c.check(slices.Contains([]string{"", "read", "write"}, strings.ToLower(e.Effect)), at+".effect", "effect is %q, and must be read or write", e.Effect)
	c.check(t.Timeout >= time.Millisecond, at+".timeout", "timeout must be a time such as 10s")
	c.check(t.Retries >= 0 && t.Retries <= maxRetries, at+".retries", "retries must be from 0 to %d", maxRetries)
	if t.Parameters == nil {
		t.Parameters = []byte(`{"type":"object","properties":{}}`)
	}
	parameters, err := tool.Compile(t.Parameters)
	c.check(err == nil, at+".parameters", "parameters is not a valid JSON Schema: %s", skills.Shorten(fmt.Sprint(err), 400))
	c.check(err != nil || parameters.Types != nil && slices.Equal(parameters.Types.ToStrings(), []string{"object"}), at+".parameters", "parameters must have type: object")
	if t.Returns != nil {
		_, err := tool.Compile(t.Returns)
		c.check(err == nil, at+".returns", "returns is not a valid JSON Schema: %s", skills.Shorten(fmt.Sprint(err), 400))
	}
	for _, code := range slices.Sorted(maps.Keys(e.Errors)) {
		if e.Errors[code].Retry {
			t.Transient = append(t.Transient, code)
		}
	}
	return t
}

func (c *compiler) rule(at string, index int, e ruleEntry) rule.Rule {
	r := rule.Rule{Name: cmp.Or(e.Name, fmt.Sprintf("rule-%d", index+1)), Else: rule.Deny, Message: strings.TrimSpace(e.Message)}
	if !slices.Contains(e.Tool, "*") {
		r.Tools = e.Tool
	}
	for _, name := range r.Tools {
		c.mention(at+".tool", name)
	}
	c.check(slices.Contains([]string{"", "deny", "ask"}, strings.ToLower(e.Else)), at+".else", "else is %q, and must be deny or ask", e.Else)
	if strings.EqualFold(e.Else, "ask") {
		r.Else = rule.Ask
	}
	c.check(e.Require != "", at, "the rule %s needs require: a condition in CEL", r.Name)
	var err error
	r.Require, err = rule.CompileCondition(e.Require)
	c.check(err == nil, at+".require", "the rule %s: %v", r.Name, err)
	return r
}

func (c *compiler) flow(entries []stepEntry) flow.Graph {
	var steps []flow.Step
	for i, e := range entries {
		at := fmt.Sprintf(".flow[%d]", i)
		step := flow.Step{ID: cmp.Or(e.ID, e.Tool), Tool: e.Tool, Args: c.args(at+".args", e.Args), Needs: e.Needs, Required: e.Required, Probe: e.Probe}
		c.mention(at+".tool", e.Tool)
		declared, _ := c.declared(e.Tool)
		c.check(!e.Probe || !declared.Writes, at+".probe", "a probe is run again and again, so its tool must have effect: read")
		if e.When != "" {
			var err error
			step.When, err = rule.CompileCondition(e.When)
			c.check(err == nil, at+".when", "when: %v", err)
		}
		if e.Undo != nil {
			c.mention(at+".undo.tool", e.Undo.Tool)
			step.Undo = &flow.Undo{Tool: e.Undo.Tool, Args: c.args(at+".undo.args", e.Undo.Args)}
		}
		steps = append(steps, step)
	}
	graph, err := flow.New(steps)
	if fault, ok := errors.AsType[*flow.Error](err); ok {
		c.check(false, fmt.Sprintf(".flow[%d].needs", fault.Index), "%s", fault.Problem)
	}
	return graph
}

func (c *compiler) args(at string, sources map[string]string) flow.Args {
	if sources == nil {
		return nil
	}
	args := flow.Args{}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		var err error
		args[name], err = rule.Compile(sources[name])
		c.check(err == nil, at+"."+name, `the argument %s is CEL, in which text is written "'like this'": %v`, name, err)
	}
	return args
}
