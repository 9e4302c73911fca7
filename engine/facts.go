package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"cinch/engine/event"
)

// ran is a call that passed the gate and has its result.
type ran struct {
	event.Call
	data  any
	steps []string
	// fact is its entry in the rules' calls.
	fact map[string]any
}

// decode is for JSON that has been validated, or that cinch wrote.
func decode(encoded json.RawMessage) (value any) {
	_ = json.Unmarshal(encoded, &value)
	return value
}

// canonical spells equal JSON alike.
func canonical(encoded json.RawMessage) []byte {
	sorted, _ := json.Marshal(decode(encoded))
	return sorted
}

// identity is a call's request id. A repeat of a call whose outcome is unknown keeps
// the id, whether the harness or the model makes it; a repeat of one that succeeded is a new request.
func (s *state) identity(session, tool string, args json.RawMessage) string {
	key := tool + string(canonical(args))
	return fmt.Sprintf("%s-%.8x", session, sha256.Sum256(fmt.Append(nil, key, s.succeeded[key])))
}

// learn adds a call that ran to what rules and flows can read.
func (s *state) learn(call *openCall, result event.Result) {
	record := &ran{Call: call.Call, data: decode(result.Data), steps: call.admitted.Steps}
	if call.admitted.Args != nil {
		record.Args = call.admitted.Args
	}
	record.fact = map[string]any{"tool": call.Tool, "args": decode(record.Args), "data": record.data, "success": result.Success}
	s.facts.Calls, s.ran = append(s.facts.Calls, record.fact), append(s.ran, record)
	for _, step := range record.steps {
		if result.Success {
			s.task.done[step] = record
		} else if !call.admitted.Writes {
			// What it read before may no longer be true.
			delete(s.task.done, step)
		}
	}
	if !result.Success {
		return
	}
	s.facts.Results[call.Tool] = record.data
	if call.admitted.RequestID != "" {
		s.succeeded[call.Tool+string(canonical(record.Args))]++
	}
	if answers, ok := record.data.(map[string]any); ok && call.Tool == "ask_user" {
		maps.Copy(s.facts.Answers, answers)
	}
	if call.admitted.Writes && len(record.steps) > 0 {
		s.task.chain = append(s.task.chain, record)
	}
	if call.Undoes != "" {
		s.forget(call.Undoes)
	}
}

// forget makes an undone call count as one that did not succeed.
func (s *state) forget(id string) {
	i := slices.IndexFunc(s.task.chain, func(r *ran) bool { return r.ID == id })
	if i < 0 {
		return
	}
	undone := s.task.chain[i]
	undone.fact["success"] = false
	s.task.chain, s.task.undone = slices.Delete(s.task.chain, i, i+1), append(s.task.undone, undone.Tool)
	maps.DeleteFunc(s.task.done, func(_ string, r *ran) bool { return r == undone })
	delete(s.facts.Results, undone.Tool)
	for _, earlier := range s.ran {
		if earlier.Tool == undone.Tool && earlier.fact["success"] == true {
			s.facts.Results[undone.Tool] = earlier.data
		}
	}
}
