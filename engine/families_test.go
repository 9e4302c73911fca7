package engine_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/model/parsers"
	"github.com/ollama/ollama/model/renderers"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/model/ollama"
)

// family is a kind of model as Ollama serves it: its own renderer, if it has one, and its own parser.
type family struct {
	renderer, parser string
	// read is a right call of read_file on a.txt, and answer is the text Done.
	read, answer string
	malformed    []string
}

func families() []family {
	const harmonyCall = "<|channel|>commentary to=functions.read_file <|constrain|>json<|message|>"
	return []family{
		{"qwen3.5", "qwen3.5", "<tool_call>\n<function=read_file>\n<parameter=path>\na.txt\n</parameter>\n</function>\n</tool_call>", "Done.", []string{
			`<tool_call>{"name": "read_file", "arguments": {"path": "a.txt"}}</tool_call>`,
			"<tool_call><parameter=path>a.txt</parameter></tool_call>",
			"<tool_call><function=read_file><parameter=path>a.txt</function></tool_call>",
		}},
		{"gemma4", "gemma4", `<|tool_call>call:read_file{path:<|"|>a.txt<|"|>}<tool_call|>`, "Done.", []string{
			"<|tool_call>read_file(a.txt)<tool_call|>", "<|tool_call>call:read_file<tool_call|>",
		}},
		{"", "ministral", `[TOOL_CALLS]read_file[ARGS]{"path": "a.txt"}`, "Done.", []string{
			`[TOOL_CALLS]open[ARGS]{"path": "a.txt"}`, `[TOOL_CALLS]read_file[ARGS]{"path": a.txt}`, `[TOOL_CALLS]read_file[ARGS]{"path": "a.txt"`,
		}},
		{"", "harmony", harmonyCall + `{"path": "a.txt"}`, "<|channel|>final<|message|>Done.", []string{harmonyCall + `{"path": a.txt}`, harmonyCall + "a.txt"}},
		{"glm-4.7", "glm-4.7", "<tool_call>read_file<arg_key>path</arg_key><arg_value>a.txt</arg_value></tool_call>", "Done.", []string{
			"<tool_call>read_file<arg_key>path</arg_key></tool_call>", "<tool_call>read_file<arg_key>path", "<tool_call></tool_call>",
		}},
	}
}

// serve is an Ollama whose model writes the given texts. It keeps each prompt as the family's renderer makes it.
// As in Ollama, an error has a status only if no chunk was streamed before it.
func (f family) serve(t *testing.T, streams bool, written []string, prompts *[]string) *url.URL {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/show", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"capabilities":["completion","tools"]}`) })
	mux.HandleFunc("/api/chat", func(w http.ResponseWriter, r *http.Request) {
		var request api.ChatRequest
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(written) == 0 {
			t.Errorf("a request too many, or a bad one: %v", err)
			return
		}
		for i, message := range request.Messages[1:] {
			if before := request.Messages[i].Role; message.Role == "system" || message.Role == "user" && before != "system" && before != "assistant" {
				t.Errorf("a %s message follows a %s one, which Mistral's templates refuse", message.Role, before)
			}
		}
		if f.renderer != "" {
			prompt, err := renderers.RenderWithRenderer(f.renderer, request.Messages, request.Tools, request.Think)
			if *prompts = append(*prompts, prompt); err != nil {
				t.Error(err)
			}
		}
		parser := parsers.ParserForName(f.parser)
		parser.Init(request.Tools, &request.Messages[len(request.Messages)-1], request.Think)
		content, thinking, calls, err := parser.Add(written[0], true)
		if written = written[1:]; err != nil {
			if streams {
				_ = json.NewEncoder(w).Encode(api.ChatResponse{})
			} else {
				w.WriteHeader(http.StatusInternalServerError)
			}
			_ = json.NewEncoder(w).Encode(map[string]string{"error": err.Error()})
			return
		}
		_ = json.NewEncoder(w).Encode(api.ChatResponse{Done: true, Message: api.Message{Content: content, Thinking: thinking, ToolCalls: calls}})
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	host, _ := url.Parse(server.URL)
	return host
}

func TestEachFamilysMalformedCallIsRepairedAndItsPromptHoldsAll(t *testing.T) {
	defer slog.SetLogLoggerLevel(slog.SetLogLoggerLevel(slog.LevelError))
	for _, f := range families() {
		for i, malformed := range slices.Repeat(f.malformed, 2) {
			streams := i < len(f.malformed)
			t.Run(fmt.Sprint(f.parser, i), func(t *testing.T) {
				r := newRig(t, map[string]string{"a.txt": "the needle"})
				r.config.Tools, r.config.Dialects.Setting, r.config.Without = r.tools, "native", []string{"rescue"}
				var prompts []string
				host := f.serve(t, streams, []string{malformed, f.read, f.answer}, &prompts)
				chat, err := ollama.OpenChat(t.Context(), host, "m", ollama.Window{Tokens: 8192})
				check(t, err)
				session, _, err := engine.Open(t.Context(), r.config)
				check(t, err)
				session.Use(chat)
				end, err := session.Run(t.Context(), text("go"), r)
				if check(t, err); end.Reason != event.Done || end.Text != "Done." || last[event.Result](r).View != "the needle" {
					t.Fatalf("the run ended as %s: %s", end.Reason, end.Text)
				}
				if len(prompts) > 0 {
					r.has(prompts[2], "You are cinch", "edit_file", "Replace every match", "a.txt", "the needle")
					start, _, _ := strings.Cut(prompts[1], "</workspace_files>")
					r.equal(strings.HasPrefix(prompts[2], start), true)
				}
			})
		}
	}
}
