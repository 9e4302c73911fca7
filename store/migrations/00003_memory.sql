-- +goose Up
-- A note whose workspace is '' holds in all of them.
ALTER TABLE notes ADD COLUMN replaced_by INTEGER REFERENCES notes ON DELETE CASCADE;

-- A cache for what is searched beside skills: notes, and the tools of MCP servers.
CREATE TABLE text_vectors (
    embedder TEXT NOT NULL,
    hash     TEXT NOT NULL,
    vector   BLOB NOT NULL, -- little-endian float32
    UNIQUE (embedder, hash)
) STRICT;
