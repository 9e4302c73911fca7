package convert

import (
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/template"
	"github.com/ollama/ollama/thinking"
	"github.com/ollama/ollama/tools"
)

func TestSmolLM3TemplateInOllamasEngine(t *testing.T) {
	tmpl, err := template.Parse(FormatOf("smollm3").Template)
	if err != nil {
		t.Fatal(err)
	}
	offered := api.Tools{{Type: "function", Function: api.ToolFunction{Name: "read_file"}}}
	const call = "<tool_call>\n{\"name\": \"read_file\", \"arguments\": {\"path\":\"a\"}}\n</tool_call>"
	calls, _ := tools.NewParser(tmpl.Template, offered).Add("Let me look.\n" + call)
	if len(calls) != 1 {
		t.Fatalf("parsed %d calls", len(calls))
	}
	if opening, closing := thinking.InferTags(tmpl.Template); opening != "<think>" || closing != "</think>" {
		t.Errorf("thinking tags %q and %q", opening, closing)
	}

	conversation := []api.Message{
		{Role: "system", Content: "Be brief."},
		{Role: "user", Content: "Read a."},
		{Role: "assistant", Content: "Looking.", Thinking: "hm", ToolCalls: []api.ToolCall{calls[0], calls[0]}},
		{Role: "tool", Content: "one"},
		{Role: "tool", Content: "two"},
		{Role: "assistant", Content: "Done."},
		{Role: "user", Content: "Thanks."},
	}
	for _, think := range []bool{false, true} {
		var prompt string
		for _, length := range []int{2, 5, 7} {
			var b strings.Builder
			if err := tmpl.Execute(&b, template.Values{Messages: slices.Clone(conversation[:length]), Tools: offered, Think: think}); err != nil {
				t.Fatal(err)
			}
			if !strings.HasPrefix(b.String(), prompt) {
				t.Errorf("%q does not extend %q", b.String(), prompt)
			}
			prompt = b.String()
		}
		for _, want := range []string{
			"<tools>\n{\"type\":\"function\"", "Looking.\n" + call + "\n" + call + "<|im_end|>", "<tool_response>\ntwo\n</tool_response>",
		} {
			if !strings.Contains(prompt, want) {
				t.Errorf("no %q in %q", want, prompt)
			}
		}
		if strings.HasSuffix(prompt, "assistant\n<think>\n\n</think>\n") == think || strings.Contains(prompt, "/no_think") == think {
			t.Errorf("with think %v: %q", think, prompt)
		}
	}
}
