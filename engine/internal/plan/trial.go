package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	troubled  = regexp.MustCompile(`(?i)\b(?:fail\w*|red|crash\w*|broken?|errors? out|an error|throws|dies|blows up|traceback|(?:\w+n['’]t|not) (?:work|run|pass|build|start)\w*|get .{1,40} (?:run|work|pass|build)\w*|until (?:it|they)|sort out|green)\b`)
	wantsFix  = regexp.MustCompile(`(?i)\b(?:fix\w*|sort (?:\w+ )?out|get|make|until|repair|mend|debug|correct)\b`)
	notToRun  = regexp.MustCompile(`(?i)\b(?:don['’]t|do not|never|no need to|without) (?:\w+ or )?(?:run|start|execut)|\bpermission denied\b`)
	invoked   = regexp.MustCompile(`(?:^|[\s("'` + "`" + `])((?:python3? -m (?:unittest|pytest)(?: discover)?|python3? (?:-B )?[\w./-]+\.py|(?:ba)?sh [\w./-]+\.sh|node [\w./-]+\.js|\./[\w./-]*\w|make (?:test|check)|npm test|go test \./\.\.\.)(?: --?[a-z][\w=-]*| [\w/-]+\.\w+)*)`)
	ticked    = regexp.MustCompile("`((?:(?:python3?|sh|bash|node|make|npm|go) |\\./)[^`\n]*)`")
	testsFail = regexp.MustCompile(`(?i)\btests?\b`)
	program   = regexp.MustCompile(`(?:^|&& )(?:python3? (?:-B )?(?:-m |[\w./-]+\.py)|(?:ba)?sh [\w./]|node [\w./]|\./|make\b|npm |pytest|go (?:test|run))`)
)

var runners = map[string]string{".py": "python3 ", ".sh": "bash "}

// IsProgram reports whether a command runs the workspace's own code.
func IsProgram(command string) bool { return program.MatchString(command) }

// Trial is the command that a request says fails, and wants brought to work. Unless it has seen the error, a small model mends at random.
func (s Scene) Trial() string {
	if !troubled.MatchString(s.Asked) || !wantsFix.MatchString(s.Asked) || notToRun.MatchString(s.Asked) {
		return ""
	}
	return s.namedCommand()
}

var assured = regexp.MustCompile(`(?i)\b(?:keeps? (?:on )?(?:work|runn|pass)ing|still (?:work|run|pass)\w*|(?:make sure|check|confirm|verify) .{0,30}\b(?:pass|work|run)\w*)\b`)

// Proof is the command that a request wants to work once the changes are made.
func (s Scene) Proof() string {
	if !assured.MatchString(s.Asked) || notToRun.MatchString(s.Asked) {
		return ""
	}
	return s.namedCommand()
}

func (s Scene) namedCommand() string {
	for _, pattern := range []*regexp.Regexp{ticked, invoked} {
		if m := pattern.FindStringSubmatch(s.Asked); m != nil && IsProgram(m[1]) {
			return m[1]
		}
	}
	for _, file := range s.Files {
		name := `(?:\S*/)?\b` + regexp.QuoteMeta(path.Base(file))
		runner := runners[path.Ext(file)]
		if runner != "" && !isTest(file) && regexp.MustCompile(`(?i)\b(?:run|running|get) `+name+`|`+name+` (?:(?:keeps |is )?(?:crash|fail|die|throw|blow|won|doesn)|(?:has to |must |should )?(?:keep|still))`).MatchString(s.Asked) {
			return runner + quote(file)
		}
	}
	return s.testCommand()
}

func isTest(file string) bool { return testFile.MatchString(file) }

// testCommand runs the Python tests that a request names, or else the only ones there are.
func (s Scene) testCommand() string {
	tests := slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool { return !isTest(path.Base(file)) || path.Ext(file) != ".py" })
	if at := only(tests, func(file string) bool { return strings.Contains(s.Asked, path.Base(file)) }); at >= 0 {
		tests = tests[at : at+1]
	} else if len(tests) == 0 || !testsFail.MatchString(s.Asked) {
		return ""
	}
	switch text := s.Text(tests[0]); {
	case strings.Contains(text, "unittest"):
		for i, file := range tests {
			tests[i] = quote(file)
		}
		return "python3 -m unittest " + strings.Join(tests, " ")
	case len(tests) == 1 && path.Dir(tests[0]) == "." && (!strings.Contains(text, "def test") || strings.Contains(text, "__main__")):
		return "python3 " + quote(tests[0])
	}
	return ""
}
