package gate

import (
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/task"
	"cinch/engine/tool"
)

// history is the session as a tool sees it.
type history struct {
	state  *task.State
	guards []guard
}

var _ tool.History = history{}

func (h history) ReadWhole(path string) (string, bool)    { return h.state.Files.ReadWhole(path) }
func (h history) Shrunk(path string) (event.Change, bool) { return h.state.Files.Shrunk(path) }
func (h history) Stored(call string) (string, bool)       { return h.state.Stored(call) }
func (h history) Loaded() []event.Skill                   { return h.state.Skills.Loaded }

func (h history) Shown(text string) bool {
	return h.state.Conversation.Shows(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
}

func (h history) Tools() map[string]string {
	owners := map[string]string{}
	for _, g := range h.guards {
		for _, t := range g.Tools {
			owners[t.Name] = g.skill.Name
		}
	}
	return owners
}
