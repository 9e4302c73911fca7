package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"cinch/skills"
)

// shadowKept is how many of the latest searches the log holds.
const shadowKept = 5000

func (db *DB) LogShadow(ctx context.Context, search skills.ShadowSearch) error {
	encoded, err := json.Marshal(search)
	if err != nil {
		return err
	}
	return db.write(ctx, func(tx *sql.Tx) error {
		b := newBatch(ctx, tx)
		b.exec(`INSERT INTO shadow_log (search) VALUES (?)`, string(encoded))
		b.exec(`DELETE FROM shadow_log WHERE id <= last_insert_rowid() - ?`, shadowKept)
		return b.err
	})
}

// ShadowSearches returns the log, the oldest first.
func (db *DB) ShadowSearches(ctx context.Context) ([]skills.ShadowSearch, error) {
	return list(ctx, db.sql, func(s *skills.ShadowSearch) []any { return []any{fromJSON(s)} }, `SELECT search FROM shadow_log ORDER BY id`)
}

// ClearShadow empties the log.
func (db *DB) ClearShadow(ctx context.Context) error {
	_, err := db.exec(ctx, `DELETE FROM shadow_log`)
	return err
}
