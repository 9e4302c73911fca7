package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"cinch/engine/form"
	"cinch/engine/rule"
)

func parse(text string, inSkill bool) (*Harness, error) {
	return Parse([]byte(text), Place{Path: "dir/harness.yaml", InSkill: inSkill, Known: []string{"shell", "read_file", "ask_user"}})
}

func mustParse(t *testing.T, text string, inSkill bool) *Harness {
	t.Helper()
	h, err := parse(text, inSkill)
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, text)
	}
	return h
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func describe(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func TestParse(t *testing.T) {
	h := mustParse(t, read(t, "testdata/library.yaml"), true)
	find, lend, loan := h.Tools[0], h.Tools[1], h.Flow[1]
	for name, c := range map[string]struct{ got, want any }{
		"properties in order": {string(find.Parameters), `{"type":"object","required":["isbn"],"properties":{"isbn":{"type":"string"},"branch":{"type":"integer","minimum":1}}}`},
		"defaults of a tool":  {[]any{find.Writes, find.Timeout, find.Retries, find.Returns == nil}, []any{false, 10 * time.Second, 2, true}},
		"a whole tool": {lend, Tool{
			Name: "lend", Description: "Lend a book to the reader.\n", Parameters: []byte(`{"type":"object","properties":{}}`), Returns: []byte(`{"type":"object"}`),
			Transient: []string{"503", "LOCKED"}, Run: strings.Fields("python3 desk.py lend --mode 0644 --api 1.10"), Writes: true, Idempotent: true, Timeout: 90 * time.Second,
		}},
		"an input":      {[]any{h.Inputs[1].Type, h.Inputs[1].Label, h.Inputs[1].Options}, []any{form.Choice, "weeks", []string{"1", "2", "4"}}},
		"a rule":        {[]any{h.Rules[0].Else, h.Rules[0].Covers("take_back"), h.Rules[0].Covers("shell")}, []any{rule.Ask, true, false}},
		"a rule on all": {[]any{h.Rules[1].Name, h.Rules[1].Else, h.Rules[1].Covers("shell")}, []any{"rule-2", rule.Deny, true}},
		"a probe":       {[]any{h.Flow[0].ID, h.Flow[0].Probe, h.Flow[0].Args["branch"].Source}, []any{"find_book", true, "1"}},
		"a write":       {[]any{loan.ID, loan.Needs, loan.Required, loan.Args == nil, loan.Undo.Tool}, []any{"loan", []string{"find_book"}, true, true, "take_back"}},
		"the rest":      {[]any{h.Source, len(h.Allow), h.Limits}, []any{"dir/harness.yaml", 4, Limits{12, 2}}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, c.got, c.want)
		}
	}
}

func TestHowAFileWasSavedChangesNothing(t *testing.T) {
	text := read(t, "testdata/library.yaml")
	utf16 := func(order unicode.Endianness) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	want := describe(mustParse(t, text, true))
	for name, saved := range map[string]string{
		"BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"blank lines": "\n \n" + strings.ReplaceAll(text, "\n  - ", "\n\n  - ") + "\n\n", "no last newline": strings.TrimSpace(text),
		"markers": "# a\n---\n" + text + "...\n", "a closing marker": text + "---\n# b\n", "a directive": "%YAML 1.2\n---\n" + text,
	} {
		if h, err := parse(saved, true); describe(h) != want {
			t.Errorf("%s: %v\n got %s\nwant %s", name, err, describe(h), want)
		}
	}
}

func TestAnEmptyFileSetsNothing(t *testing.T) {
	for _, text := range []string{"", "\n \n", "\ufeff", "# later\n", "---\n", "{}", "rules:\ntools:\nlimits:\n"} {
		if h := mustParse(t, text, true); !reflect.DeepEqual(h, &Harness{Source: h.Source}) {
			t.Errorf("%q gave %+v", text, h)
		}
	}
	if h := mustParse(t, "allow: []", true); h.Allow == nil {
		t.Error("an empty allow-list allows everything")
	}
}

