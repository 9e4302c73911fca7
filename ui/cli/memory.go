package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// recalledBytes bounds what kept notes add to every request.
const recalledBytes = 600

// recall returns the workspace's latest notes that fit the prompt.
func (a *app) recall(ctx context.Context) ([]string, error) {
	notes, err := a.db.Notes(ctx, a.workspace)
	var recalled []string
	size := 0
	for _, note := range notes {
		if size += len(note.Text); size > recalledBytes && len(recalled) > 0 {
			a.notice(fmt.Sprintf("Only the latest %d of this workspace's %d notes fit the prompt; see `cinch memory`.", len(recalled), len(notes)))
			break
		}
		recalled = append(recalled, strings.Join(strings.Fields(note.Text), " "))
	}
	return recalled, err
}

func (a *app) memoryCommand() *cobra.Command {
	return group("memory", "List and forget the notes that sessions kept in this workspace",
		a.leaf("list", "List the notes", cobra.NoArgs, a.listNotes),
		a.leaf("forget ID...", "Delete notes", cobra.MinimumNArgs(1), a.forgetNotes),
	)
}

func (a *app) listNotes(ctx context.Context, _ []string) error {
	notes, err := a.db.Notes(ctx, a.workspace)
	if err != nil {
		return err
	}
	if a.settings.JSON {
		return a.sayJSON(orEmpty(notes))
	}
	rows := [][]string{{"ID", "KEPT", "SESSION", "NOTE"}}
	for _, note := range notes {
		rows = append(rows, []string{fmt.Sprint(note.ID), note.Created.Local().Format(time.DateOnly), note.Session, note.Text})
	}
	return a.sayTable(rows)
}

func (a *app) forgetNotes(ctx context.Context, ids []string) error {
	for _, written := range ids {
		id, err := strconv.ParseInt(written, 10, 64)
		if err != nil {
			return usagef("%q is not a note's number", written)
		}
		if err := a.db.Forget(ctx, a.workspace, id); err != nil {
			return err
		}
	}
	return nil
}
