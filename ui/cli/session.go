package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/dialect"
	"cinch/engine/setup"
	"cinch/engine/tool/builtin"
	"cinch/skills"
	"cinch/store"
)

// sessionChoice is --continue and --resume. With neither, the session is new.
type sessionChoice struct {
	latest bool
	id     string
	// folder is a new session's workspace, if that is not the current folder.
	folder string
}

func (c *sessionChoice) bind(command *cobra.Command) {
	command.Flags().BoolVarP(&c.latest, "continue", "c", false, "go on with the latest session of this folder")
	command.Flags().StringVarP(&c.id, "resume", "r", "", "go on with the session that has this `ID`")
	command.MarkFlagsMutuallyExclusive("continue", "resume")
}

func (c sessionChoice) resumes() bool { return c.latest || c.id != "" }

// session is an engine session with all that it is wired to.
type session struct {
	*engine.Session
	id      string
	history []event.Event
	library *skills.Library
	model   model.Model
	served  served
	closers []func() error
}

// openSession claims a session and wires it up, all but its model.
func (a *app) openSession(ctx context.Context, which sessionChoice) (*session, error) {
	id, workspace, err := a.chooseSession(ctx, which)
	if err != nil {
		return nil, err
	}
	s := &session{id: id}
	a.onClose(s.close)
	if err := a.claim(s); err != nil {
		return nil, err
	}
	if err := a.enter(ctx, workspace); err != nil {
		return nil, err
	}
	if _, err := a.hub(); err != nil {
		return nil, err
	}
	if s.library, err = a.library(ctx); err != nil {
		return nil, err
	}
	return s, a.wire(ctx, s)
}

// openBeside opens another session of the workspace, with the library, model and mode of the first. That stays open.
func (a *app) openBeside(ctx context.Context, first *session, id string) (*session, error) {
	s := &session{id: id, library: first.library, model: first.model}
	a.onClose(s.close)
	err := a.claim(s)
	if err == nil {
		err = a.wire(ctx, s)
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	s.Use(s.model)
	s.SetMode(first.Mode())
	return s, nil
}

func (a *app) claim(s *session) error {
	release, err := a.db.Claim(s.id)
	if err == nil {
		s.closers = append(s.closers, release)
	}
	return err
}

// close ends its background jobs, and lets another cinch have it.
func (s *session) close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.closers, s.history = nil, nil
	return err
}

// wire gives a session its tools, which close with it.
func (a *app) wire(ctx context.Context, s *session) error {
	shared := len(a.closers)
	defer func() { s.closers, a.closers = append(s.closers, a.closers[shared:]...), a.closers[:shared] }()
	tools, err := a.tools(s.library, s.id)
	if err != nil {
		return err
	}
	tools.Memory = a.book(s.library, s.id)
	notes, err := tools.Memory.Standing(ctx)
	if err != nil {
		return err
	}
	if tools.Harnesses, err = a.harnesses(); err != nil {
		return err
	}
	config := a.engineConfig(s.id, tools, s.library)
	config.Journal, config.Notes, config.Yes = a.db.Journal(a.workspace), notes, a.settings.Yes
	config.Check, config.Dialects = strings.TrimSpace(a.settings.Check), a.dialects()
	if a.servers != nil {
		config.Remote = a.servers
	}
	// Nearly all that a long journal allocates stays, so collecting as the heap grows finds little.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	s.Session, s.history, err = engine.Open(ctx, config)
	return err
}

// engineConfig is what a real session and a scratch one have in common.
func (a *app) engineConfig(id string, tools builtin.Config, library *skills.Library) engine.Config {
	s := a.settings
	return engine.Config{
		ID: id, Tools: tools, Skills: library, Dialects: dialect.Chooser{Setting: s.Dialect},
		MaxSteps: s.MaxSteps, MaxReply: s.MaxReply, Think: s.Think, Without: s.Without, Silence: s.SilenceLimit,
	}
}

// dialects remembers what it learns of a model, which a scratch session must not.
func (a *app) dialects() dialect.Chooser {
	return dialect.Chooser{Setting: a.settings.Dialect, Folder: filepath.Join(a.places.cache, "dialects")}
}

// chooseSession keeps a resumed session in its own workspace, which its paths and approvals refer to.
func (a *app) chooseSession(ctx context.Context, which sessionChoice) (id, workspace string, err error) {
	if err := a.openDatabase(ctx); err != nil {
		return "", "", err
	}
	here, err := currentFolder()
	if err != nil || !which.resumes() {
		return store.NewSessionID(), cmp.Or(which.folder, here), err
	}
	if which.latest {
		sessions, err := a.db.Sessions(ctx, here)
		if err != nil {
			return "", "", err
		}
		if len(sessions) == 0 {
			return "", "", fmt.Errorf("there is no session to continue in %s; start one without --continue", here)
		}
		return sessions[0].ID, here, nil
	}
	found, err := a.db.Session(ctx, which.id)
	if err != nil {
		return "", "", err
	}
	if _, err := os.Stat(found.Workspace); err != nil {
		return "", "", fmt.Errorf("session %s cannot go on without its workspace: %w", found.ID, err)
	}
	if found.Workspace != here {
		a.notice("This session works in " + found.Workspace + ".")
	}
	return found.ID, found.Workspace, nil
}

// connect gives a session its model: the one that it had, unless a flag or the environment names another.
func (a *app) connect(ctx context.Context, s *session) error {
	a.adopt(s.Frame())
	var err error
	if s.served, err = a.serve(ctx, setup.Options{Model: a.settings.Model}, s.library); err != nil {
		return err
	}
	if s.model, err = a.openChat(ctx, s.served); err != nil {
		return err
	}
	s.Use(s.model)
	return nil
}

func (a *app) adopt(frame event.Frame) {
	if frame.Model != "" && !slices.Contains(a.overridden, "model") {
		a.settings.Model = frame.Model
	}
	if frame.Model != "" && !slices.Contains(a.overridden, "context") {
		a.settings.Context = frame.Window
	}
}