func TestAnchors(t *testing.T) {
	h := mustParse(t, `
tools:
  - &base
    name: a
    run: &run [x, 1.10]
    timeout: 3s
    parameters: &schema {type: object, title: first}
  - <<: *base
    name: b
  - {name: c, run: *run, parameters: {<<: *schema, title: second}}
`, true)
	if b := h.Tools[1]; b.Name != "b" || b.Timeout != 3*time.Second || string(b.Parameters) != string(h.Tools[0].Parameters) {
		t.Errorf("merged: %+v", b)
	}
	if c := h.Tools[2]; c.Run[1] != "1.10" || string(c.Parameters) != `{"type":"object","title":"second"}` {
		t.Errorf("aliased: %v, %s", c.Run, c.Parameters)
	}
}

// oneTool is three lines long.
const oneTool = "tools:\n  - name: a\n    run: [x]\n"

type refusal struct {
	text string
	line int
	want string
}

// misshapen files are also refused by the published schema.
var misshapen = []refusal{
	{"version: 1\nrule: []", 2, `unknown key "rule"; the keys here are version, requires`},
	{oneTool + "    timeot: 1s", 4, `unknown key "timeot"`},
	{"inputs:\n  - name: a\n    lable: b", 3, `unknown key "lable"`},
	{"- a", 1, "the file must be a mapping"},
	{"\nrules: none", 2, "rules must be a list"},
	{"tools:\n  - name: a\n    run: x y", 3, "run must be a list"},
	{"tools:\n  - name: a", 2, "needs run"},
	{"tools:\n  - run: [x]\n    name: a b", 3, "needs a name"},
	{oneTool + "    idempotent: yes", 4, "must be true or false"},
	{oneTool + "    retries: 2.5", 4, "must be a whole number"},
	{oneTool + "    retries: 11", 4, "from 0 to 10"},
	{oneTool + "    effect: delete", 4, "read or write"},
	{oneTool + "    timeout: 10", 4, "with its unit"},
	{oneTool + "    timeout: soon", 4, "with its unit"},
	{oneTool + "    timeout: -1s", 4, "with its unit"},
	{oneTool + "    parameters: {type: string}", 4, "type: object"},
	{"\nnew_key: 1\nversion: 2", 3, "upgrade cinch"},
	{"\nversion: 0", 2, "at least 1"},
	{"limits:\n  max_failures: 1\n  max_steps: 0", 3, "max_steps must be at least 1"},
	{"\nallow:\n# - shell", 2, "allow has no value"},
	{"rules:\n  - name: a", 2, "needs require"},
	{"rules:\n  - require: true\n    else: warn", 3, "deny or ask"},
	{"rules:\n  - require: true\n    tool: {a: b}", 3, "must be text"},
	{"flow:\n  - id: a", 2, "tool is missing"},
	{"flow:\n  - tool: shell\n    when:", 3, "when has no value"},
	{"inputs:\n  - name: a\n  - {name: b, type: date}", 3, `type "date"`},
}

