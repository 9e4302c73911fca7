package model_test

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestBackEndsConform(t *testing.T) {
	for _, native := range []bool{true, false} {
		t.Run(fmt.Sprintf("Ollama, tools=%t", native), func(t *testing.T) {
			host := listen(t, mockOllama(&parrot{native: native}))
			conform(t, subject{viaOllama(), host, host, "chat", "minilm", native, false})
		})
		t.Run(fmt.Sprintf("llama-server, tools=%t", native), func(t *testing.T) {
			host := listen(t, mockLlamaServer(&parrot{native: native}, "sesame"))
			conform(t, subject{viaOpenAI("sesame"), host, host, "chat", "minilm", native, true})
		})
	}
}

// parrot is the model behind both mocks. Its tokens are words.
type parrot struct {
	native bool
	mu     sync.Mutex
	cache  []string
}

type turn struct{ Role, Content string }

type parroted struct {
	words          []string
	calls          bool
	finish         string
	prompt, cached int
}

func (p *parrot) reply(turns []turn, tools bool, schema json.RawMessage, limit int) parroted {
	p.mu.Lock()
	defer p.mu.Unlock()
	var prompt []string
	for _, t := range turns {
		prompt = append(append(prompt, t.Role), strings.Fields(t.Content)...)
	}
	r := parroted{prompt: len(prompt), finish: "stop"}
	for r.cached < min(len(prompt), len(p.cache)) && prompt[r.cached] == p.cache[r.cached] {
		r.cached++
	}
	p.cache = prompt
	text := "Hello to you too."
	switch last := turns[len(turns)-1]; {
	case strings.Contains(string(schema), "quince"):
		text = `{"pick": "quince"}`
	case strings.Contains(string(schema), "final_answer"):
		text = `{"action": "final_answer", "arguments": {"text": "It rains."}}`
	case strings.Contains(string(schema), "weather"):
		text = `{"action": "weather", "arguments": {"city": "Oslo"}}`
	case tools && p.native && last.Role == "user":
		r.calls = true
		return r
	case last.Content == ramble:
		text = strings.Repeat("and then ", 100)
	}
	if r.words = strings.SplitAfter(text, " "); len(r.words) > limit {
		r.words, r.finish = r.words[:limit], "length"
	}
	return r
}

const embedderWindow = 256

func bagOfWords(text string) []float32 {
	vector := make([]float32, 64)
	for _, word := range strings.Fields(text) {
		hash := fnv.New32()
		hash.Write([]byte(word))
		vector[int(hash.Sum32())%len(vector)]++
	}
	return vector
}

func asJSON(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// decoded is a handler that gets its request's body as a T.
func decoded[T any](handle func(http.ResponseWriter, T)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request T
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		handle(w, request)
	}
}

func fixed(format string, args ...any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, format, args...) }
}

type embedRequest struct{ Input []string }

// mockOllama answers as Ollama 0.24 does.
func mockOllama(p *parrot) http.Handler {
	type chatRequest struct {
		Messages []turn
		Tools    []any
		Format   json.RawMessage
		Truncate *bool
		Options  struct {
			Window int `json:"num_ctx"`
			Limit  int `json:"num_predict"`
		}
	}
	capabilities := []string{"completion"}
	if p.native {
		capabilities = append(capabilities, "tools")
	}
	mux := http.NewServeMux()
	mux.Handle("/api/show", fixed(`{"capabilities":%s}`, asJSON(capabilities)))
	mux.Handle("/api/tags", fixed(`{"models":[{"name":"chat:latest"},{"name":"minilm:latest","digest":"abc"}]}`))
	mux.Handle("/api/ps", fixed(`{"models":[{"name":"chat:latest","context_length":%d}]}`, window))
	mux.Handle("/api/generate", fixed(`{"done":true,"done_reason":"load"}`))
	mux.Handle("/api/embed", decoded(func(w http.ResponseWriter, request embedRequest) {
		var vectors [][]float32
		for _, text := range request.Input {
			vectors = append(vectors, bagOfWords(text))
		}
		fmt.Fprintf(w, `{"embeddings":%s}`, asJSON(vectors))
	}))
	mux.Handle("/api/chat", decoded(func(w http.ResponseWriter, request chatRequest) {
		r := p.reply(request.Messages, len(request.Tools) > 0, request.Format, request.Options.Limit)
		switch {
		case len(request.Tools) > 0 && !p.native:
			http.Error(w, `{"error":"chat does not support tools"}`, http.StatusBadRequest)
			return
		case r.prompt > request.Options.Window && request.Truncate != nil && !*request.Truncate:
			http.Error(w, `{"error":"the input length exceeds the context length"}`, http.StatusBadRequest)
			return
		case r.calls:
			fmt.Fprintln(w, `{"message":{"tool_calls":[{"id":"call_1","function":{"name":"weather","arguments":{"city":"Oslo"}}}]}}`)
		}
		for _, word := range r.words {
			fmt.Fprintf(w, `{"message":{"role":"assistant","content":%s},"done":false}`+"\n", asJSON(word))
		}
		fmt.Fprintf(w, `{"done":true,"done_reason":%q,"prompt_eval_count":%d,"eval_count":%d}`+"\n", r.finish, r.prompt, len(r.words))
	}))
	return mux
}

