package plan

import (
	"testing"

	"cinch/engine/event"
)

func TestTrial(t *testing.T) {
	files := map[string]string{"b.py": "", "test_b.py": "import unittest"}
	for asked, want := range map[string]string{
		"`make all` is broken, fix it":             "make all",
		"Get b.py to run":                          "python3 b.py",
		"b.py doesn't work, fix it":                "python3 b.py",
		"The tests fail. Make them pass.":          "python3 -m unittest test_b.py",
		"b.py crashes. Fix it, but don't run it.":  "",
		"Why does python3 b.py fail?":              "",
		"Fix the spelling in the output of ./b.py": "",
	} {
		if got := sceneOf(asked, files).Trial(); got != want {
			t.Errorf("%q gave %q", asked, got)
		}
	}
}

func TestRemedy(t *testing.T) {
	scene := sceneOf("get it going", map[string]string{"t/x.py": "", "t/in.csv": "", "m.json": "[1 2]", "p/a.py": "from p.old import f", "p/new.py": "def f(): pass"})
	for _, c := range [][3]string{
		{"./x.sh", "bash: ./x.sh: Permission denied", "run chmod +x ./x.sh\nrun ./x.sh"},
		{"python3 t/x.py", "No such file or directory: 'in.csv'", "run cd t && python3 x.py"},
		{"python3 t/x.py", `open("o/r.txt", "w")` + "\nNo such file or directory: 'o/r.txt'", "run mkdir -p o\nrun python3 t/x.py"},
		{"python3 t/x.py", `open("o/r.txt")` + "\nNo such file or directory: 'o/r.txt'", ""},
		{"python3 t/x.py", "JSONDecodeError", "edit m.json: mend its commas\nrun python3 t/x.py"},
		{"python3 t/x.py", "File \"/w/p/a.py\", line 1\n  from p.old import f\nModuleNotFoundError", "edit p/a.py: import f from p.new\nrun python3 t/x.py"},
		{"git restore 'a b.sh'", "pathspec 'a b.sh' did not match", `run git restore --source="$(git log -1 --format=%h -- 'a b.sh')^" -- 'a b.sh'`},
	} {
		if got := spelled(scene.Remedy(event.PlanStep{Verb: event.RunStep, Text: c[0]}, c[1])); got != c[2] {
			t.Errorf("%q gave %q", c[1], got)
		}
	}
}

func TestAPatchReplacesAFunctionAndSparesTheTests(t *testing.T) {
	scene := sceneOf("fix it", map[string]string{"a.py": "class A:\n    def f(self):\n        return 1\n", "test_a.py": "def test_f():\n    assert 0\n"})
	steps := scene.Patch("```python\nimport math\ndef f(self):\n    return math.pi\ndef test_f():\n    pass\n```", nil)
	if spelled(steps) != "edit a.py: mend def f(self)\nedit a.py: add \"import math\" at the top" || steps[0].New != "    def f(self):\n        return math.pi" {
		t.Errorf("got %+v", steps)
	}
}
