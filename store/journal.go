package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"sync"

	"cinch/engine/event"
)

// Journal is an event.Journal whose new sessions belong to one workspace.
type Journal struct {
	db        *DB
	workspace string
}

// Journal returns the journal. A session is created by its first event.
func (db *DB) Journal(workspace string) Journal { return Journal{db, workspace} }

func (j Journal) Append(ctx context.Context, events []event.Event) error {
	connection, err := j.db.sql.Conn(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	// Any commit survives cinch's death. The start of a write must also survive a
	// power cut, or the write could be run twice; only that is worth an fsync.
	if slices.ContainsFunc(events, startsWrite) {
		if _, err := connection.ExecContext(ctx, `PRAGMA synchronous = FULL`); err != nil {
			return err
		}
		defer func() { _, _ = connection.ExecContext(ctx, `PRAGMA synchronous = NORMAL`) }()
	}
	return j.db.writeOn(ctx, connection, func(tx *sql.Tx) error {
		for _, e := range events {
			if err := j.insert(ctx, tx, e); err != nil {
				return err
			}
		}
		return nil
	})
}

func startsWrite(e event.Event) bool {
	start, ok := e.Body.(event.Start)
	return ok && start.Writes
}

func (j Journal) insert(ctx context.Context, tx *sql.Tx, e event.Event) error {
	encoded, err := json.Marshal(e)
	if err != nil {
		return err
	}
	request, _ := e.Body.(event.User)
	end, _ := e.Body.(event.End)
	if _, err := tx.ExecContext(ctx, `
		INSERT INTO sessions (id, workspace, title, reason, created, updated) VALUES (?1, ?2, substr(?3, 1, 200), ?4, ?5, ?5)
		ON CONFLICT DO UPDATE SET title = iif(title = '', excluded.title, title), reason = ?4, updated = ?5`,
		e.Session, j.workspace, request.Text, string(end.Reason), e.Time.UnixNano()); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO events VALUES (?, ?, ?)`, e.Session, e.Seq, string(encoded)); err != nil {
		return err
	}
	result, _ := e.Body.(event.Result)
	for _, skill := range result.Loaded {
		if _, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO session_snapshots VALUES (?, ?)`, e.Session, skill.Hash); err != nil {
			return err
		}
	}
	return nil
}

func (j Journal) Events(ctx context.Context, session string) ([]event.Event, error) {
	encoded, err := list(ctx, j.db.sql, only[[]byte], `SELECT event FROM events WHERE session = ? ORDER BY seq`, session)
	if err != nil {
		return nil, err
	}
	events := make([]event.Event, len(encoded))
	// Decoding is most of the time that a long session takes to open.
	const batch = 500
	failures := make([]error, len(events)/batch+1)
	var decoding sync.WaitGroup
	for b := range failures {
		decoding.Go(func() {
			for i := b * batch; i < min((b+1)*batch, len(events)) && failures[b] == nil; i++ {
				failures[b] = events[i].UnmarshalJSON(encoded[i])
			}
		})
	}
	decoding.Wait()
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	return events, nil
}
