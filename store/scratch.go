package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
)

// What a scratch database starts with, as GLOB patterns of table names. They take in the tables behind the virtual ones.
var (
	vectorTables = []string{"embedders", "embedded", "vectors_*"}
	searchTables = append([]string{"sources", "skills", "skill_texts", "skill_terms", "term_counts", "catalog", "head_index_*", "body_index_*"}, vectorTables...)
	skillTables  = append([]string{"blobs", "snapshot_files"}, searchTables...)
)

// CopySearch makes a database at path that searches as db does. It has no session and none of the skills' files,
// so its cost follows the number of skills alone. db is only read.
func (db *DB) CopySearch(ctx context.Context, path string) (*DB, error) {
	return db.scratch(ctx, path, searchTables)
}

// CopySkills is CopySearch with the skills' files, so that any of them can be loaded.
func (db *DB) CopySkills(ctx context.Context, path string) (*DB, error) {
	return db.scratch(ctx, path, skillTables)
}

// CopyVectors makes a database at path that is empty but for db's vectors, which spare embedding the same text again.
func (db *DB) CopyVectors(ctx context.Context, path string) (*DB, error) {
	return db.scratch(ctx, path, vectorTables)
}

func (db *DB) scratch(ctx context.Context, path string, tables []string) (*DB, error) {
	target, err := Open(ctx, path)
	if err != nil {
		return nil, err
	}
	// Virtual tables cache what is behind them, so the connection that copies is not used again.
	if err := errors.Join(target.fill(ctx, db.path, tables), target.Close()); err != nil {
		return nil, fmt.Errorf("copy the skill index of %s: %w", db.path, err)
	}
	return Open(ctx, path)
}

func (db *DB) fill(ctx context.Context, from string, tables []string) error {
	db.sql.SetMaxOpenConns(1)
	// With no journal and no foreign keys to check, SQLite copies whole records.
	if _, err := db.sql.ExecContext(ctx, `PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF`); err != nil {
		return err
	}
	if _, err := db.sql.ExecContext(ctx, `ATTACH ? AS origin`, address(from, url.Values{"mode": {"ro"}})); err != nil {
		return err
	}
	// One transaction sees one state of the origin, whoever writes to it meanwhile.
	err := db.write(ctx, func(tx *sql.Tx) error {
		const virtual = `sql LIKE 'CREATE VIRTUAL%'`
		statements, err := list(ctx, tx, only[string], `
			SELECT iif(`+virtual+`, sql, printf('DELETE FROM main."%w"; INSERT INTO main."%w" SELECT * FROM origin."%w"', name, name, name))
			FROM origin.sqlite_schema WHERE type = 'table' AND EXISTS (SELECT 1 FROM json_each(?) WHERE name GLOB value)
			ORDER BY `+virtual+` DESC`, array(tables))
		for _, statement := range statements {
			if _, err := tx.ExecContext(ctx, statement); err != nil {
				return err
			}
		}
		return err
	})
	if err == nil {
		_, err = db.sql.ExecContext(ctx, `DETACH origin; PRAGMA journal_mode = WAL`)
	}
	return err
}
