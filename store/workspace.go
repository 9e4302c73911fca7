package store

import "context"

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
