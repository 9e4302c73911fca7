package brief

import (
	"context"
	"os"
	"strings"

	"cinch/engine/event"
	"cinch/engine/tool/builtin"
	"cinch/skills"
)

const skillPrefix = "/skill:"

// Named returns a select call for a leading /NAME, and for each /skill:NAME anywhere in the text.
func (l *Library) Named(ctx context.Context, text string) ([]event.Call, error) {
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
		skill, err := l.Skills.Lookup(ctx, strings.TrimRight(name, ".,;:!?"), skills.User)
		if _, statErr := os.Lstat(word); err != nil && statErr == nil {
			continue // It is a path, such as /tmp.
		}
		if err != nil {
			return nil, err
		}
		calls = append(calls, builtin.SelectCall(skill.Name, event.ByUser))
		arguments = strings.Replace(arguments, word, "", 1)
	}
	for i := range calls {
		calls[i].Arguments = strings.TrimSpace(arguments)
	}
	return calls, nil
}
