package engine

import (
	"context"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/internal/plan"
	"cinch/engine/prompt"
)

// shortfall lists what the task has left undone.
func (s *Session) shortfall() []string {
	left := s.state.task.course.undone()
	if lacks := s.lacks(); len(left) == 0 && len(lacks) > 0 && len(s.state.task.agenda.touches) == 0 {
		return []string{prompt.Lacking(lacks)}
	}
	// It may say that the file "now" is so, which is no claim that the review knows.
	if task := &s.state.task; len(left) == 0 && len(task.course.taken) == 0 && len(task.agenda.touches) == 0 &&
		(demand.AmendsFile(task.request) || task.course.vetoed && !inquires.MatchString(task.request) && !demand.OnlyAsks(task.request)) {
		return []string{"the change that was asked for"}
	}
	return left
}

// hearAnswer lets no answer claim a change that was not made, or keep quiet about a step that failed.
func (s *Session) hearAnswer(ctx context.Context) error {
	answer, err := s.consultModel(ctx, s.listen)
	reply := s.replyOf(answer)
	if err != nil {
		return s.keepPartial(ctx, reply, err)
	}
	if answer.Cut {
		return s.correctCut(ctx, reply, prompt.OutputCap(s.state.frame.Window))
	}
	_, isPlan := plan.Parse(reply.Text)
	unusable := isPlan || answer.fault != nil || strings.TrimSpace(reply.Text) == ""
	_, untrue := s.untrueClaim(reply.Text)
	left := s.shortfall()
	rest, modest := demand.Modest(reply.Text)
	switch reviews := s.aids(aidReview); {
	case unusable, reviews && (untrue || s.state.conversation.Borrows(reply.Text) || len(left) > 0 && !demand.Admits(reply.Text) && (len(demand.Claims(s.state.task.request, reply.Text)) > 0 || demand.Asked(s.state.task.request) == "")):
		reply.Text = s.account(left)
	// Told what was not done, a small model still reports the whole request as done.
	case reviews && len(left) > 0 && !modest:
		if reply.Text = s.account(left); demand.Asked(s.state.task.request) != "" {
			reply.Text = strings.TrimSpace(rest + "\n\n" + reply.Text)
		}
	case reviews && len(left) > 0:
		reply.Text = strings.TrimSpace(reply.Text) + "\n\n" + notDone(left)
	}
	return s.commit(ctx, reply)
}

// account is an answer made from the journal alone.
func (s *Session) account(left []string) string {
	var facts []string
	paths := map[string][]string{}
	for _, t := range s.state.task.agenda.touches {
		verb := "Changed"
		if t.gone {
			verb = "Removed"
		} else if t.created {
			verb = "Created"
		}
		if t.path != "" && !slices.Contains(paths[verb], t.path) {
			paths[verb] = append(paths[verb], t.path)
		}
	}
	for _, verb := range []string{"Created", "Changed", "Removed"} {
		if len(paths[verb]) > 0 {
			facts = append(facts, verb+" "+strings.Join(paths[verb], ", ")+".")
		}
	}
	for _, t := range s.state.task.course.taken {
		if len(paths) == 0 && t.Verb == event.RunStep && t.failure == "" {
			facts = append(facts, "Ran `"+t.Text+"`.")
		}
		if t.Verb == event.NoteStep && t.failure == "" {
			facts = append(facts, "Noted for later sessions.")
		}
	}
	if len(facts) == 0 {
		facts = []string{"No file has changed."}
	}
	if len(left) > 0 {
		facts = append(facts, notDone(left))
	}
	return strings.Join(facts, " ")
}

func notDone(left []string) string { return "Not done: " + strings.Join(left, "; ") + "." }
