package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"cinch/engine/model"
	"cinch/engine/model/dialect"
	"cinch/engine/prompt"
)

// scriptLine is one reply: text, {TOOL: ARGUMENTS}, a list of such calls, or {pick: SKILL} for the selection step.
type scriptLine struct {
	model.Reply
	pick string
}

func (l *scriptLine) UnmarshalJSON(data []byte) error {
	if isText(data) {
		return decodeStrictly(data, &l.Text)
	}
	var calls list[map[string]json.RawMessage]
	if err := calls.UnmarshalJSON(data); err != nil {
		return err
	}
	for _, call := range calls {
		if len(call) != 1 {
			return errors.New("a call in a script is one tool's name with its arguments; quote a reply that has a colon")
		}
		for name, args := range call {
			switch {
			case name == "pick" && isText(args):
				return decodeStrictly(args, &l.pick)
			case !isMapping(args):
				return fmt.Errorf("the arguments of %q in the script must be a mapping; quote a reply that has a colon", name)
			}
			l.Calls = append(l.Calls, model.Call{Tool: name, Args: args})
		}
	}
	return nil
}

func (l scriptLine) MarshalJSON() ([]byte, error) {
	var calls []json.RawMessage
	for _, call := range l.Calls {
		calls = append(calls, fmt.Appendf(nil, "{%s:%s}", jsonText(call.Tool), call.Args))
	}
	switch {
	case l.pick != "":
		return fmt.Appendf(nil, `{"pick":%s}`, jsonText(l.pick)), nil
	case len(calls) == 0:
		return []byte(jsonText(l.Text)), nil
	case len(calls) == 1:
		return calls[0], nil
	}
	return []byte(jsonText(calls)), nil
}

// ScriptedName is the model's name in a run that plays scripts.
const ScriptedName = "scripted"

// CheckScripts fails for cases that cannot all be played without a model.
func CheckScripts(cases []Case) error {
	for _, c := range cases {
		if len(c.Script) == 0 {
			return fmt.Errorf("%s: case %s has no script to play; run it with a model", c.file, c.ID)
		}
	}
	return nil
}

var errScriptEnded = errors.New("the script has no reply left")

// player is a model that plays a script. Whether search leaves the choice of a skill
// to the model depends on the library, so a pick is used if asked for and skipped if not.
type player struct {
	lines  []scriptLine
	window int
	// writes is the dialect that the session expects.
	writes dialect.Dialect
}

func newPlayer(lines []scriptLine, window int, dialects dialect.Chooser) *player {
	return &player{lines, window, dialect.Named(dialects.Order(model.Traits{})[0])}
}

func (*player) Name() string         { return ScriptedName }
func (*player) Traits() model.Traits { return model.Traits{} }
func (p *player) Window() int        { return p.window }

func (p *player) Chat(_ context.Context, request model.Request, _ func(model.Delta)) (model.Reply, error) {
	pick := prompt.NoSkill
	if len(p.lines) > 0 && p.lines[0].pick != "" {
		pick, p.lines = p.lines[0].pick, p.lines[1:]
	}
	switch {
	case prompt.IsPick(request):
		return model.Reply{Text: fmt.Sprintf(`{"skill":%s}`, jsonText(pick))}, nil
	case len(p.lines) == 0:
		return model.Reply{}, errScriptEnded
	}
	line := p.lines[0]
	p.lines = p.lines[1:]
	return p.writes.Write(line.Reply), nil
}
