package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"cinch/engine/event"
)

// Success is the result of a call that had this outcome.
func Success(call event.Call, outcome Outcome) event.Result {
	data, err := json.Marshal(outcome.Data)
	if err != nil {
		return Failure(call, fmt.Errorf("encode result: %w", err))
	}
	return event.Result{
		Call: call.ID, Tool: call.Tool, Envelope: event.Envelope{Success: true, Data: data},
		View: outcome.View, Summary: outcome.Summary, Effects: outcome.Effects,
	}
}

// Failure is the result of a call that failed or was refused.
func Failure(call event.Call, err error) event.Result {
	code := Failed
	if coded, ok := errors.AsType[*Error](err); ok {
		code = coded.Code
	}
	summary, _, _ := strings.Cut(err.Error(), "\n")
	return event.Result{
		Call: call.ID, Tool: call.Tool, Envelope: event.Envelope{ErrorCode: code, ErrorMessage: err.Error()},
		View: fmt.Sprintf("Error %s: %v", code, err), Summary: summary,
	}
}
