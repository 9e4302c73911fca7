package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/ui/internal/lines"
	"cinch/ui/tui"
)

const plainHelp = `Type a request and press Enter. End a line with \ to go on to the next. Ctrl+C interrupts a run.
/NAME request loads a skill. !command runs a command.
/continue, /undo, /unload NAME, /compact, /new, /mode ask, /mode auto, /mode read-only, /help, /quit`

func (a *app) plain() bool { return a.settings.Plain || os.Getenv("TERM") == "dumb" }

// lines is shared, since a reader takes more input than it was asked for.
func (a *app) lines() *lines.Prompter {
	if a.prompter == nil {
		a.prompter = lines.New(a.In, a.Err)
	}
	return a.prompter
}

// talk is the interface in plain lines: nothing is redrawn, and no escape code is written.
type talk struct {
	*desk
	*narrator
	agent tui.Agent
	// end is that of the last run, and started is set once the session has an event.
	end     event.End
	started bool
}

func (t *talk) Event(e event.Event) {
	t.narrator.Event(e)
	t.remember(e)
}

func (t *talk) remember(e event.Event) {
	t.started = true
	switch body := e.Body.(type) {
	case event.End:
		t.end = body
	case event.Ask:
		t.end = event.End{Form: &body.Form}
	case event.Answer, event.User:
		t.end = event.End{}
	}
}

func (a *app) converse(ctx context.Context, d *desk, opened tui.Opened, suggestion string) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	t := &talk{desk: d}
	a.tell("cinch with %s, in %s. /help lists the commands.", d.session.model.Name(), a.workspace)
	if t.show(opened); suggestion != "" {
		a.tell("Try: %s", suggestion)
	}
	for {
		input, err := t.listen(ctx)
		if err == nil && input != nil {
			err = t.work(ctx, *input)
		}
		if err == nil {
			continue
		}
		if t.started {
			a.tell("To go on: cinch --resume %s", d.session.id)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
}

func (t *talk) show(opened tui.Opened) {
	t.agent, t.narrator, t.end, t.started = opened.Agent, &narrator{Streams: t.app.Streams, spoken: true}, event.End{}, false
	for _, notice := range opened.Notices {
		t.app.tell("cinch: %s", notice)
	}
	for _, e := range opened.History {
		t.describe(e.Body)
		t.remember(e)
	}
	if t.end.Form == nil && t.end.Text != "" {
		t.app.say("%s", t.end.Text)
	}
}

// listen returns no input for a command that it has dealt with, and io.EOF when the user leaves.
func (t *talk) listen(ctx context.Context) (*engine.Input, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if t.end.Form != nil {
		answer, err := t.lines().Ask(ctx, *t.end.Form)
		return &engine.Input{Answer: &answer}, err
	}
	request, err := t.lines().Read(ctx, "> ")
	name, argument, _ := strings.Cut(request, " ")
	switch {
	case err != nil, request == "":
		return nil, err
	case name == "/quit", name == "/exit":
		return nil, io.EOF
	case slices.Contains([]string{"/copy", "/find", "/steps", "/skills", "/sessions", "/fork", "/model", "/models"}, name):
		t.app.tell("%s needs the full screen. /help lists what works here.", name)
	case name == "/help", request == "!":
		t.app.tell(plainHelp)
	case name == "/continue":
		return &engine.Input{}, nil
	case name == "/mode":
		t.setMode(strings.TrimSpace(argument))
	case name == "/new":
		opened, err := sessionList{t.desk}.Open(ctx, "")
		if err == nil {
			t.show(opened)
			t.app.tell("This is a new session.")
		}
		return nil, err
	default:
		return new(tui.InputOf(request)), nil
	}
	return nil, nil
}

func (t *talk) setMode(name string) {
	if mode, known := engine.ParseMode(name); known {
		t.session.SetMode(mode)
	}
	t.app.tell("The mode is %s. There are ask, auto and read-only.", t.session.Mode())
}

func (t *talk) work(ctx context.Context, input engine.Input) error {
	running, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	defer t.pulse.stop()
	err := t.agent.Run(running, input, t)
	if refusal, refused := errors.AsType[*engine.InputError](err); refused {
		t.app.tell("cinch: %s", refusal.Reason)
		return nil
	}
	switch {
	case err != nil, t.end.Text == "":
	case t.end.Form != nil:
		t.lines().Ring()
	case t.end.Reason == event.Done:
		t.app.say("%s", t.end.Text)
	default:
		t.app.tell("%s /continue goes on.", t.end.Text)
	}
	if err == nil {
		t.app.tellFacts(t.end)
	}
	return errors.Join(err, ctx.Err())
}
