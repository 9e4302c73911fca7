package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cinch/engine/event"
	"cinch/store"
)

func (a *app) sessionsCommand() *cobra.Command {
	return group("sessions", "List, search, show, export and remove sessions",
		a.leaf("list", "List sessions, the latest first", cobra.NoArgs, a.listSessions),
		a.leaf("show ID", "Print a session as a transcript", cobra.ExactArgs(1), a.showSession),
		a.leaf("search WORD...", "Find the sessions that have all of these words", cobra.MinimumNArgs(1), a.searchSessions),
		a.exportCommand(),
		a.caseCommand(),
		a.leaf("rm ID...", "Delete sessions", cobra.MinimumNArgs(1), a.removeSessions),
	)
}

func (a *app) listSessions(ctx context.Context, _ []string) error {
	sessions, err := a.db.Sessions(ctx, "")
	switch {
	case err != nil:
		return err
	case a.settings.JSON:
		return a.sayJSON(orEmpty(sessions))
	case len(sessions) == 0:
		a.tell("There are no sessions yet. Start one with `cinch`.")
		return nil
	}
	rows := [][]string{{"ID", "UPDATED", "ENDED", "WORKSPACE", "REQUEST"}}
	for _, s := range sessions {
		rows = append(rows, []string{s.ID, s.Updated.Local().Format(time.DateTime), cmp.Or(s.Reason, "-"), s.Workspace, s.Title})
	}
	return a.sayTable(rows)
}

func (a *app) searchSessions(ctx context.Context, words []string) error {
	found, err := a.db.SearchSessions(ctx, strings.Join(words, " "))
	switch {
	case err != nil:
		return err
	case a.settings.JSON:
		return a.sayJSON(orEmpty(found))
	case len(found) == 0:
		a.tell("No session has all of these words.")
		return nil
	}
	rows := [][]string{{"ID", "UPDATED", "WORKSPACE", "MATCH"}}
	for _, s := range found {
		rows = append(rows, []string{s.ID, s.Updated.Local().Format(time.DateTime), s.Workspace, s.Match})
	}
	return a.sayTable(rows)
}

func (a *app) readSession(ctx context.Context, id string) (store.Session, []event.Event, error) {
	found, err := a.db.Session(ctx, id)
	if err != nil {
		return found, nil, err
	}
	events, err := a.db.Journal(found.Workspace).Events(ctx, found.ID)
	return found, events, err
}

func (a *app) showSession(ctx context.Context, args []string) error {
	found, events, err := a.readSession(ctx, args[0])
	if err != nil {
		return err
	}
	if a.settings.JSON {
		return writeJSONLines(a.Out, events)
	}
	a.say("Session %s in %s", found.ID, found.Workspace)
	var narrator narrator
	for _, e := range events {
		line := narrator.describe(e.Body)
		switch body := e.Body.(type) {
		case event.User:
			line = "\n> " + strings.ReplaceAll(strings.TrimSpace(body.Text+"\n"+body.Attachment), "\n", "\n> ")
		case event.Reply:
			line = replyText(body)
		case event.Ask:
			line = "? " + describeForm(body.Form)
		case event.End:
			if body.Reason != event.Done && body.Reason != event.Waiting {
				line = "[" + string(body.Reason) + "] " + body.Text
			}
		}
		if line != "" {
			a.say("%s", line)
		}
	}
	return nil
}

func (a *app) removeSessions(ctx context.Context, ids []string) error {
	for _, id := range ids {
		found, err := a.db.Session(ctx, id)
		if err != nil {
			return err
		}
		if err := a.db.RemoveSession(ctx, found.ID); err != nil {
			return err
		}
		a.tell("Removed session %s.", found.ID)
	}
	return a.newLibrary().Collect(ctx)
}
