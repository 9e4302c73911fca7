package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
)

// turn is what one request changed.
type turn struct {
	seq     int
	changes []event.Change
	// commands counts the calls that can have changed things which no checkpoint covers.
	commands int
}

// acceptUndo restores the files of the latest turn that changed any, and is not undone yet.
func (s *Session) acceptUndo(ctx context.Context) (opening, error) {
	if len(s.state.open) > 0 {
		return opening{}, &InputError{"answer or decline the waiting form first"}
	}
	remains := ""
	for _, t := range slices.Backward(s.state.turns) {
		if t.commands > 0 {
			remains = " What shell commands and skills' tools changed remains."
		}
		if len(t.changes) == 0 {
			continue
		}
		files, err := s.config.Tools.Restore(ctx, t.changes)
		if err != nil {
			return opening{}, &InputError{fmt.Sprintf("the undo stopped: %v", err)}
		}
		restored := strings.Join(files, ", ")
		return opening{
			[]event.Body{event.Undo{Turn: t.seq, Files: files, Text: "The user undid your changes to " + restored + "."}},
			&event.End{Reason: event.Done, Text: "Restored " + restored + "." + remains},
		}, nil
	}
	return opening{}, &InputError{strings.TrimSpace("the file tools have changed nothing that is left to undo." + remains)}
}
