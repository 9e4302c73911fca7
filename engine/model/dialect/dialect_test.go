package dialect

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/tool"
)

func offered() (tools []event.ToolSpec) {
	for _, name := range append(slices.Clone(inProtocol), "create_refund", "json") {
		tools = append(tools, event.ToolSpec{Name: name, Parameters: json.RawMessage(`{"type":"object"}`)})
	}
	return tools
}

// decoded spells a reply's outcome. In reply, ´ stands for a backtick.
func decoded(d Dialect, reply string) string {
	reply = strings.ReplaceAll(reply, "´", "`")
	got := d.Decode(model.Reply{Text: reply}, offered())
	switch {
	case got.Malformed != "":
		return "malformed"
	case got.Imitation != "":
		return "imitation"
	case got.Quoted != "" && got.Calls == nil:
		return "quoted"
	case got.Calls == nil && got.Text == reply:
		return "answer"
	}
	parts := []string{got.Text}
	for _, call := range got.Calls {
		parts = append(parts, call.Tool+" "+string(call.Args))
	}
	return strings.ReplaceAll(strings.Join(parts, "|"), "`", "´")
}

func TestBlocks(t *testing.T) {
	const ls = `|shell {"command":"ls"}`
	for reply, want := range map[string]string{
		"´´´sh run\nls\n´´´":                                                              ls,
		"Look.\n´´´bash run\nls\n´´´\n\n":                                                 "Look." + ls,
		"´´´sh run\nls":                                                                   ls,
		"´´´sh run\nls´´´":                                                                ls,
		"´´´sh run\nls\n´´´\nThen:\n´´´sh run\nls\n´´´":                                   "quoted",
		"´´´python run\npython3 scripts/a.py x\n´´´":                                      "malformed",
		"´´´python run\npython = 3\n´´´":                                                  `|shell {"command":"python3 - <<'PYTHON'\npython = 3\nPYTHON"}`,
		"´´´sh run\nls\n´´´\n´´´sh run\nls\n´´´":                                          ls + ls,
		"´´´write_file \"a b\"\nx\n´´´":                                                   `|write_file {"path":"a b","content":"x\n"}`,
		"´´´write_file a\nx´´´\nDone.":                                                    "malformed",
		"´´´edit_file a\n<<<<<<< SEARCH\nT\n=======\nx\n=======\ny\n>>>>>>> REPLACE\n´´´": "malformed",
		"´´´python run\nprint('PYTHON')\n´´´":                                             `|shell {"command":"python3 - <<'PYTHON_'\nprint('PYTHON')\nPYTHON_"}`,
		"´´´read_file a b.txt\n´´´":                                                       `|read_file {"path":"a b.txt"}`,
		"´´´read_file\n{\"path\": \"a\", \"offset\": 9}\n´´´":                             `|read_file {"path":"a","offset":9}`,
		"´´´write_file a.json\n{}\n´´´":                                                   `|write_file {"path":"a.json","content":"{}\n"}`,
		"´´´write_file empty\n´´´":                                                        `|write_file {"path":"empty","content":""}`,
		"´´´write_file a.md\n´´´sh run\nls\n´´´\n´´´":                                     `|write_file {"path":"a.md","content":"´´´sh run\nls\n´´´\n"}`,
		"´´´´write_file a.md\n´´´\nls\n´´´\n´´´´":                                         `|write_file {"path":"a.md","content":"´´´\nls\n´´´\n"}`,
		"´´´ask_user\nWhich?\n- red\n- blue\n´´´":                                         `|ask_user {"question":"Which?","options":["red","blue"]}`,
		"´´´call json\n{\"a\": 1}\n´´´":                                                   `|json {"a":1}`,
		"´´´create_refund\n{\"a\": 1}\n´´´":                                               `|create_refund {"a":1}`,

		"´´´edit_file a\n<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE\n<<<<<<< SEARCH\nz\n=======\n>>>>>>> REPLACE\n´´´": `|edit_file {"path":"a","old":"x","new":"y"}|edit_file {"path":"a","old":"z\n","new":""}`,

		"Run this:\n´´´sh\nrm -r data\n´´´":           "answer",
		"´´´shell\nrm -r data\n´´´":                   "answer",
		"´´´python\nprint(1)\n´´´":                    "answer",
		"´´´json\n{\"a\": 1}\n´´´":                    "answer",
		"It says:\n´´´´md\n´´´sh run\nls\n´´´\n´´´´":  "answer",
		"It says:\n´´´md\n´´´sh run\nls\n´´´\n´´´":    "answer",
		"It says:\n~~~\n´´´sh run\nls\n´´´\n~~~":      "answer",
		"It says:\n> ´´´sh run\n> ls\n> ´´´":          "answer",
		"It says:\n\n    ´´´sh run\n    ls\n    ´´´":  "answer",
		"Open it with ´´´sh run´´´":                   "answer",
		"I write\n´´´sh run\nls\n´´´\nand it is run.": "quoted",
		"´´´write_file a.md\n´´´\nls\n´´´\n´´´":       `|write_file {"path":"a.md","content":"´´´\nls\n´´´\n"}`,

		"To count.\n´´´grep -c x a.log\n´´´":     "imitation",
		"´´´grep_file\nx\n´´´":                   "imitation",
		"´´´js title=\"a.js\"\nx\n´´´":           "answer",
		"´´´write_file\ntext\n´´´":               "malformed",
		"´´´write_file a\n´´´sh\nls":             "malformed",
		"´´´edit_file a\nnew text\n´´´":          `|edit_file {"path":"a","change":"new text"}`,
		"´´´edit_file a\n<<<<<<< SEARCH\nx\n´´´": "malformed",
		"´´´call note\nremember\n´´´":            "malformed",

		"´´´edit_file a\n<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE\n<<<<<<< SEARCH\nz\n´´´": "malformed",
	} {
		if got := decoded(blocks{}, reply); got != want {
			t.Errorf("%q gave %s, want %s", reply, got, want)
		}
	}
}

