package replay

import (
	"bytes"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/prompt"
)

// The journal does not record this of a pick. TestReplayShowsTheRequestsThatWereSent holds it to the engine's.
const pickContenders = 3

// Request is what the model was sent, rebuilt by the code that built it then.
type Request struct {
	Model  string `json:"model"`
	Window int    `json:"window"`
	model.Request
	// KeptMessages are as in the request before, and so are KeptBytes of the next one's content. The rest is new.
	KeptMessages int      `json:"kept_messages"`
	KeptBytes    int      `json:"kept_bytes"`
	NewTools     []string `json:"new_tools,omitempty"`
}

// requests rebuilds each request, and compares it with the one before.
type requests struct {
	conversation prompt.Conversation
	frame        event.Frame
	last         model.Request
}

func (r *requests) apply(body event.Body) {
	r.conversation.Apply(body)
	if frame, ok := body.(event.Frame); ok {
		r.frame = frame
	}
}

// sentFor returns the request that led to a step's first event, which must not have been applied yet.
func (r *requests) sentFor(kind Kind, first event.Body) *Request {
	request := &Request{Model: r.frame.Model, Window: r.frame.Window}
	switch kind {
	case kindReply, kindNoReply:
		request.Request = r.conversation.Request()
	case kindPick:
		candidates := first.(event.Choice).Candidates
		request.Request = r.conversation.Pick(candidates[:min(len(candidates), pickContenders)])
	default:
		return nil
	}
	request.compare(r.last)
	if kept := request.KeptMessages; kept == len(r.last.Messages) {
		// Sharing the prefix keeps a long session's memory from growing with the square of its length.
		request.Messages = append(r.last.Messages, request.Messages[kept:]...)
	}
	r.last = request.Request
	return request
}

func (r *Request) compare(last model.Request) {
	for _, spec := range r.Tools {
		if !slices.ContainsFunc(last.Tools, func(old event.ToolSpec) bool {
			return old.Name == spec.Name && old.Description == spec.Description && bytes.Equal(old.Parameters, spec.Parameters)
		}) {
			r.NewTools = append(r.NewTools, spec.Name)
		}
	}
	for i, old := range last.Messages[:min(len(last.Messages), len(r.Messages))] {
		now := r.Messages[i]
		if old.Role != now.Role || old.Content != now.Content || len(old.Calls) != len(now.Calls) {
			r.KeptBytes = sharedLines(old.Content, now.Content)
			return
		}
		r.KeptMessages++
	}
}

// sharedLines counts the bytes of the whole lines that two texts start with.
func sharedLines(old, now string) (shared int) {
	for line := range strings.Lines(old + "\n") {
		if !strings.HasPrefix(now[shared:], line) {
			break
		}
		shared += len(line)
	}
	return shared
}
