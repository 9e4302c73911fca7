//go:build unix

package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ollama/ollama/api"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/ui/internal/mockollama"
	"cinch/ui/internal/replay/replaytest"
)

// shownRequest is the request of a step, as `replay --json` prints it.
type shownRequest struct {
	Model  string
	Window int
	model.Request
}

// asShown is what the server received, in replay's terms.
func asShown(t *testing.T, body string) shownRequest {
	var wire api.ChatRequest
	check(t, json.Unmarshal([]byte(body), &wire))
	sent := shownRequest{wire.Model, int(wire.Options["num_ctx"].(float64)), model.Request{MaxTokens: int(wire.Options["num_predict"].(float64)), Format: wire.Format}}
	sent.Temperature = wire.Options["temperature"].(float64)
	for _, m := range wire.Messages {
		message := model.Message{Role: model.Role(m.Role), Content: m.Content, CallID: m.ToolCallID, Tool: m.ToolName}
		for _, call := range m.ToolCalls {
			message.Calls = append(message.Calls, model.Call{ID: call.ID, Tool: call.Function.Name, Args: json.RawMessage(call.Function.Arguments.String())})
		}
		sent.Messages = append(sent.Messages, message)
	}
	for _, tool := range wire.Tools {
		sent.Tools = append(sent.Tools, asSpec(t, tool.Function))
	}
	return sent
}

func asSpec(t *testing.T, function api.ToolFunction) event.ToolSpec {
	parameters, err := json.Marshal(function.Parameters)
	check(t, err)
	return event.ToolSpec{Name: function.Name, Description: function.Description, Parameters: parameters}
}

func TestReplayShowsTheRequestsThatWereSent(t *testing.T) {
	// The script has a pick, a form, a reply to correct, one that breaks off, and a last request with no reply.
	server := mockollama.Start(`say {"skill":"card-a"}`, `call ask_user {"question":"For <whom> & why?"}`, `say `, `drop Dear`, `call stamp {"word":"é<"}`, `say Sent.`)
	defer server.Close()
	home, work := t.TempDir(), t.TempDir()
	for _, name := range []string{"card-a", "card-b", "card-c", "card-d"} {
		check(t, os.CopyFS(filepath.Join(work, ".agents/skills", name), fstest.MapFS{
			"SKILL.md": {Data: []byte("---\nname: " + name + "\ndescription: Write a greeting card for a birthday.\n---\nBe <kind>.")},
			"harness.yaml": {Data: []byte(`{tools: [{name: stamp, effect: read, run: [cat], parameters: {type: object, properties: {word: {type: string}}}}],
  flow: [{tool: stamp, args: {word: "'a<b & c'"}}]}`)},
		}))
	}
	cinch := func(args ...string) []byte {
		command := exec.Command(binary, append(args, "--trust", "--yes", "--unconfined", "--embed-model", "none", "--host", server.URL)...)
		command.Dir, command.Env, command.Stderr = work, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}, t.Output()
		// Most of these runs end waiting or failed, by design.
		output, _ := command.Output()
		return output
	}
	var first struct{ Session string }
	check(t, json.NewDecoder(bytes.NewReader(cinch("run", "--json", "write a greeting card for a birthday"))).Decode(&first))
	cinch("run", "--continue", "--answer", `{"answer":"my aunt"}`)
	cinch("run", "--continue")
	cinch("run", "--continue", "/unload")
	cinch("run", "--continue", "--context", "4096", "thanks")
	cinch("sessions", "export", first.Session, "--output", "session.jsonl")

	for _, source := range []string{first.Session, "session.jsonl"} {
		var shown []shownRequest
		for line := range bytes.Lines(cinch("replay", source, "--json")) {
			var step struct{ Request *shownRequest }
			if check(t, json.Unmarshal(line, &step)); step.Request != nil {
				shown = append(shown, *step.Request)
			}
		}
		sent := server.Requests()
		if len(sent) != 7 || len(shown) != len(sent) || !strings.Contains(sent[1], "The harness called stamp") {
			t.Fatalf("%s shows %d requests of these:\n%s", source, len(shown), strings.Join(sent, "\n"))
		}
		for i, request := range shown {
			// Ollama's client keeps only the keywords of a schema that it knows.
			for j, spec := range request.Tools {
				function := api.ToolFunction{Name: spec.Name, Description: spec.Description}
				check(t, json.Unmarshal(spec.Parameters, &function.Parameters))
				request.Tools[j] = asSpec(t, function)
			}
			if !reflect.DeepEqual(request, asShown(t, sent[i])) {
				encoded, _ := json.Marshal(request)
				t.Errorf("request %d of %s is shown as\n%s\nand was\n%s", i+1, source, encoded, sent[i])
			}
		}
	}
}

func TestReplayStepsAndPlaysOnATerminal(t *testing.T) {
	term := newTerminal(t)
	term.write("session.jsonl", strings.Join(replaytest.Lines(replaytest.Session("")), "\n"))
	term.start("replay", "session.jsonl", "--step", "2")
	term.sees("2 of 8", "Model picks bills", "Timeline", "paused")
	term.keys("Right")
	term.sees("It seems large.", "small-sums: Too much.")
	term.keys("Tab")
	term.sees("│ You are careful.", "+ Check the sum first.")
	term.keys("Home", "+", "+", "+", "+", "+", "Space")
	term.sees("8 of 8", "the end 32×")
	term.keys("q")
	term.sees("status 0")
}
