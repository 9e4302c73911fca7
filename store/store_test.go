package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cinch/engine/event"
	"cinch/skills"
)

func open(t *testing.T, path string) *DB {
	t.Helper()
	db, err := Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, why string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), why) {
		t.Errorf("got %v, want an error with %q", err, why)
	}
}

func notice(session string, seq int) event.Event {
	return event.Event{Session: session, Seq: seq, Body: event.Notice{Text: "'); DROP TABLE events; --"}}
}

func TestSeveralOpenersShareANewDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name", "cinch.db")
	var openers sync.WaitGroup
	for i := range 4 {
		openers.Go(func() {
			db, err := Open(t.Context(), path)
			for seq := 1; err == nil && seq <= 20; seq++ {
				err = db.Journal("w").Append(t.Context(), []event.Event{notice(fmt.Sprint("s", i), seq)})
			}
			if err != nil || db.Close() != nil {
				t.Error(err)
			}
		})
	}
	openers.Wait()
	events, err := open(t, path).Journal("w").Events(t.Context(), "s3")
	if err != nil || len(events) != 20 || events[19].Body != notice("", 0).Body {
		t.Errorf("got %v, %v", events, err)
	}
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		t.Errorf("the database is not at its path: %v", err)
	}
}

func TestAnAppendIsAllOrNothing(t *testing.T) {
	journal := open(t, filepath.Join(t.TempDir(), "db")).Journal("w")
	refused(t, journal.Append(t.Context(), []event.Event{notice("s", 1), notice("s", 1)}), "UNIQUE")
	if events, err := journal.Events(t.Context(), "s"); len(events) > 0 || err != nil {
		t.Errorf("got %v, %v", events, err)
	}
}

func TestASessionHasOneOwner(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "db"))
	release, err := db.Claim("s")
	check(t, err)
	refused(t, db.RemoveSession(t.Context(), "s"), "open in another cinch")
	check(t, release())
	check(t, db.RemoveSession(t.Context(), "s"))
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	_, err := open(t, path).exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (99, 1)`)
	check(t, err)
	_, err = Open(t.Context(), path)
	refused(t, err, "a newer cinch wrote it")
}

func TestARowAndItsIndexChangeTogether(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "db"))
	source, err := db.PutSource(t.Context(), skills.Source{})
	check(t, err)
	entry := func(source int64, word string, term uint32) skills.Entry {
		e := skills.Entry{Skill: skills.Skill{Source: source, Key: word, Status: skills.Active}}
		e.Index.Keywords.Body, e.Index.Terms.Body = word, []uint32{term, term}
		return e
	}
	state := func(want string) {
		t.Helper()
		gate := skills.Gate{Scope: []int64{source}}
		names, _ := db.Names(t.Context(), gate)
		matching, _ := db.Matching(t.Context(), gate, nil, []skills.Clue{{Stem: "old", Weight: 1}}, 5)
		stats, err := db.Statistics(t.Context(), []uint32{1, 2})
		if got := fmt.Sprint(names, matching, stats, err); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	check(t, db.Put(t.Context(), []skills.Entry{entry(source, "old", 1)}))
	refused(t, db.Put(t.Context(), []skills.Entry{entry(source, "new", 2), entry(source+1, "orphan", 3)}), "FOREIGN KEY")
	state("[old] [1] {1 [0 2] map[1:[0 1]]} <nil>")
	check(t, db.Put(t.Context(), []skills.Entry{entry(source, "new", 2)}))
	state("[new] [] {1 [0 2] map[1:[0 0] 2:[0 1]]} <nil>")
	check(t, db.Deprecate(t.Context(), source, []string{""}))
	state("[] [] {0 [0 0] map[1:[0 0] 2:[0 0]]} <nil>")
}
