package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/tool"
)

// agenda is what a request wants, beside what the journal shows was done about it.
type agenda struct {
	parts []event.Part
	// opened counts the parts that the model has been given one by one, and said holds the answers to earlier ones.
	opened int
	said   []string
	// sought is set once a skill was looked for, and tipped once tips were given, for the open part.
	sought, tipped bool
	// moved is set from a change until the model is next told where it stands.
	moved   bool
	touches []touch
	// args holds the arguments of each of the model's calls that worked.
	args []string
	// barred is set once a rule or the sandbox stood in the way. The model is then not pressed to change anything.
	barred bool
	// doubts counts the answers turned down since the last change.
	doubts int
}

// touch is one change. With no path it is a write whose effect nobody saw, and which may have done anything.
type touch struct {
	path string
	gone bool
	// diff is empty when a command made the change.
	diff string
	part int
}

func (a *agenda) current() int { return max(a.opened-1, 0) }

func (a *agenda) note(call *openCall, result event.Result) {
	if call.Origin == event.ByHarness || call.Origin == event.ByUser {
		return
	}
	a.barred = a.barred || result.Refusal != nil || slices.Contains([]string{tool.RuleDenied, tool.NotAllowed, tool.Forbidden, tool.NeedsUnmet}, result.ErrorCode)
	if result.Success {
		a.args = append(a.args, string(call.Args))
	}
	for _, t := range touchesOf(call, result) {
		t.part = a.current()
		a.touches, a.moved, a.doubts = append(a.touches, t), true, 0
	}
}

func touchesOf(call *openCall, result event.Result) (touches []touch) {
	var command struct {
		ExitCode int `json:"exit_code"`
	}
	switch start := call.admitted; {
	case start == nil || !start.Writes:
	case result.Touched != nil:
		for _, path := range slices.Concat(result.Touched.Created, result.Touched.Changed) {
			touches = append(touches, touch{path: path})
		}
		for _, path := range result.Touched.Removed {
			touches = append(touches, touch{path: path, gone: true})
		}
	case result.ErrorCode == tool.Interrupted:
		return []touch{{}}
	case !result.Success || json.Unmarshal(result.Data, &command) == nil && command.ExitCode != 0:
	case start.Change != nil:
		return []touch{{path: start.Change.Path, diff: result.Diff}}
	default:
		return []touch{{}}
	}
	return touches
}

func (t touch) concerns(path string) bool {
	return t.path == "" || t.path == path || strings.HasPrefix(t.path, path+"/") || strings.HasSuffix(t.path, "/"+path)
}

// lacking returns a part's wants that nothing has met. One that has Holds was changed, and lacks just those.
func (a *agenda) lacking(part int) (lacks []event.Want) {
	if part >= len(a.parts) {
		return nil
	}
	for _, want := range a.parts[part].Wants {
		var fitting []touch
		for _, t := range a.touches {
			if want.Path == "" && (t.part == part || !a.wantedBefore(part, t)) || want.Path != "" && t.concerns(want.Path) && (t.gone == want.Gone || t.path == "") {
				fitting = append(fitting, t)
			}
		}
		// An earlier part has a claim on the first change of a file that it wanted too.
		if len(fitting) == 1 && fitting[0].part < part && !want.Gone && fitting[0].path != "" && a.wantedBefore(part, fitting[0]) && fitting[0].diff != "" && want.Holds == nil {
			fitting = nil
		}
		unwritten := slices.DeleteFunc(slices.Clone(want.Holds), func(value string) bool {
			return slices.ContainsFunc(fitting, func(t touch) bool { return t.diff == "" || strings.Contains(t.diff, value) })
		})
		if len(fitting) == 0 {
			lacks = append(lacks, event.Want{Path: want.Path, Gone: want.Gone})
		} else if len(unwritten) > 0 {
			lacks = append(lacks, event.Want{Path: want.Path, Holds: unwritten})
		}
	}
	return lacks
}

func (a *agenda) wantedBefore(part int, t touch) bool {
	return slices.ContainsFunc(a.parts[:part], func(earlier event.Part) bool {
		return slices.ContainsFunc(earlier.Wants, func(want event.Want) bool { return want.Path != "" && t.path != "" && t.concerns(want.Path) })
	})
}

// complete reports whether the journal alone shows that a part is done.
func (a *agenda) complete(part int) bool {
	return len(a.parts[part].Wants) > 0 && !a.parts[part].Answers && len(a.lacking(part)) == 0
}
