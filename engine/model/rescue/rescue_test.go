package rescue

import (
	"fmt"
	"strings"
	"testing"

	"cinch/engine/event"
)

func TestCalls(t *testing.T) {
	const none = ` [] false`
	for reply, want := range map[string]string{
		"A":                                   ` [{ f {"a":1}}] false`,
		"```json\nA\n```":                     ` [{ f {"a":1}}] false`,
		"Let me look.\n<tools>\nA\n</tools>":  `Let me look. [{ f {"a":1}}] false`,
		"<tool_call>A</tool_call>\nB":         ` [{ f {"a":1}} { f {}}] false`,
		"<tools>A</tools><tools>A</tools><to": ` [{ f {"a":1}}] true`,
		"A\n</think>\nB":                      ` [{ f {"a":1}} { f {}}] false`,
		"A\n[Step 2 of 3. Done: f.]":          ` [{ f {"a":1}}] false`,
		"You could write A":                   none,
		"A is how a call looks.":              none,
		"Like this:\n```json\nA\n```":         none,
		"So:\n```\n<tool_call>\nA\n```":       none,
		`{"name": "g", "arguments": {}}`:      none,
		`{"name": "f", "arguments": {"a": `:   none,
		`{"name": "f", "age": 3}`:             none,
	} {
		text := strings.NewReplacer("A", `{"name": "f", "arguments": {"a": 1}}`, "B", `{"name":"f","arguments":{}}`).Replace(reply)
		written := Calls(text, []event.ToolSpec{{Name: "f"}})
		if got := fmt.Sprintf("%s %s %t", written.Text, written.Calls, written.Repeats); got != want {
			t.Errorf("%q gave %s", reply, got)
		}
	}
}
