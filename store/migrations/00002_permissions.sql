-- +goose Up
-- The snapshots of skills whose tools the user approved.
CREATE TABLE approved_tools (snapshot TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE grants (
    workspace TEXT NOT NULL,
    kind      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    PRIMARY KEY (workspace, kind, subject)
) STRICT, WITHOUT ROWID;

-- What files held before the file tools changed them, for /undo.
CREATE TABLE checkpoints (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    hash    TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (session, hash)
) STRICT;

CREATE INDEX snapshot_manifests ON snapshot_files (snapshot) WHERE lower(path) IN ('harness.yaml', 'harness.yml');
