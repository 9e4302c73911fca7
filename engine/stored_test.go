package engine_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model/dialect"
)

// The session was written by a release whose harness carried out plans. It waits for the approval of the first of two steps.
func TestAStoredPlanExportsWholeAndResumes(t *testing.T) {
	stored, err := os.ReadFile("testdata/stored/planned.jsonl")
	check(t, err)
	r := newRig(t, map[string]string{"a.txt": "alpha\n"})
	var events []event.Event
	for line := range bytes.Lines(stored) {
		var e event.Event
		var before, after any
		check(t, json.Unmarshal(line, &e))
		exported, err := json.Marshal(e)
		check(t, err)
		check(t, json.Unmarshal(line, &before))
		check(t, json.Unmarshal(exported, &after))
		r.equal(after, before)
		events, r.config.ID = append(events, e), e.Session
	}
	check(t, r.config.Journal.Append(t.Context(), events))

	r.config.Yes, r.config.Dialects.Setting = true, dialect.Blocks
	r.run(event.Done, answer(form.Values{"approve": true}), r.speak(shell("mv b.txt c.txt"), say("Done."))...)
	r.has(r.sent(), "2. RUN mv b.txt c.txt", "Created b.txt")
	r.equal(r.read("c.txt"), "alpha\n")
	r.everyCallHasOneResult()
}
