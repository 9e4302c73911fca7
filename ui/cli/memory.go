package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cinch/engine/memory"
	"cinch/skills"
)

func (a *app) book(library *skills.Library, session string) *memory.Book {
	return &memory.Book{Store: a.db, Library: library, Workspace: a.workspace, Session: session}
}

func (a *app) memoryCommand() *cobra.Command {
	var all, forUser bool
	list := a.leaf("list", "List the notes that hold in this workspace", cobra.NoArgs, func(ctx context.Context, _ []string) error { return a.listNotes(ctx, all) })
	add := a.leaf("add TEXT", "Keep a note", cobra.MinimumNArgs(1), func(ctx context.Context, words []string) error {
		return a.addNote(ctx, strings.Join(words, " "), forUser)
	})
	add.Flags().BoolVar(&forUser, "user", false, "keep it for all your workspaces")
	command := group("memory", "List, edit and forget the notes that are kept for later sessions", list, add,
		a.leaf("edit ID TEXT", "Give a note other words", cobra.MinimumNArgs(2), a.editNote),
		a.leaf("forget ID...", "Delete notes, with those that they replaced", cobra.MinimumNArgs(1), a.forgetNotes),
	)
	list.Flags().BoolVar(&all, "all", false, "also list those that newer ones replaced")
	command.Flags().AddFlagSet(list.Flags())
	return command
}

func (a *app) listNotes(ctx context.Context, all bool) error {
	read := a.db.Notes
	if all {
		read = a.db.AllNotes
	}
	notes, err := read(ctx, a.workspace)
	if err != nil {
		return err
	}
	return a.sayNotes(notes)
}

func (a *app) sayNotes(notes []memory.Note) error {
	if a.settings.JSON {
		return a.sayJSON(orEmpty(notes))
	}
	rows := [][]string{{"ID", "KEPT", "SESSION", "FOR", "NOTE"}}
	for _, note := range notes {
		if note.ReplacedBy != 0 {
			note.Text = fmt.Sprintf("[replaced by %d] %s", note.ReplacedBy, note.Text)
		}
		rows = append(rows, []string{fmt.Sprint(note.ID), note.Created.Local().Format(time.DateOnly), cmp.Or(note.Session, "-"), string(note.Scope), note.Text})
	}
	return a.sayTable(rows)
}

func (a *app) addNote(ctx context.Context, text string, forUser bool) error {
	library, scope := a.newLibrary(), memory.Workspace
	if forUser {
		scope = memory.User
	}
	// What set-up says of the embedder is about skill search.
	a.holdNotices = true
	if err := a.serveEmbedder(ctx, library, false); err != nil {
		return err
	}
	kept, replaced, err := a.book(library, "").Keep(ctx, text, scope)
	if err != nil {
		return err
	}
	for _, old := range replaced {
		a.tell("It replaces note %d: %s", old.ID, old.Text)
	}
	return a.sayNotes([]memory.Note{kept})
}

func noteID(written string) (int64, error) {
	id, err := strconv.ParseInt(written, 10, 64)
	if err != nil {
		return 0, usagef("%q is not a note's number", written)
	}
	return id, nil
}

func (a *app) editNote(ctx context.Context, args []string) error {
	id, err := noteID(args[0])
	if err != nil {
		return err
	}
	text, err := memory.Tidy(strings.Join(args[1:], " "))
	if err != nil {
		return err
	}
	return a.db.EditNote(ctx, a.workspace, id, text)
}

func (a *app) forgetNotes(ctx context.Context, ids []string) error {
	for _, written := range ids {
		id, err := noteID(written)
		if err != nil {
			return err
		}
		if err := a.db.Forget(ctx, a.workspace, id); err != nil {
			return err
		}
	}
	return nil
}
