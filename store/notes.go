package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"cinch/engine/memory"
)

// Note is a fact that was kept for later sessions.
type Note = memory.Note

// Remember keeps a note once, however often it is given.
func (db *DB) Remember(ctx context.Context, workspace, session, text string) error {
	_, err := db.PutNote(ctx, workspace, Note{Text: text, Session: session, Scope: memory.Workspace}, nil)
	return err
}

// PutNote keeps a note in the place of others, and returns its id. One that had been replaced holds again.
func (db *DB) PutNote(ctx context.Context, workspace string, note Note, replaces []int64) (id int64, err error) {
	if note.Scope == memory.User {
		workspace = ""
	}
	err = db.write(ctx, func(tx *sql.Tx) error {
		b := newBatch(ctx, tx)
		b.scan([]any{&id}, `INSERT INTO notes (workspace, text, session, created) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET
			session = iif(replaced_by IS NULL, session, excluded.session), created = iif(replaced_by IS NULL, created, excluded.created), replaced_by = NULL
			RETURNING id`, workspace, note.Text, note.Session, time.Now().UnixNano())
		b.exec(`UPDATE notes SET replaced_by = ?1 WHERE id != ?1 AND id IN (SELECT value FROM json_each(?2))`, id, array(replaces))
		return b.err
	})
	return id, err
}

// Notes lists those that hold in a workspace, the latest first.
func (db *DB) Notes(ctx context.Context, workspace string) ([]Note, error) {
	notes, err := db.AllNotes(ctx, workspace)
	return slices.DeleteFunc(notes, func(n Note) bool { return n.ReplacedBy != 0 }), err
}

// AllNotes is Notes with those that were replaced.
func (db *DB) AllNotes(ctx context.Context, workspace string) ([]Note, error) {
	return list(ctx, db.sql, func(n *Note) []any {
		return []any{&n.ID, &n.Text, &n.Session, nanos{&n.Created}, &n.Scope, &n.ReplacedBy}
	}, `
		SELECT id, text, session, created, iif(workspace = '', 'user', 'workspace'), coalesce(replaced_by, 0)
		FROM notes WHERE workspace IN (?, '') ORDER BY created DESC, id DESC`, workspace)
}

// EditNote gives a note other words.
func (db *DB) EditNote(ctx context.Context, workspace string, id int64, text string) error {
	notes, err := db.AllNotes(ctx, workspace)
	if i := slices.IndexFunc(notes, func(n Note) bool { return n.Text == text && n.ID != id }); i >= 0 {
		return fmt.Errorf("note %d has these words already", notes[i].ID)
	} else if err != nil {
		return err
	}
	return db.changeNote(ctx, `UPDATE notes SET text = ?3 WHERE workspace IN (?1, '') AND id = ?2`, workspace, id, text)
}

// Forget deletes a note, with those that it replaced.
func (db *DB) Forget(ctx context.Context, workspace string, id int64) error {
	return db.changeNote(ctx, `DELETE FROM notes WHERE workspace IN (?1, '') AND id = ?2`, workspace, id)
}

func (db *DB) changeNote(ctx context.Context, query, workspace string, id int64, more ...any) error {
	changed, err := db.exec(ctx, query, append([]any{workspace, id}, more...)...)
	if err == nil && changed == 0 {
		return fmt.Errorf("this workspace has no note %d; `cinch memory` lists them", id)
	}
	return err
}
