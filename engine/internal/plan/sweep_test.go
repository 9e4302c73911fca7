package plan

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func sceneOf(asked string, files map[string]string) Scene {
	return Scene{Asked: asked, Files: slices.Sorted(maps.Keys(files)), Text: func(path string) string { return files[path] }}
}

func TestAReplacementReachesTheFilesThatHoldItsTextAndNoOthers(t *testing.T) {
	files := map[string]string{"a.py": "tot()", "lib/b.py": "tot()", "c.py": "tot_all()", "notes.md": "tot", "CHANGELOG.md": "tot"}
	const planned = "EDIT a.py: change tot to sum\nEDIT c.py: change tot to sum\nRUN make"
	for asked, want := range map[string]string{
		"Rename tot to sum everywhere":                      "a.py lib/b.py notes.md -",
		"tot is bad. Rename it to sum in all Python files":  "a.py lib/b.py -",
		"Rename tot to sum everywhere under lib/":           "lib/b.py -",
		"Rename tot to sum everywhere but leave the notes":  "a.py lib/b.py -",
		"Rename tot to sum everywhere, but not in comments": "a.py c.py -",
		"Rename tot to sum everywhere in a.py":              "a.py -",
		"Rename tot to sum":                                 "a.py c.py -",
	} {
		read, _ := Parse(planned)
		var paths []string
		for _, step := range sceneOf(asked, files).Completed(read.Steps) {
			paths = append(paths, max(step.Path, "-"))
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%q gave %q", asked, got)
		}
	}
}

func TestANewNameIsFollowedIntoLinksAndImports(t *testing.T) {
	scene := sceneOf("rename aid.py to help.py and fix the imports", map[string]string{"aid.py": "", "m.py": "import aid\naid.call('first aid')", "R.md": "see aid.py", "x.md": "first aid"})
	read, _ := Parse("RUN mv aid.py help.py")
	want := "run mv aid.py help.py\nedit R.md: replace every \"aid.py\" with \"help.py\"\nedit m.py: replace every \"import aid\" with \"import help\"\nedit m.py: replace every \"aid.call\" with \"help.call\""
	if got := spelled(scene.Completed(read.Steps)); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAChangeStaysInTheSectionThatTheRequestNames(t *testing.T) {
	for text, want := range map[string]string{
		"[web]\nwait = 3\n\n[db]\nwait = 3\n":               "[web]\nwait = 3\n\n[db]\nwait = 9\n",
		"the:\n  db:\n    wait = 3\n  web:\n    wait = 3\n": "the:\n  db:\n    wait = 9\n  web:\n    wait = 3\n",
	} {
		if got, _ := Settled(text, "change wait = 3 to wait = 9", "the db should wait longer"); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestAStepIsHeldToWhatWasAsked(t *testing.T) {
	files := map[string]string{"t.txt": "", "log": "a code=7 ms=3\nb code=3 ms=7\n", "in/a.JPG": "", "in/b.png": "", "in/c.pdf": ""}
	for _, c := range [][3]string{
		{"Sort t.txt", "RUN sort t.txt", "run sort t.txt > t.txt"},
		{"Sort t.txt and show me", "RUN sort t.txt", "run sort t.txt"},
		{"Put the images in out", "RUN mv in/*.png out/", "run mv in/*.JPG in/*.png out/"},
		{"Put the png images in out", "RUN mv in/*.png out/", "run mv in/*.png out/"},
		{"Mark bill.txt as paid", "CREATE bill.txt: paid", "edit bill.txt: paid"},
		{"Write paid in bill.txt", "CREATE bill.txt: paid", "create bill.txt: paid"},
		{"Put a copy next to t.txt", "EDIT t.txt: mention it", ""},
		{"Fix it, and don't touch t.txt.", "EDIT t.txt: fix it", ""},
		{"Fix t.txt, but don't change t.txt much", "EDIT t.txt: fix it", "edit t.txt: fix it"},
		{"Drop the fax module", "RUN rm -f x/fax.py x/sms.py", "run rm -f x/fax.py"},
		{"Drop the fax module and all others", "RUN rm -f x/fax.py x/sms.py", "run rm -f x/fax.py x/sms.py"},
		{"Get the file back from git", "RUN git reset --hard HEAD", ""},
		{"Ignore out in t.txt", "EDIT t.txt: append out/\nEDIT t.txt: append out/a", "edit t.txt: append out/"},
		{"Update the links", "EDIT t.txt: change A.md to d/A.md", ""},
		{"Count the 7s", `RUN awk '$2=="7" && $3=="b"' log`, `run awk '$2=="code=7" && $1=="b"' log`},
		{"What is in t.txt?", "EDIT t.txt: find it", ""},
		{"Fix it, the tests are right", "EDIT test_a.py: fix it", ""},
		{"In t.txt a is 6", "EDIT t.txt: change a from 5 to 6\nEDIT t.txt: change b from 2 to 0", "edit t.txt: change a from 5 to 6"},
		{"Fix the links", "RUN find . -type l -delete\nRUN python3:", ""},
	} {
		read, _ := Parse(c[1])
		if got := spelled(sceneOf(c[0], files).Vet(read.Steps)); got != c[2] {
			t.Errorf("%q for %q gave %q", c[1], c[0], got)
		}
	}
}

func TestAModulesNewNameChangesNothingElseOfThatName(t *testing.T) {
	for text, want := range map[string]string{
		"import aid\naid.get_aid()\nfrom aid import x\n": "from aid|import aid|aid.get_aid",
		"from aid import aid\naid.go()\n":                "from aid",
		"import aid from './aid'\n":                      "./aid",
	} {
		if got := strings.Join(uses(text, "aid"), "|"); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}
