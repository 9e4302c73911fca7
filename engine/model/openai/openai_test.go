package openai

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"cinch/engine/model"
)

const (
	onLlamaServer = `{"data":[{"id":"m","owned_by":"llamacpp"}]}`
	onVLLM        = `{"data":[{"id":"m","owned_by":"vllm","max_model_len":6000}]}`
	onAnother     = `{"data":[{"id":"m","object":"model","owned_by":"someone"}]}`
	studioModels  = `{"models":[{"key":"m","type":"llm","max_context_length":5000,"loaded_instances":[],"capabilities":{"trained_for_tool_use":false}}]}`
)

// canned answers each path with its bodies in turn, and then with the last. A body may start with a status.
type canned struct {
	*httptest.Server
	mu sync.Mutex
	// heard has the path, the key and the body of each request.
	heard []string
}

func serve(t *testing.T, bodies map[string][]string) *canned {
	c := new(canned)
	c.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		sent, _ := io.ReadAll(r.Body)
		c.heard = append(c.heard, fmt.Sprintf("%s %s %s", r.URL.Path, r.Header.Get("Authorization"), sent))
		left := bodies[r.URL.Path]
		if len(left) == 0 {
			http.NotFound(w, r)
			return
		}
		body, status := left[0], 0
		bodies[r.URL.Path] = left[min(1, len(left)-1):]
		if _, err := fmt.Sscan(body, &status); err == nil {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			body = body[3:]
		}
		fmt.Fprint(w, body)
	}))
	t.Cleanup(c.Close)
	return c
}

func (c *canned) requests() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Join(c.heard, "\n")
}

func (c *canned) open(t *testing.T, window Window) *Chat {
	t.Helper()
	host, _ := url.Parse(c.URL + "/v1")
	server, err := Connect(t.Context(), host, "sesame")
	if err != nil {
		t.Fatal(err)
	}
	chat, err := server.OpenChat(t.Context(), "m", window)
	if err != nil {
		t.Fatal(err)
	}
	return chat
}

func ask(t *testing.T, answers ...string) (model.Reply, string, error) {
	t.Helper()
	c := serve(t, map[string][]string{"/v1/models": {onVLLM}, "/v1/chat/completions": answers})
	reply, err := c.open(t, Window{}).Chat(t.Context(), model.Request{}, func(model.Delta) {})
	return reply, c.requests(), err
}

func calling(finish string, pieces ...string) (stream string) {
	for _, piece := range pieces {
		stream += `data: {"choices":[{"delta":{"tool_calls":[` + piece + "]}}]}\n\n"
	}
	return stream + `data: {"choices":[{"finish_reason":"` + finish + `"}]}` + "\n\n"
}

func TestCallsAreAssembledHoweverAServerSplitsThem(t *testing.T) {
	const f, g = `"function":{"name":"f","arguments":"{\"a\":1}"}}`, `"function":{"name":"g","arguments":"{}"}}`
	for name, c := range map[string]struct{ stream, want string }{
		"interleaved": {calling("tool_calls", `{"index":0,"id":"x","function":{"name":"f","arguments":"{\"a\""}}`, `{"index":1,"id":"y",`+g,
			`{"index":0,"function":{"arguments":": 1}"}}`), `[{ f {"a":1}} { g {}}]`},
		"all at index 0":    {calling("tool_calls", `{"id":"x",`+f, `{"id":"y",`+g), `[{ f {"a":1}} { g {}}]`},
		"with no ids":       {calling("tool_calls", `{`+f, `{`+g), `[{ f {"a":1}} { g {}}]`},
		"one id twice":      {calling("tool_calls", `{"index":0,"id":"x",`+f, `{"index":1,"id":"x",`+f), `[{ f {"a":1}}]`},
		"as an object":      {calling("stop", `{"function":{"name":"f","arguments":{"a":1}}}`), `[{ f {"a":1}}]`},
		"with no arguments": {calling("stop", `{"function":{"name":"g"}}`), `[{ g {}}]`},
		"cut off":           {calling("length", `{`+f), `[]`},
		"after a ping":      {": ping\r\n\r\n" + calling("stop", `{`+g), `[{ g {}}]`},
		"not streamed":      {`{"choices":[{"finish_reason":"stop","message":{"tool_calls":[{` + g + `]}}]}`, `[{ g {}}]`},
	} {
		if reply, _, err := ask(t, c.stream); err != nil || fmt.Sprintf("%s", reply.Calls) != c.want {
			t.Errorf("%s: got %s, %v", name, reply.Calls, err)
		}
	}
}

