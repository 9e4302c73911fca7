package store

import (
	"context"
	"fmt"
	"time"
)

// Note is a fact that a session kept for later ones in its workspace.
type Note struct {
	ID      int64     `json:"id"`
	Text    string    `json:"text"`
	Session string    `json:"session"`
	Created time.Time `json:"created"`
}

// Remember keeps a note once, however often it is given.
func (db *DB) Remember(ctx context.Context, workspace, session, text string) error {
	_, err := db.exec(ctx, `INSERT OR IGNORE INTO notes (workspace, text, session, created) VALUES (?, ?, ?, ?)`, workspace, text, session, time.Now().UnixNano())
	return err
}

// Notes lists a workspace's notes, the latest first.
func (db *DB) Notes(ctx context.Context, workspace string) ([]Note, error) {
	return list(ctx, db.sql, func(n *Note) []any { return []any{&n.ID, &n.Text, &n.Session, nanos{&n.Created}} },
		`SELECT id, text, session, created FROM notes WHERE workspace = ? ORDER BY id DESC`, workspace)
}

// Forget deletes one of a workspace's notes.
func (db *DB) Forget(ctx context.Context, workspace string, id int64) error {
	deleted, err := db.exec(ctx, `DELETE FROM notes WHERE workspace = ? AND id = ?`, workspace, id)
	if err == nil && deleted == 0 {
		return fmt.Errorf("this workspace has no note %d; `cinch memory` lists them", id)
	}
	return err
}

// Trusted reports whether the user trusts a workspace's own settings.
func (db *DB) Trusted(ctx context.Context, workspace string) (trusted bool, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM trusted_workspaces WHERE path = ?)`, workspace).Scan(&trusted)
	return trusted, err
}

// SetTrusted gives or takes back that trust.
func (db *DB) SetTrusted(ctx context.Context, workspace string, trusted bool) error {
	query := `DELETE FROM trusted_workspaces WHERE path = ?`
	if trusted {
		query = `INSERT OR IGNORE INTO trusted_workspaces VALUES (?)`
	}
	_, err := db.exec(ctx, query, workspace)
	return err
}
