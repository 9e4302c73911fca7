package cli

import (
	"context"
	"errors"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/tool"
	"cinch/skills/trigger"
	"cinch/store"
)

// selectSkill starts a real session on a request, and stops it as soon as its selection step has an outcome.
// The model never gets to work on the request, and nothing is approved. skill is the one under test, if there is one.
func (t *trial) selectSkill(ctx context.Context, query, skill string) (trigger.Selection, error) {
	session, _, err := engine.Open(ctx, engine.Config{
		ID: store.NewSessionID(), Journal: t.db.Journal(t.tools.Workspace), Tools: t.tools, Skills: t.library, MaxSteps: 1,
		Dialects: t.dialects,
	})
	if err != nil {
		return trigger.Selection{}, err
	}
	session.Use(t.model)
	running, stop := context.WithCancel(ctx)
	defer stop()
	watcher := &selectionWatcher{skill: skill, stop: stop}
	end, err := session.Run(running, engine.Input{Text: query}, watcher)
	if refused, ok := errors.AsType[*engine.InputError](err); ok {
		return trigger.Selection{Trouble: refused.Reason}, nil
	}
	if err == nil && end.Reason == event.Failed {
		err = errors.New(end.Text)
	}
	return watcher.selection, errors.Join(err, ctx.Err())
}

// selectionWatcher lets the skill under test be loaded, which a bad harness.yaml would refuse. Of any other, the choice is enough.
type selectionWatcher struct {
	skill     string
	stop      func()
	selection trigger.Selection
	// loading is the call that loads the skill under test.
	loading string
}

func (w *selectionWatcher) Live(event.Live) {}

func (w *selectionWatcher) Event(e event.Event) {
	switch body := e.Body.(type) {
	case event.Choice:
		if body.How == event.InvalidPick {
			w.selection.Trouble = "the model's pick was not one of the names offered"
		}
		if w.selection.Skill == "" || body.Skill == w.skill {
			w.selection.Skill = body.Skill
		}
		if w.skill == "" || w.selection.Skill != w.skill {
			w.stop()
		}
	case event.Call:
		if body.Tool == "skill_search" && body.Subject() == w.skill {
			w.loading = body.ID
		}
	case event.Result:
		if body.Call != w.loading {
			return
		}
		if w.stop(); !body.Success && body.ErrorCode != tool.Interrupted {
			w.selection = trigger.Selection{Trouble: "it was chosen, and refused: " + body.ErrorMessage}
		}
	}
}
