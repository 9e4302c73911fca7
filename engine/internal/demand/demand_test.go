package demand

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func exists(path string) bool {
	return slices.Contains([]string{"a.txt", "b.txt", "app.ini", "VERSION", "docs"}, path)
}

// spelled writes each part's wants: a path, after a minus if it must go, or * for any change.
func spelled(request string) string {
	var parts []string
	for _, part := range Parts(request, exists) {
		var wants []string
		for _, want := range part.Wants {
			switch {
			case want.Gone:
				wants = append(wants, "-"+want.Path)
			case want.Path == "":
				wants = append(wants, "*")
			case want.Holds != nil:
				wants = append(wants, fmt.Sprint(want.Path, want.Holds))
			default:
				wants = append(wants, want.Path)
			}
		}
		parts = append(parts, strings.Join(wants, " "))
	}
	return strings.Join(parts, " | ")
}

func TestParts(t *testing.T) {
	for request, want := range map[string]string{
		`Create x.txt containing "one" and y.txt containing "two".`:  "x.txt y.txt",
		`Please rename a.txt to c.txt, then delete b.txt`:            "-a.txt | -b.txt",
		"1. Copy a.txt to a.bak\n2. In app.ini, set the port to 90":  "a.bak | app.ini[90]",
		`Read a.txt and write its first word into w.txt.`:            "w.txt",
		`Make a folder called old and move a.txt and b.txt into it.`: "old | -a.txt -b.txt",
		`Delete a.txt but keep b.txt.`:                               "-a.txt",
		`Write "then delete b.txt" into n.txt.`:                      "n.txt",
		`Fix the bug in app.ini.`:                                    "*",
		`What does a.txt say?`:                                       "",
		`How do I delete a.txt?`:                                     "",
		`Delete a.txt if it is empty.`:                               "",
		`Don't delete a.txt.`:                                        "",
		`Write a haiku about Node.js.`:                               "",
		`Delete gone.txt.`:                                           "",
		`Remove a.txt from b.txt.`:                                   "b.txt",
		`Remove a.txt from git.`:                                     "",
		`Move a.txt's title to the top.`:                             "a.txt",
		`I need a list of colours in n.txt.`:                         "n.txt",
		`Lösche a.txt.`:                                              "",
	} {
		if got := spelled(request); got != want {
			t.Errorf("%s\nwants %q, not %q", request, want, got)
		}
	}
}

func TestClaims(t *testing.T) {
	for answer, want := range map[string][]Claim{
		"I've updated `app.ini`.":                     {{"app.ini", true}},
		"The file a.txt has been deleted.":            {{"a.txt", true}},
		"The last line of a.txt was saved in b.txt.":  {{"", true}},
		"The port has been changed.":                  {{"", false}},
		"I could not change it: a.txt was not saved.": nil,
		"Run this:\n```\n# I deleted a.txt\n```":      nil,
	} {
		if got := Claims("Change it in app.ini.", answer); !slices.Equal(got, want) {
			t.Errorf("%s\nclaims %v, not %v", answer, want, got)
		}
	}
	if got := Claims("Summarise this diff.", "a.txt was deleted."); got != nil {
		t.Errorf("a summary of someone's changes claims %v", got)
	}
}

func TestMissingLeavesOutWhatTheRequestMakes(t *testing.T) {
	if got := Chores(`Create n.txt, then append a line to n.txt and to gone.txt.`, exists)[1].Missing; !slices.Equal(got, []string{"gone.txt"}) {
		t.Errorf("got %v", got)
	}
}

func TestScope(t *testing.T) {
	for request, want := range map[string]string{
		`Delete a.txt, and nothing else.`:                     "a.txt",
		`Read a.txt and write its first word into w.txt.`:     "w.txt",
		`Move a.txt into the docs folder.`:                    "a.txt docs",
		`In gone.ini set x to 1. If it is not there, do not.`: "gone.ini",
		`Rename f to g in a.txt and update the callers.`:      "",
		`Replace x with y in a.txt and all other files.`:      "",
		`Fix the bug in app.ini.`:                             "",
		`Create n.txt. Tidy up afterwards.`:                   "",
	} {
		if got := strings.Join(Scope(request, exists), " "); got != want {
			t.Errorf("%s\nmay change %q, not %q", request, want, got)
		}
	}
}

func TestEachPartIsAPieceOfTheRequest(t *testing.T) {
	words := strings.Split(`create|delete|move|set|then|and|,|.|:|a.txt|n.txt|"|“|”|'|to|in|into|1.|İ|please|folder|called|../x.txt|`+"\n|`", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var request string
		for range random.IntN(16) {
			request += words[random.IntN(len(words))] + " "[:min(random.IntN(5), 1)]
		}
		Scope(request, exists)
		for _, part := range Parts(request, exists) {
			if !strings.Contains(request, part.Text) {
				t.Fatalf("%q is not in %q", part.Text, request)
			}
		}
	}
}