func TestSchema(t *testing.T) {
	for reply, want := range map[string]string{
		`{"action": "note", "arguments": {"text": "x"}}`:         `|note {"text":"x"}`,
		`{"action": "final_answer", "arguments": {"text": "x"}}`: "x",
		`{"action": "note", "arguments": {"text": `:              "malformed",
		`{"action": "note", "arguments": 3}`:                     "malformed",
		`{"port": 80}`:                                           "answer",
		`The server ignored the schema.`:                         "answer",
	} {
		if got := decoded(schema{}, reply); got != want {
			t.Errorf("%q gave %s, want %s", reply, got, want)
		}
	}
}

func TestTheSchemaAllowsOnlyTheToolsWithTheirOwnArguments(t *testing.T) {
	format, err := tool.Compile(schema{}.Encode(model.Request{Tools: []event.ToolSpec{
		{Name: "read", Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`)},
		{Name: "list", Parameters: json.RawMessage(`{"type":"object","properties":{"in":{"$ref":"#/$defs/p"}},"$defs":{"p":{"type":"string"}}}`)},
	}}).Format)
	if err != nil {
		t.Fatal(err)
	}
	for reply, want := range map[string]bool{
		`{"action":"read","arguments":{"path":"a"}}`:         true,
		`{"action":"list","arguments":{}}`:                   true,
		`{"action":"final_answer","arguments":{"text":"x"}}`: true,
		`{"action":"read","arguments":{}}`:                   false,
		`{"action":"erase","arguments":{}}`:                  false,
		`{"action":"final_answer","arguments":{}}`:           false,
	} {
		if value, _ := jsonschema.UnmarshalJSON(strings.NewReader(reply)); (format.Validate(value) == nil) != want {
			t.Errorf("%s: want %t", reply, want)
		}
	}
}

func TestAnyCallThatIsWrittenDecodesToItself(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "\n", "\r\n", "```", "```sh run\n", "~~~", "- ", "=======\n", ">>>>>>> REPLACE", "PYTHON", `{"a":1}`, ",\n", "é<", pythonStart + "PYTHON'\n"}
	some := func() (text string) {
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 2000 {
		calls := slices.Concat(
			shortArgs{Command: some()}.of("shell"), shortArgs{Command: pythonCommand(some())}.of("shell"), shortArgs{Path: some()}.of("read_file"),
			shortArgs{Path: some(), Content: new(some())}.of("write_file"), shortArgs{Path: "a", Old: new(some()), New: new(some())}.of("edit_file"),
			shortArgs{Question: some(), Options: []string{some()}}.of("ask_user"), shortArgs{Path: some()}.of("json"),
		)
		for _, d := range []Dialect{native{}, blocks{}, schema{}} {
			written := d.Write(model.Reply{Calls: calls})
			if !slices.EqualFunc(d.Decode(written, offered()).Calls, calls, func(a, b model.Call) bool { return a.Tool == b.Tool && sameJSON(a.Args, b.Args) }) {
				t.Fatalf("%T: %s was written as\n%s", d, calls, written.Text)
			}
		}
	}
}

func TestEachDemonstrationIsWrittenAsItWouldBeSentBack(t *testing.T) {
	examples := slices.Concat(blocks{}.Demonstrations(), Lesson(Loaded), Lesson(Scripted), Lesson(Stepwise))
	if len(examples) == 0 {
		t.Fatal("there are none")
	}
	for _, example := range examples {
		got := blocks{}.Decode(model.Reply{Text: example.Assistant}, offered())
		if again := (blocks{}).Write(got.Reply).Text; got.Malformed != "" || got.Quoted != "" || again != example.Assistant {
			t.Errorf("%q became %q", example.Assistant, again)
		}
	}
}

func TestASignatureKeepsWhatACallNeeds(t *testing.T) {
	got := signature(event.ToolSpec{Name: "pay", Description: "Pay.", Parameters: json.RawMessage(`{"type":"object","required":["sum"],"properties":{
		"sum":{"type":"number","description":"In euros"},"by":{"enum":["card","cash"]},"to":{"type":"array","items":{"type":"string"}},"n":{"type":["integer","null"]}}}`)})
	if want := `- pay {"sum": number (In euros), "by"?: "card"|"cash", "n"?: {"type":["integer","null"]}, "to"?: [string]}: Pay.`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAutoGoesByWhatTheServerReportsAndRemembersByDigest(t *testing.T) {
	chooser := Chooser{Setting: "Auto", Folder: t.TempDir()}
	if err := chooser.Remember(model.Traits{Digest: "../seen"}, Schema); err != nil {
		t.Fatal(err)
	}
	for traits, want := range map[model.Traits]string{
		{}:                                "[native blocks schema]",
		{Parameters: 30e9}:                "[native blocks schema]",
		{Parameters: 3e9}:                 "[blocks native schema]",
		{Parameters: 30e9, NoTools: true}: "[blocks schema]",
		{Digest: "../seen"}:               "[schema native blocks]",
		{Digest: "other"}:                 "[native blocks schema]",
	} {
		if got := fmt.Sprint(chooser.Order(traits)); got != want {
			t.Errorf("%+v: %s, want %s", traits, got, want)
		}
	}
	if chooser.Setting = "Blocks"; fmt.Sprint(chooser.Order(model.Traits{Digest: "../seen"})) != "[blocks]" {
		t.Error("a named dialect is not used as it is")
	}
}
