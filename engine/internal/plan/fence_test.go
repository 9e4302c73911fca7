package plan

import (
	"strings"
	"testing"
)

func TestAPlanKeepsWithinTheRequest(t *testing.T) {
	files := map[string]string{"src/a.go": "", "src/n.md": "", "b.go": "", "x.db": "", "t.csv": "", "big.ini": strings.Repeat("k = 1\n", 200) + "[u-10]\n[u-20]\n"}
	for _, c := range [][3]string{
		{"Mark the Go files under src", "EDIT src/a.go: mark\nEDIT src/n.md: mark\nEDIT b.go: mark", "edit src/a.go: mark"},
		{"Ignore x.db without deleting it", "RUN rm x.db", ""},
		{"Delete the x.db", "RUN rm x.db", "run rm x.db"},
		{"Stop tracking x.db", "RUN rm -rf x.db", "run git rm -r --cached x.db"},
		{"Pull out the a rows", "RUN awk -F';' '$1>2' t.csv > o.csv\nRUN head -n 1 o.csv > o.csv", "run awk -F';' 'NR==1 || ($1>2)' t.csv > o.csv"},
		{"Keep a spare", "CREATE y.db: a copy of x.db\nRUN python3 verify.py", "run cp x.db y.db"},
		{"It should be c.go", "EDIT b.go: change the filename to c.go", "run mv b.go c.go"},
		{"Both to 2", "EDIT big.ini: set k to 2 in u-10 and u-20", "edit big.ini: set k to 2 in u-10\nedit big.ini: set k to 2 in u-20"},
		{"Odd", "EDIT big.ini: u-10, then u-20 to 5", "edit big.ini: u-10, then u-20 to 5"},
		{"Two things", "EDIT big.ini: set u-10 k to 2 and u-20 k to 3", "edit big.ini: set u-10 k to 2\nedit big.ini: set u-20 k to 3"},
	} {
		read, _ := Parse(c[1])
		if got := spelled(sceneOf(c[0], files).Vet(read.Steps)); got != c[2] {
			t.Errorf("%q for %q gave %q", c[1], c[0], got)
		}
	}
}

func TestLinksFollowAFileIntoAnotherFolder(t *testing.T) {
	scene := sceneOf("Move a.md into d and fix the links", map[string]string{"a.md": "[r](R.md)", "R.md": "[a](a.md) [s](S.md)", "S.md": "", "d/f.md": "[a](../a.md)"})
	read, _ := Parse("RUN mv a.md d/\nEDIT R.md: point all links to d/")
	const want = `run mv a.md d/
edit R.md: replace every "a.md" with "d/a.md"
edit d/a.md: replace every "R.md" with "../R.md"
edit d/f.md: replace every "../a.md" with "a.md"`
	if got := spelled(scene.Completed(read.Steps)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatCodeTakesOutOrPutsRight(t *testing.T) {
	for _, c := range [][3]string{
		{"{\n \"a\": 1,\n \"b\": 2\n}\n", "remove b from the list", "{\n \"a\": 1\n}\n"},
		{"rope==1\nrope-mock\ntar\n", "remove the lines with rope and tar", "rope-mock\n"},
		{"from . import a, b\nALL = {\n  \"b\": b.go,\n}\n", "remove b from ALL", "from . import a\nALL = {\n}\n"},
		{"a()\n  log.x(1);\nb()\n", "remove log.x calls", "a()\nb()\n"},
		{"if a:\n  print(1)\nb()\n", "remove print calls", ""},
		{"def f():\n    pass\n\n\nx = f()\n", `replace f with "from m import f"`, "from m import f\n\n\nx = f()\n"},
		{"Ancor it, ancored.\n", "change ancor to anchor", "Anchor it, anchored.\n"},
		{"[1\n2,]", "fix the commas", "[1,\n2]"},
		{"// MIT\nx\n", "add // MIT at the top", "// MIT\nx\n"},
	} {
		if got, ok := Literal(c[0], c[1]); ok != (c[2] != "") || ok && got != c[2] {
			t.Errorf("%q gave %q, %v", c[1], got, ok)
		}
	}
	if !Overcuts("a()\nb()\nlog(1)\n", "b()\nlog(1)\n", "remove log calls") || Overcuts("a()\nlog(1)\n", "a()\n", "remove log calls") {
		t.Error("a removal was misjudged")
	}
}

func TestAFunctionThatADraftRepeatsTakesThePlaceOfTheFirst(t *testing.T) {
	const old = "def a():\n    return 1\n\n\ndef b():\n    return 2\n"
	if got := Tidied(old+"\n\ndef a():\n    if x:\n        pass\n    return 3\n", old, "m.py"); got != strings.Replace(old, "    return 1", "    if x:\n        pass\n    return 3", 1) {
		t.Errorf("got %q", got)
	}
}
