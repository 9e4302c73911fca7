package engine

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"cinch/engine/event"
	"cinch/skills"
)

const (
	skillPrefix = "/skill:"
	undoCommand = "/undo"
)

func unloadCommand(text string) (skill string, ok bool) {
	words := strings.Fields(text)
	if len(words) == 0 || words[0] != "/unload" {
		return "", false
	}
	return strings.Join(words[1:], " "), true
}

// namedSkills returns a select call for a leading /NAME, and for each /skill:NAME anywhere in the text.
func (s *Session) namedSkills(ctx context.Context, text string) ([]event.Call, error) {
	var calls []event.Call
	arguments := text
	for i, word := range strings.Fields(text) {
		name, explicit := strings.CutPrefix(word, skillPrefix)
		if !explicit {
			if i > 0 || !strings.HasPrefix(word, "/") || len(word) == 1 || strings.Contains(word[1:], "/") {
				continue
			}
			name = word[1:]
		}
		skill, err := s.config.Skills.Lookup(ctx, strings.TrimRight(name, ".,;:!?"), skills.User)
		if _, statErr := os.Lstat(word); err != nil && statErr == nil {
			continue // It is a path, such as /tmp.
		}
		if skills.IsRefusal(err) {
			return nil, &InputError{err.Error()}
		}
		if err != nil {
			return nil, err
		}
		calls = append(calls, selectCall(skill.Name, event.ByUser))
		arguments = strings.Replace(arguments, word, "", 1)
	}
	for i := range calls {
		calls[i].Arguments = strings.TrimSpace(arguments)
	}
	return calls, nil
}

func selectCall(name string, origin event.Origin) event.Call {
	args, _ := json.Marshal(struct {
		Mode  string `json:"mode"`
		Query string `json:"query"`
	}{"select", name})
	return event.Call{Tool: "skill_search", Args: args, Origin: origin}
}