// mockLlamaServer answers as llama-server b9222 does.
func mockLlamaServer(p *parrot, key string) http.Handler {
	type chatRequest struct {
		Messages []turn
		Tools    []any
		Limit    int `json:"max_tokens"`
		Format   struct {
			Named struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	refuse := func(w http.ResponseWriter, status int, message string) {
		http.Error(w, fmt.Sprintf(`{"error":{"code":%d,"message":%q}}`, status, message), status)
	}
	mux := http.NewServeMux()
	mux.Handle("/v1/models", fixed(`{"data":[{"id":"chat","owned_by":"llamacpp"},{"id":"minilm","owned_by":"llamacpp"}]}`))
	mux.Handle("/props", fixed(`{"default_generation_settings":{"n_ctx":%d},"chat_template_caps":{"supports_tools":%t,"supports_tool_calls":%[2]t}}`, window, p.native))
	mux.Handle("/v1/embeddings", decoded(func(w http.ResponseWriter, request embedRequest) {
		var items []string
		// The API promises an index, not an order.
		for i, text := range slices.Backward(request.Input) {
			if len(strings.Fields(text)) > embedderWindow {
				refuse(w, http.StatusInternalServerError, "input (602 tokens) is too large to process. increase the physical batch size")
				return
			}
			items = append(items, fmt.Sprintf(`{"index":%d,"embedding":%s}`, i, asJSON(bagOfWords(text))))
		}
		fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(items, ","))
	}))
	mux.Handle("/v1/chat/completions", decoded(func(w http.ResponseWriter, request chatRequest) {
		r := p.reply(request.Messages, len(request.Tools) > 0, request.Format.Named.Schema, request.Limit)
		if r.prompt > window {
			refuse(w, http.StatusBadRequest, fmt.Sprintf("request (%d tokens) exceeds the available context size (%d tokens), try increasing it", r.prompt, window))
			return
		}
		send := func(delta string) {
			fmt.Fprintf(w, `data: {"choices":[{"finish_reason":null,"delta":%s}]}`+"\n\n", delta)
		}
		send(`{"role":"assistant","content":null}`)
		if r.calls {
			send(`{"tool_calls":[{"index":0,"id":"a","function":{"name":"weather","arguments":"{"}}]}`)
			send(`{"tool_calls":[{"index":0,"function":{"arguments":"\"city\": \"Oslo\"}"}}]}`)
			r.finish = "tool_calls"
		}
		for _, word := range r.words {
			send(fmt.Sprintf(`{"content":%s}`, asJSON(word)))
		}
		fmt.Fprintf(w, `data: {"choices":[{"finish_reason":%q,"delta":{}}]}`+"\n\n", r.finish)
		fmt.Fprintf(w, `data: {"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d}}}`+"\n\n", r.prompt, len(r.words), r.cached)
		fmt.Fprint(w, "data: [DONE]\n\n")
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/models" && r.Header.Get("Authorization") != "Bearer "+key {
			refuse(w, http.StatusUnauthorized, "Invalid API Key")
			return
		}
		mux.ServeHTTP(w, r)
	})
}
