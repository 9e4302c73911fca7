package player

import (
	"cinch/engine/event"
	"cinch/ui/internal/replay"
	"cinch/ui/tui/internal/task"
	"cinch/ui/tui/internal/theme"
	"cinch/ui/tui/internal/transcript"
)

// scene is what the live interface showed at the end of a step. Its folds only go forward, so a step back starts a new one.
type scene struct {
	state      *task.State
	transcript *transcript.Transcript
	applied    int
}

func newScene(t *theme.Theme, unfolded bool) *scene {
	s := &scene{state: &task.State{}}
	if s.transcript = transcript.New(t, s.state); unfolded {
		s.transcript.ToggleFold()
	}
	return s
}

// advance takes in those of steps that it has not seen.
func (s *scene) advance(steps []*replay.Step) {
	for _, step := range steps[s.applied:] {
		for _, e := range step.Events {
			if frame, ok := e.Body.(event.Frame); ok {
				s.state.Window = frame.Window
			}
			s.state.Apply(e)
			s.transcript.Apply(e)
		}
	}
	s.applied = len(steps)
	s.transcript.Follow()
}
