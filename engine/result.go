package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"cinch/engine/event"
	"cinch/engine/tool"
)

func success(call event.Call, outcome tool.Outcome) event.Result {
	data, err := json.Marshal(outcome.Data)
	if err != nil {
		return failure(call, fmt.Errorf("encode result: %w", err))
	}
	return event.Result{
		Call: call.ID, Tool: call.Tool, Envelope: event.Envelope{Success: true, Data: data},
		View: outcome.View, Summary: outcome.Summary, Effects: outcome.Effects,
	}
}

func failure(call event.Call, err error) event.Result {
	code := tool.Failed
	var coded *tool.Error
	if errors.As(err, &coded) {
		code = coded.Code
	}
	summary, _, _ := strings.Cut(err.Error(), "\n")
	return event.Result{
		Call: call.ID, Tool: call.Tool, Envelope: event.Envelope{ErrorCode: code, ErrorMessage: err.Error()},
		View: fmt.Sprintf("Error %s: %v", code, err), Summary: summary,
	}
}

// abandoned is the result of a call that will not finish. A write that had started is never run again by the harness.
func abandoned(call *openCall, why string) event.Result {
	if call.start == nil && call.ask != nil && call.ask.Otherwise != nil {
		return *call.ask.Otherwise
	}
	if call.start != nil && call.start.Writes || call.ask != nil && call.ask.Midway && call.admitted.Writes {
		return failure(call.Call, tool.Errorf(tool.Interrupted, "This call had started when %s. It may have taken effect, wholly or partly: check before you repeat it.", why))
	}
	return failure(call.Call, tool.Errorf(tool.Interrupted, "This call did not run: %s.", why))
}

// abandonCalls gives every open call its one result.
func (s *state) abandonCalls(why string) []event.Body {
	var results []event.Body
	for _, call := range s.open {
		results = append(results, abandoned(call, why))
	}
	return results
}
