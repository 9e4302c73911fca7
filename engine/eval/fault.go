package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"

	"cinch/engine/event"
	"cinch/engine/tool"
)

// faults may also be written as a mapping from each tool to its fault, or to its times alone.
type faults []fault

// fault makes the first tries of a tool fail, without running it.
type fault struct {
	Tool    string `json:"tool"`
	Times   times  `json:"times,omitempty"`
	Code    string `json:"error_code,omitempty"`
	Message string `json:"error_message,omitempty"`
}

// times is a count, or "always". Zero means once.
type times int

func (n *times) UnmarshalJSON(data []byte) error {
	if string(data) == `"always"` {
		*n = math.MaxInt32
	} else if json.Unmarshal(data, (*int)(n)) != nil || *n < 1 {
		return errors.New(`a fault's times must be a count from 1, or "always"`)
	}
	return nil
}

func (f *fault) UnmarshalJSON(data []byte) error {
	if !isMapping(data) {
		return f.Times.UnmarshalJSON(data)
	}
	type plain fault
	written := struct {
		*plain
		Error, Message string
		ShortCode      string `json:"code"`
	}{plain: (*plain)(f)}
	err := decodeStrictly(data, &written)
	f.Code, f.Message = cmp.Or(f.Code, written.Error, written.ShortCode), cmp.Or(f.Message, written.Message)
	return err
}

func (f *faults) UnmarshalJSON(data []byte) error {
	var byTool map[string]fault
	if !isMapping(data) || topKeys(data)["tool"] {
		if err := (*list[fault])(f).UnmarshalJSON(data); err != nil {
			return err
		}
	} else if err := decodeStrictly(data, &byTool); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(byTool)) {
		one := byTool[name]
		one.Tool = name
		*f = append(*f, one)
	}
	if slices.ContainsFunc(*f, func(one fault) bool { return one.Tool == "" }) {
		return errors.New("a fault needs a tool")
	}
	return nil
}

// saboteur injects one run's faults.
type saboteur struct {
	faults faults
	mu     sync.Mutex
	fired  map[int]times
}

// plan is an engine.Config.Plan. It fails tries rather than calls, so that the engine's retries are tested too.
func (s *saboteur) plan(target tool.Tool, ctx context.Context, request tool.Request) (tool.Plan, error) {
	plan, err := target.Plan(ctx, request)
	if real := plan.Run; request.Origin != event.ByHarness {
		plan.Run = func(ctx context.Context, run tool.Run) (tool.Outcome, error) {
			if err := s.next(request.Tool); err != nil {
				return tool.Outcome{}, err
			}
			return real(ctx, run)
		}
	}
	return plan, err
}

func (s *saboteur) next(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, f := range s.faults {
		if f.Tool == name && s.fired[i] < max(f.Times, 1) {
			s.fired[i]++
			return tool.Errorf(cmp.Or(f.Code, tool.Failed), "%s", cmp.Or(f.Message, name+" failed."))
		}
	}
	return nil
}

// idle names the tools whose fault never fired, so that the case did not test what it says.
func (s *saboteur) idle() (tools []string) {
	for i, f := range s.faults {
		if s.fired[i] == 0 {
			tools = append(tools, f.Tool)
		}
	}
	return tools
}
