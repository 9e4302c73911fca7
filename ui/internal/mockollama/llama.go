package mockollama

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
)

// Llama describes a llama-server.
type Llama struct {
	// Model is the name of its one model, which embeds if that name has "embed" in it.
	Model string
	// Key is demanded unless it is empty.
	Key      string
	Window   int
	Toolless bool
}

// StartLlama is Start for a llama-server, which knows say, call and drop. Its Requests are all that it gets, each as "PATH [KEY] BODY".
func StartLlama(l Llama, script ...string) *Server {
	s := new(Server)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, fmt.Sprintf("%s [%s] %s", r.URL.Path, key, strings.TrimSpace(string(body))))
		switch path := r.URL.Path; {
		case path == "/v1/models":
			fmt.Fprintf(w, `{"data":[{"id":%q,"owned_by":"llamacpp"}]}`, l.Model)
		case l.Key != "" && key != l.Key:
			http.Error(w, `{"error":{"message":"Invalid API Key"}}`, http.StatusUnauthorized)
		case path == "/props":
			fmt.Fprintf(w, `{"default_generation_settings":{"n_ctx":%d},"chat_template_caps":{"supports_tools":%t}}`, l.Window, !l.Toolless)
		case path == "/v1/embeddings" && strings.Contains(l.Model, "embed"):
			embed(w, body)
		case path == "/v1/chat/completions" && len(script) > 0:
			play(w, script[0])
			script = script[1:]
		default:
			http.NotFound(w, r)
		}
	}))
	return s
}

func embed(w io.Writer, body []byte) {
	var request struct{ Input []string }
	_ = json.Unmarshal(body, &request)
	items := make([]string, len(request.Input))
	for i, text := range request.Input {
		items[i] = fmt.Sprintf(`{"index":%d,"embedding":[1,%d]}`, i, len(text))
	}
	fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(items, ","))
}

func play(w io.Writer, line string) {
	verb, rest, _ := strings.Cut(line, " ")
	delta := fmt.Sprintf(`{"content":%q}`, strings.ReplaceAll(rest, `\n`, "\n"))
	if name, args, _ := strings.Cut(rest, " "); verb == "call" {
		delta = fmt.Sprintf(`{"tool_calls":[{"function":{"name":%q,"arguments":%q}}]}`, name, args)
	}
	fmt.Fprintf(w, `data: {"choices":[{"delta":%s}]}`+"\n\n", delta)
	if verb != "drop" {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}
