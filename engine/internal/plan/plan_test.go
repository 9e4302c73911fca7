package plan

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"cinch/engine/event"
)

func spelled(steps []event.PlanStep) string {
	var lines []string
	for _, step := range steps {
		lines = append(lines, step.String())
	}
	return strings.Join(lines, "\n")
}

func TestParse(t *testing.T) {
	for reply, want := range map[string]string{
		"The user wants it.\n1. EDIT a.txt: fix it\n2. RUN `ls -l`\nThat is all.": "edit a.txt: fix it\nrun ls -l",
		"- **CREATE** \"my notes.md\": a title\r\n":                               "create my notes.md: a title",
		"1. RUN make: builds it\n2. RUN python3 t.py to see the error":            "run make\nrun python3 t.py",
		"1. RUN echo 'note: to check this'":                                       "run echo 'note: to check this'",
		"1. RUN a.py: change x to y":                                              "edit a.py: change x to y",
		"1. EDIT src/a.txt: rename to b.txt\n2. DELETE -rf":                       "run mv src/a.txt src/b.txt\nrun rm -r ./-rf",
		"1. RUN ls\n2. RUN ls\n3. RUN ls":                                         "run ls",
		"1. RUN ls\n2. RUN NONE":                                                  "run ls",
		"NONE\n1. RUN rm a":                                                       "",
	} {
		if got, ok := Parse(reply); !ok || spelled(got.Steps) != want {
			t.Errorf("%q gave %q, %v", reply, spelled(got.Steps), ok)
		}
	}
	if _, ok := Parse("You could RUN it yourself."); ok {
		t.Error("prose was read as a plan")
	}
}

func TestLiteral(t *testing.T) {
	const text = "name = \"a\"\nport = 80\nadmin_port = 8080\nlimit = 80\nif n > 5\n"
	for change, want := range map[string][2]string{
		"change admin_port from 8080 to 90":  {"8080", "90"},
		"change limit from 80 to 9":          {"limit = 80", "limit = 9"},
		"set name to \"b\"":                  {`"a"`, `"b"`},
		"change port to 81":                  {"port = 80\n", "port = 81\n"},
		"change n > 5 to n >= 5":             {"n > 5", "n >= 5"},
		"remove the line 'limit = 80'":       {"limit = 80\n", ""},
		"append \"end\"":                     {"5\n", "5\nend\n"},
		"change 8080 to 90":                  {"8080", "90"},
		"change 80 to 90":                    {},
		"append *.log":                       {"5\n", "5\n*.log\n"},
		"append something":                   {},
		"change the size from 80 to 9":       {},
		"change port to the one that I like": {},
		"remove limit":                       {"limit = 80\n", ""},
		"remove n":                           {},
		"set port to 1 and size to 2":        {},
	} {
		got, ok := Literal(text, change)
		if ok != (want[0] != "") || ok && got != strings.Replace(text, want[0], want[1], 1) {
			t.Errorf("%q gave %q, %v", change, got, ok)
		}
	}
}

func TestAFileThatIsOneValueNeedsNoKey(t *testing.T) {
	if got, ok := Literal("1.0.2\n", "change version to 1.1.0"); got != "1.1.0\n" || !ok {
		t.Errorf("got %q, %v", got, ok)
	}
}

func TestVet(t *testing.T) {
	files := map[string]string{"lib/a.py": "v = 1\n", "lib/b.py": "", "my file.md": "", "list": "x\nb.py\n"}
	scene := Scene{Asked: "add y, and bump it into out.json", Files: slices.Sorted(maps.Keys(files)), Text: func(path string) string { return files[path] }}
	for reply, want := range map[string]string{
		"EDIT a.py: change v from 1 to 2\nEDIT lib/b.py: change v from 1 to 2": "edit lib/a.py: change v from 1 to 2",
		"EDIT z.py: rename from b.py to z.py":                                  "run mv lib/b.py lib/z.py",
		"EDIT list: rename b.py to z.py":                                       "edit list: rename b.py to z.py",
		"RUN python3 convert.py list out.json":                                 "create out.json",
		"RUN awk -F, '{print $2}' list > out":                                  "run awk '{print $2}' list > out",
		"CREATE out.json\nEDIT out.json: add y":                                "create out.json",
		"EDIT list: leave as is\nEDIT list: set x to y (no change needed)":     "",
		"EDIT list: add y, and keep the rest as it is":                         "edit list: add y, and keep the rest as it is",
		"CREATE c.py: like a.py":                                               "create lib/c.py: like a.py",
		"RUN mv my file.md x.md\nRUN git commit -am x":                         "run mv 'my file.md' x.md",
		"RUN echo y >> list\nRUN sort list > list":                             "run echo y >> list",
		"RUN sed -i 's/q/y/' list\nRUN sed -i 's/z/y/' list":                   "edit list",
		"RUN sed -i 's/x/y/' list\nRUN echo other >> lib/b.py\n":               "run sed -i 's/x/y/' list\nedit lib/b.py",
	} {
		read, _ := Parse(reply)
		if got := spelled(scene.Vet(read.Steps)); got != want {
			t.Errorf("%q gave %q", reply, got)
		}
	}
}

