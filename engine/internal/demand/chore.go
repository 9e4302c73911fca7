package demand

import (
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
)

// Chore is one clause of a request, taken apart.
type Chore struct {
	Act Act
	// Words is the clause in lower case, with its quotations and file names blanked.
	Words string
	// Files are those that it names and that exist, and Objects those of them that its verb acts on as a whole.
	Files, Objects []string
	// Missing are the files that it takes for granted, and that are not there.
	Missing []string
	// Destination is where its result goes, if it says.
	Destination string
	// Literals are its quotations, without their marks.
	Literals []string
	Wants    []event.Want
	// Text is the clause as it was written.
	Text string
	clause
}

// Chores reads each clause in the light of what those before it make and remove. exists tells which paths are in the workspace now.
func Chores(request string, exists func(path string) bool) (chores []Chore) {
	made := map[string]bool{}
	there := func(path string) bool { return made[path] || exists(path) }
	for _, c := range clauses(request[:min(len(request), maxBytes)]) {
		chore := choreOf(request[c.from:c.to], c, there)
		for _, want := range chore.Wants {
			made[want.Path] = !want.Gone
		}
		if chore.Destination != "" {
			made[chore.Destination] = true
		}
		chores = append(chores, chore)
	}
	return chores
}

func choreOf(text string, c clause, exists func(string) bool) Chore {
	chore := Chore{Act: c.act, Text: text, clause: c, Words: strings.ToLower(unquoted(text))}
	if cut := exception.FindStringIndex(unquoted(text)); cut != nil && c.act != Compute {
		text = text[:cut[0]]
	}
	named := mentions(text, exists)
	for _, m := range named {
		if m.exists && !slices.Contains(chore.Files, m.path) {
			chore.Files = append(chore.Files, m.path)
		}
		chore.Words = strings.ReplaceAll(chore.Words, strings.ToLower(m.path), "_")
	}
	for _, quoted := range quotation.FindAllString(chore.Text, -1) {
		marks := []rune(quoted)
		if literal := string(marks[1 : len(marks)-1]); !slices.ContainsFunc(named, func(m mention) bool { return m.path == literal }) {
			chore.Literals = append(chore.Literals, literal)
		}
	}
	// "Remove a.txt from the index" and "move a.txt to the top of list.md" leave a.txt where it is.
	within := paths(named, func(m mention) bool { return m.exists && IsFileName(m.path) }, "in", "of", "from")
	if len(within) == 0 && (c.act != Delete || !fromElsewhere.MatchString(chore.Words)) {
		chore.Objects = paths(named, present, object)
	}
	chore.Wants, chore.Destination = wantsOf(text, c.act, named, chore.Objects), destinationOf(text, c.act, named)
	roles := []string{object, "in", "of", "from"}
	if c.act == Append {
		roles = []string{"to", "of"}
	}
	if c.act != Unknown && c.act != Create && c.act != Folder {
		chore.Missing = paths(named, func(m mention) bool { return !m.exists && m.path != chore.Destination }, roles...)
	}
	return chore
}

var (
	fromElsewhere = regexp.MustCompile(`\bfrom (?:the )?(?:git|version|index|list|stag|commit|track)`)
	intoFolder    = regexp.MustCompile(`(?i)\b(?:into|to|under) (?:the |a |new )*(?:(?:sub)?(?:folder|directory) (?:called |named )?([\w./-]*\w)|([\w./-]*\w)(?:/(?:\s|\.?$)| (?:sub)?(?:folder|directory)))`)
)

func destinationOf(text string, act Act, named []mention) string {
	found := paths(named, either, "into", "to", "as", "called", "named")
	if act == Create || act == Compute {
		found = append(found, paths(named, absent, "in", object)...)
	}
	if folder := intoFolder.FindStringSubmatch(unquoted(text)); folder != nil && len(found) <= 1 && (act == Move || act == Copy) {
		return folder[1] + folder[2] + "/"
	}
	if len(found) != 1 || act == Append || act == Edit || act == Delete {
		return ""
	}
	return found[0]
}

// Says reports whether the clause has words that match a pattern.
func (c Chore) Says(pattern string) bool {
	return regexp.MustCompile(`\b(?:` + pattern + `)\b`).MatchString(c.Words)
}