func TestRefusals(t *testing.T) {
	bomb := func(levels int, leaf string) string {
		text := oneTool + "    returns:\n      a0: &a0 [" + leaf + "]\n"
		for i := range levels {
			text += fmt.Sprintf("      a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
		}
		return text
	}
	for _, c := range append([]refusal{
		{"rules: []\nflow: []\nrules: []", 3, "already defined"},
		{oneTool + "    name: b", 4, "already defined"},
		{oneTool + "    returns: {type: object, type: array}", 4, "already defined"},
		{"rules: []\n\"rules\": []", 2, "already defined"},
		{"limits: &a {}\nrequires:\n  bins: []\n  <<: *a", 4, "first key"},
		{"version:\u00a01\nrules: []", 1, "no-break space"},
		{"limits:\n\tmax_steps: 1", 2, "not tabs"},
		{"```yaml\nrules: []\n```", 1, "Markdown fence"},
		{"version: 1\nallow: [a", 2, "]"},
		{"version: 1\n---\nrules: []", 3, "second YAML document"},
		{"version: 1\n---\n---\nrules: []", 4, "second YAML document"},
		{"---\n---\nrules: []", 3, "second YAML document"},
		{"---\n# a\n---\nrules: []", 4, "second YAML document"},
		{"rules:\n  - name: a\n    require: args.a <", 3, "column 9"},
		{"rules:\n  - name: a\n    require: ! has(args.a)", 3, "double quotes"},
		{"rules:\n  - name: a\n    require: !calls.exists(c, c.success)", 3, "double quotes"},
		{"rules:\n  - require: true\n    tool: shel", 3, "neither a built-in"},
		{oneTool + "    parameters:\n      type: objekt", 4, "at '/type'"},
		{oneTool + "    returns: {maximum: .inf}", 4, "not a valid JSON Schema"},
		{oneTool + "    returns: {$ref: '#/none'}", 4, "not a valid JSON Schema"},
		{oneTool + "  - run: [x]\n    name: a", 5, "taken"},
		{"tools:\n  - name: shell\n    run: [x]", 2, "taken"},
		{"\nnotify: [x]", 2, "not in a skill's"},
		{"flow:\n  - tool: shell\n    needs: [read_file]\n  - tool: read_file\n    needs: shell", 3, "shell -> read_file -> shell"},
		{"flow:\n  - tool: shell\n    needs:\n      - b", 3, "not a step"},
		{"flow:\n  - tool: shell\n  - tool: read_file\n    id: shell\n    needs: []", 4, "two steps"},
		{"flow:\n  - tool: shell\n    probe: true", 3, "effect: read"},
		{oneTool + "flow:\n  - tool: a\n    probe: true", 6, "effect: read"},
		{"flow:\n  - tool: shell\n    when: args.n < 3", 3, "only a rule sees"},
		{"flow:\n  - tool: read_file\n    args:\n      path: notes", 4, "is CEL"},
		{"flow:\n  - tool: shell\n    undo:\n      tool: b", 4, "neither a built-in"},
		{strings.Repeat("# filler\n", 40_000), 1, "over the limit"},
		{"allow: " + strings.Repeat("[", 10_000), 1, "levels of nesting"},
		{bomb(100, "x"), 1, "aliases"},
		{bomb(5, strings.Repeat("x", 100_000)), 4, "over the limit"},
	}, misshapen...) {
		h, err := parse(c.text, true)
		if h != nil || err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("dir/harness.yaml:%d: ", c.line)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.90q: got %v, want line %d and %q", c.text, err, c.line, c.want)
		}
	}
}

func TestAUsersFileMayNameToolsThatComeLater(t *testing.T) {
	for name, accepted := range map[string]bool{"deploy": true, "Shell": false, "shell, read_file": false, "git_*": false} {
		if _, err := parse("notify: [x]\nrules:\n  - require: true\n    tool: "+name, false); (err == nil) != accepted {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestUntrustedOnlyForbids(t *testing.T) {
	whole := mustParse(t, read(t, "testdata/library.yaml")+"notify: [x]", false)
	if h := whole.Untrusted(); len(h.Tools)+len(h.Notify)+len(h.Flow)+len(h.Inputs) > 0 || len(h.Rules) != 2 || len(h.Allow) != 4 {
		t.Errorf("with tools: %s", describe(h))
	}
	whole = mustParse(t, "flow: [{tool: read_file, args: {path: answers.a}, undo: {tool: shell}}]", false)
	if step := whole.Untrusted().Flow[0]; step.Args != nil || step.Undo != nil || whole.Flow[0].Undo == nil {
		t.Errorf("with none: %+v from %+v", step, whole.Flow[0])
	}
}

func FuzzParse(f *testing.F) {
	f.Add(read(f, "testdata/library.yaml"))
	f.Add("tools:\n  - &a {name: a, run: [x]}\n  - <<: *a\n    ? name\n    : b\n")
	f.Fuzz(func(t *testing.T, text string) {
		if h, err := parse(text, true); (h == nil) == (err == nil) || err != nil && !strings.HasPrefix(err.Error(), "dir/harness.yaml:") {
			t.Errorf("%q gave %v, %v", text, h, err)
		}
	})
}