func TestFailuresAreSortedForTheEngine(t *testing.T) {
	for answer, want := range map[string]error{
		calling("tool_calls", `{"function":{"name":"f","arguments":"{\"a\":"}}`):             model.ErrMalformed,
		calling("", `{"function":{"name":"f","arguments":"{}"}}`):                            model.ErrUnavailable,
		`data: {"error":{"code":503,"message":"Loading model"}}` + "\n\n":                    model.ErrUnavailable,
		`400 {"object":"error","message":"This model's maximum context length is 6000."}`:    model.ErrOverflow,
		`500 {"error":{"message":"Failed to parse input at pos 3: maximum context length"}}`: model.ErrMalformed,
		`429 slow down`: model.ErrUnavailable,
	} {
		if reply, _, err := ask(t, answer); !errors.Is(err, want) || len(reply.Calls) > 0 {
			t.Errorf("%s gave %s, %v", answer, reply.Calls, err)
		}
	}
}

func TestTheKeyGoesNowhereElse(t *testing.T) {
	if _, _, err := ask(t, `401 {"error":"sesame is wrong"}`); !strings.Contains(fmt.Sprint(err), "[key] is wrong") || errors.Is(err, model.ErrUnavailable) {
		t.Errorf("a refused key gave %v", err)
	}
	if _, sent, err := ask(t, "307"); !strings.Contains(fmt.Sprint(err), "redirects") || strings.Contains(sent, "/elsewhere") {
		t.Errorf("a redirect gave %v after\n%s", err, sent)
	}
}

func TestAStrictServerGetsNoExtensions(t *testing.T) {
	_, sent, err := ask(t, `400 {"error":{"message":"Unrecognized request argument: chat_template_kwargs"}}`, calling("stop"))
	if err != nil || strings.Count(sent, "/chat/completions") != 2 || strings.Count(sent, `"enable_thinking":false`) != 1 {
		t.Errorf("got %v after\n%s", err, sent)
	}
}

func TestTheWindowIsTheServers(t *testing.T) {
	props := `{"default_generation_settings":{"n_ctx":3000},"chat_template_caps":{"supports_tools":true,"supports_tool_calls":false}}`
	for name, c := range map[string]struct {
		bodies map[string][]string
		asked  Window
		want   string
	}{
		"llama-server":  {map[string][]string{"/v1/models": {`503 {"error":{"message":"Loading model"}}`, onLlamaServer}, "/props": {props}}, Window{Tokens: 9000}, "3000 false"},
		"vLLM":          {map[string][]string{"/v1/models": {onVLLM}}, Window{Tokens: 4000}, "6000 true"},
		"vLLM, at most": {map[string][]string{"/v1/models": {onVLLM}}, Window{Tokens: 4000, AtMost: true}, "4000 true"},
		"with no list":  {nil, Window{Tokens: 4000}, "4000 true"},
		"LM Studio": {map[string][]string{
			"/v1/models": {onAnother}, "/api/v1/models": {studioModels}, "/api/v1/models/load": {`{"load_config":{"context_length":4500}}`},
		}, Window{Tokens: 9000}, "4500 false"},
	} {
		chat := serve(t, c.bodies).open(t, c.asked)
		if got := fmt.Sprint(chat.Window(), !chat.Traits().NoTools); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestFindTakesOnlyTheServersThatItKnows(t *testing.T) {
	var ports []int
	for _, bodies := range []map[string][]string{
		{"/v1/models": {"<html>"}},
		{"/v1/models": {onVLLM}},
		{"/v1/models": {onAnother}},
		{"/v1/models": {onAnother}, "/api/v1/models": {studioModels}},
		{"/v1/models": {onLlamaServer}},
	} {
		ports = append(ports, serve(t, bodies).Listener.Addr().(*net.TCPAddr).Port)
	}
	var found []string
	for _, server := range Find(t.Context(), ports) {
		found = append(found, server.Product())
	}
	if got := strings.Join(found, ", "); got != "vLLM, LM Studio, llama-server" {
		t.Errorf("found %s", got)
	}
}

func TestNoRequestIsSentOnTheConnectionOfAStream(t *testing.T) {
	c := serve(t, map[string][]string{"/v1/models": {onVLLM}})
	var spent sync.Map
	others := c.Config.Handler
	c.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, dropped := spent.Load(r.RemoteAddr); dropped {
			panic(http.ErrAbortHandler)
		}
		if r.Method == http.MethodGet {
			others.ServeHTTP(w, r)
			return
		}
		spent.Store(r.RemoteAddr, true)
		fmt.Fprint(w, calling("stop"))
	})
	chat := c.open(t, Window{})
	for range 3 {
		if _, err := chat.Chat(t.Context(), model.Request{}, func(model.Delta) {}); err != nil {
			t.Fatal(err)
		}
	}
}
