package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/memory"
)

func (r *rig) keepNotes() *memory.Book {
	r.tools.Memory = &memory.Book{Store: r.db, Library: r.library, Workspace: r.workspace, Session: "s"}
	return r.tools.Memory
}

func TestOnlyTheRelevantOfManyNotesAreRecalledAndOnce(t *testing.T) {
	r := newRig(t, nil)
	book := r.keepNotes()
	for i := range 100 {
		fact := fmt.Sprintf("Service %d listens on port %d", i, 7000+i)
		if i == 3 {
			fact = "Invoices are filed under ledger/paid"
		}
		_, _, err := book.Keep(t.Context(), fact, memory.Workspace)
		check(t, err)
	}
	for range 2 {
		r.run(event.Done, text("Where does an invoice belong?"), say("In ledger/paid."))
	}
	r.equal(strings.Count(r.sent(), "Invoices are filed"), 1)
	r.lacks(r.sent(), "Service")
	r.run(event.Done, text("Which port has service 42?"), say("7042."))
	if recalled := last[event.Hint](r).Text; !strings.Contains(recalled, "7042") || strings.Count(recalled, "Service") > memory.Budget/30 {
		t.Error(recalled)
	}
	r.eachRequestExtendsTheLast()
}

func TestANewerNoteVisiblyReplacesTheOneThatItContradicts(t *testing.T) {
	r := newRig(t, nil)
	book := r.keepNotes()
	r.use("note", `{"text":"The staging port is 80","keep":"always"}`)
	r.has(r.use("note", `{"text":"The staging port is 90","keep":"always"}`).Summary, "replaces: The staging port is 80")
	r.equal(r.session.Standing().Ledger.Notes, []string{"The staging port is 90"})

	r.config.Yes = false
	r.run(event.Waiting, text("go"), call("note", `{"text":"The editor is Vim","keep":"always","scope":"user"}`))
	r.run(event.Done, answer(form.Values{"approve": true}), say("ok"))
	r.use("note", `{"text":"The editor is Emacs","keep":"always"}`)
	here, err := book.Standing(t.Context())
	check(t, err)
	book.Workspace = "elsewhere"
	there, err := book.Standing(t.Context())
	check(t, err)
	r.equal([][]string{here, there}, [][]string{{"The editor is Emacs", "The staging port is 90"}, {"The editor is Vim"}})
}

func TestAProjectsInstructionsAreReadUpToItsRoot(t *testing.T) {
	r := newRig(t, map[string]string{"claude.md": "\ufeffNear rule.\r\n", "../.git/HEAD": "", "../AGENTS.md": "Far rule.\n" + strings.Repeat("More of it.\n", 1000), "../CLAUDE.md": "Other rule."})
	r.run(event.Done, text("Say hi"), say("Hi."))
	system := r.lastRequest().Messages[0].Content
	r.has(system, "from ../AGENTS.md:\nFar rule.", "left out.]\n\nThe project's instructions, from claude.md:\nNear rule.")
	r.lacks(system, "Other rule")
	r.equal(len(system) < 5000, true)
	r.has(fmt.Sprint(all[event.Notice](r)), "of ../AGENTS.md fit the prompt")

	for _, rule := range []string{"New rule.", "Near rule."} {
		r.write("claude.md", rule)
		r.run(event.Done, text("Say hi"), say("Hi."))
		r.has(r.newest(), rule)
	}
	r.run(event.Done, text("Say hi"), say("Hi."))
	r.lacks(r.newest(), "rule")
	r.eachRequestExtendsTheLast()
}

func TestInstructionsFollowNoLinkOutOfTheProject(t *testing.T) {
	r := newRig(t, map[string]string{"../key.md": "secret"})
	check(t, os.Symlink(filepath.Join("..", "key.md"), r.path("AGENTS.md")))
	r.run(event.Done, text("Say hi"), say("Hi."))
	r.lacks(r.lastRequest().Messages[0].Content+r.newest(), "secret")
	r.has(fmt.Sprint(all[event.Notice](r)), "AGENTS.md is not read")
}
