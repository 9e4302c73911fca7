-- +goose Up
CREATE TABLE sessions (
    id        TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    title     TEXT NOT NULL DEFAULT '',
    -- The reason of the last end event, or empty while a run has none.
    reason    TEXT NOT NULL DEFAULT '',
    created   INTEGER NOT NULL, -- Unix nanoseconds
    updated   INTEGER NOT NULL
) STRICT;

CREATE TABLE events (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    seq     INTEGER NOT NULL,
    event   TEXT NOT NULL, -- as `run --json` prints it
    PRIMARY KEY (session, seq)
) STRICT;

-- The snapshots that a session loaded, which must outlive their skills' edits.
CREATE TABLE session_snapshots (
    session  TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    snapshot TEXT NOT NULL,
    PRIMARY KEY (session, snapshot)
) STRICT, WITHOUT ROWID;

CREATE TABLE notes (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    text      TEXT NOT NULL,
    session   TEXT NOT NULL,
    created   INTEGER NOT NULL,
    UNIQUE (workspace, text)
) STRICT;

CREATE TABLE trusted_workspaces (path TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE sources (
    id         INTEGER PRIMARY KEY,
    kind       TEXT NOT NULL,
    location   TEXT NOT NULL,
    name       TEXT NOT NULL,
    ref        TEXT NOT NULL,
    cursor     TEXT NOT NULL,
    prefix     TEXT NOT NULL,
    skip_taken INTEGER NOT NULL,
    removed    INTEGER NOT NULL,
    UNIQUE (kind, location)
) STRICT;

-- Kept narrow, since the gate reads it for every search.
CREATE TABLE skills (
    id             INTEGER PRIMARY KEY,
    source         INTEGER NOT NULL REFERENCES sources,
    path           TEXT NOT NULL,
    key            TEXT NOT NULL,
    status         TEXT NOT NULL,
    state          TEXT NOT NULL,
    archived       INTEGER NOT NULL DEFAULT 0,
    user_only      INTEGER NOT NULL,
    name           TEXT NOT NULL,
    stamp          TEXT NOT NULL,
    hash           TEXT NOT NULL,
    version        TEXT NOT NULL,
    synced_hash    TEXT NOT NULL,
    synced_version TEXT NOT NULL,
    folder         TEXT NOT NULL,
    passage        TEXT NOT NULL, -- the hash of skill_texts.passage
    UNIQUE (source, path)
) STRICT;
CREATE INDEX skills_by_key ON skills (key, status, source);
CREATE INDEX skills_by_folder ON skills (folder);
CREATE INDEX skills_by_passage ON skills (passage);
CREATE INDEX skills_pinned ON skills (source) WHERE state = 'pinned';
CREATE INDEX skills_off ON skills (source) WHERE state = 'disabled' OR archived;

CREATE TABLE skill_texts (
    skill       INTEGER PRIMARY KEY REFERENCES skills,
    domain      TEXT NOT NULL,
    brief       TEXT NOT NULL,
    own_brief   TEXT NOT NULL DEFAULT '',
    description TEXT NOT NULL,
    warnings    TEXT NOT NULL, -- JSON
    passage     TEXT NOT NULL -- what is embedded
) STRICT;

CREATE TABLE blobs (hash TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT;

CREATE TABLE snapshot_files (
    snapshot   TEXT NOT NULL,
    path       TEXT NOT NULL,
    executable INTEGER NOT NULL,
    blob       TEXT NOT NULL,
    PRIMARY KEY (snapshot, path)
) STRICT, WITHOUT ROWID;

-- One row. generation rises with every change to a skill or source; the rest are the keyword index's totals.
CREATE TABLE catalog (generation INTEGER NOT NULL, indexed INTEGER NOT NULL, head_length INTEGER NOT NULL, body_length INTEGER NOT NULL) STRICT;
INSERT INTO catalog VALUES (0, 0, 0, 0);

-- The keyword index. Text is tokenised and stemmed before it gets here. A row's id is its skill's.
CREATE VIRTUAL TABLE head_index USING fts5 (name, about, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#'");
CREATE VIRTUAL TABLE body_index USING fts5 (body, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#'");

-- Each skill's terms in order, as little-endian 32-bit hashes, for scoring the candidates.
CREATE TABLE skill_terms (skill INTEGER PRIMARY KEY REFERENCES skills, name BLOB, about BLOB, body BLOB) STRICT;

-- In how many heads and bodies each term is. FTS5 could tell, but only by reading all of a term's postings.
CREATE TABLE term_counts (term INTEGER PRIMARY KEY, heads INTEGER NOT NULL, bodies INTEGER NOT NULL) STRICT;

-- Each embedder has a sqlite-vec table vectors_ID, made at its first vector, whose rowids are those of embedded.
CREATE TABLE embedders (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE) STRICT;

CREATE TABLE embedded (
    id       INTEGER PRIMARY KEY,
    embedder INTEGER NOT NULL REFERENCES embedders,
    passage  TEXT NOT NULL, -- the hash of the text
    UNIQUE (embedder, passage)
) STRICT;

CREATE TABLE shadow_log (id INTEGER PRIMARY KEY, search TEXT NOT NULL) STRICT;