func TestAMentionOfGitAsksForNoCommit(t *testing.T) {
	read, _ := Parse("RUN git checkout -- a\nRUN git commit -am x")
	for asked, want := range map[string]int{
		"Bring a back from git, and keep my uncommitted edits": 1,
		"Bring a back from git, and commit the rest":           2,
		"Restore a, and save my work in git":                   2,
	} {
		if got := (Scene{Asked: asked}).Vet(read.Steps); len(got) != want {
			t.Errorf("%q gave %q", asked, spelled(got))
		}
	}
}

func TestRunnable(t *testing.T) {
	for command, want := range map[string]string{
		"mv *.png pics":  "mkdir -p pics && mv *.png pics",
		"ls > out/a.txt": "mkdir -p out && ls > out/a.txt",
		"mv a b":         "mv a b",
		"sort a > a":     `out=$(sort a) && printf '%s\n' "$out" > a`,
	} {
		if got := Runnable(command, func(path string) bool { return path == "a" }); got != want {
			t.Errorf("%q gave %q", command, got)
		}
	}
}

func TestADraftMayNotLoseWhatTheChangeIsNotAbout(t *testing.T) {
	const old = "[b]\nx = 1\ny = 2\nz = 3\n"
	for draft, want := range map[string]string{
		"[b]\nx = 9\ny = 2\nz = 3\n":               "[b]\nx = 9\ny = 2\nz = 3\n",
		"[a]\nx = 1\n\n[b]\nx = 9\ny = 2\nz = 3\n": "[b]\nx = 9\ny = 2\nz = 3\n",
		"[b]\nx = 9\ny = 2\nz = 3\n\n[c]\nx = 0\n": "[b]\nx = 9\ny = 2\nz = 3\n",
		"[b]\nx = 9\n": "",
		"[b]\nx = 9\n# rest of the file\nz = 3\n": "",
		"{\n\"x\": 9,\n\"y\": 2,\n\"z\": 3\n}\n":  "",
	} {
		if got, ok := Revised(old, draft, "raise x", true); got != want || ok != (want != "") {
			t.Errorf("%q gave %q, %v", draft, got, ok)
		}
	}
	if _, ok := Revised("1.0\n", "{\na\nb\nc\n}\n", "make it newer", false); ok {
		t.Error("another file's text took the place of one line")
	}
	if _, ok := Revised("# Themes\nSee the list.\n", "# Lamp\nStart here.\n", "mend the link", false); ok {
		t.Error("another file's text took the place of two lines")
	}
	if got, _ := Revised("# T\n\n## 1\n", "# T\n\n## 1\n\n## 2\n", "add 2 at the top", false); got != "# T\n\n## 2\n\n## 1\n" {
		t.Errorf("the new section is misplaced in %q", got)
	}
	if Struck(old, "y = 2\n") != "[b]\nx = 1\nz = 3\n" || Struck(old, old) != old || Struck(old, "y = 2\nw\n") != old {
		t.Error("lines were struck wrongly")
	}
}

func TestADraftIsOnlyTheNewText(t *testing.T) {
	const old = "a\nb\n"
	for draft, want := range map[string]string{
		"x.txt\na\nc\n": "a\nc\n", "# dir/x.txt\na\nc\n": "a\nc\n", "a\nb\n\na\nc\n": "a\nc\n", "a\nb\nc\nd\n": "a\nb\nc\nd\n", "x.txt\n": "x.txt\n",
	} {
		if got := Tidied(draft, old, "dir/x.txt"); got != want {
			t.Errorf("%q gave %q", draft, got)
		}
	}
}
