package setup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ollama/ollama/api"

	"cinch/engine/setup/internal/tinymodel"
)

// mockOllama records each request as "PATH MODEL".
type mockOllama struct {
	mu       sync.Mutex
	models   inventory
	shown    map[string]api.ShowResponse
	pull     string // the stream that a pull gets, if it is to fail
	blobs    map[string][]byte
	created  map[string]api.CreateRequest
	requests []string
}

func (o *mockOllama) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	var req api.CreateRequest
	_ = json.Unmarshal(body, &req)
	o.requests = append(o.requests, strings.TrimSpace(r.URL.Path+" "+req.Model))
	succeed := func() {
		if !strings.Contains(req.Model, ":") {
			req.Model += ":latest"
		}
		o.models = append(o.models, api.ListModelResponse{Name: req.Model})
		fmt.Fprintln(w, `{"status":"success"}`)
	}
	switch path := strings.TrimPrefix(r.URL.Path, "/api/"); {
	case path == "tags":
		_ = json.NewEncoder(w).Encode(api.ListResponse{Models: o.models})
	case path == "show":
		_ = json.NewEncoder(w).Encode(o.shown[req.Model])
	case path == "pull" && o.pull != "":
		fmt.Fprintln(w, o.pull)
	case path == "pull":
		fmt.Fprintln(w, `{"digest":"a","total":90}`)
		fmt.Fprintln(w, `{"digest":"a","total":90,"completed":90}`+"\n"+`{"digest":"b","total":10,"completed":10}`)
		succeed()
	case strings.HasPrefix(path, "blobs/") && r.Method == http.MethodPost:
		o.blobs[fmt.Sprintf("sha256:%x", sha256.Sum256(body))] = body
	case path == "create" && bytes.HasPrefix(o.blobs[req.Files["model.gguf"]], []byte("GGUF")):
		o.created[req.Model] = req
		succeed()
	default:
		http.NotFound(w, r)
	}
}

type mockHub struct {
	mu       sync.Mutex
	repos    map[string]map[string][]byte
	requests []string
}

func (h *mockHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, r.URL.Path)
	for id, files := range h.repos {
		if name, ok := strings.CutPrefix(r.URL.Path, "/"+id+"/resolve/main/"); ok {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(files[name]))
			return
		}
		if r.URL.Path == "/api/models/"+id+"/tree/main" {
			var listing []hubFile
			for name, data := range files {
				f := hubFile{Path: name, Size: int64(len(data))}
				f.LFS.SHA256 = fmt.Sprintf("%x", sha256.Sum256(data))
				listing = append(listing, f)
			}
			_ = json.NewEncoder(w).Encode(listing)
			return
		}
	}
	http.NotFound(w, r)
}

func count(requests []string, part string) int {
	return len(slices.DeleteFunc(slices.Clone(requests), func(r string) bool { return !strings.Contains(r, part) }))
}

type mockGuide struct {
	refuse    bool
	err       error
	pick      int
	questions []string
	progress  []Progress
}

func (g *mockGuide) Confirm(_ context.Context, question, detail string) (bool, error) {
	g.questions = append(g.questions, question+"\n"+detail)
	return !g.refuse && g.err == nil, g.err
}

func (g *mockGuide) Choose(_ context.Context, _ string, options []string) (int, error) {
	g.questions = append(g.questions, strings.Join(options, "|"))
	return g.pick, nil
}

func (g *mockGuide) Progress(p Progress) { g.progress = append(g.progress, p) }

type mockMachine struct{ disk, total, available int64 }

func (m mockMachine) freeDisk(string) (int64, error) { return m.disk, nil }
func (m mockMachine) memory() (int64, int64, error)  { return m.total, m.available, nil }

// world is a machine with no programs, on which every address that setup knows is a mock.
type world struct {
	t       *testing.T
	ollama  *mockOllama
	hub     *mockHub
	machine mockMachine
	guide   *mockGuide
	data    string
	cache   string
}

func newWorld(t *testing.T, models ...string) *world {
	w := &world{
		t: t, data: t.TempDir(), cache: t.TempDir(), guide: &mockGuide{}, machine: mockMachine{1e11, 16e9, 16e9},
		ollama: &mockOllama{blobs: map[string][]byte{}, created: map[string]api.CreateRequest{}},
		hub:    &mockHub{repos: map[string]map[string][]byte{hubModel: tinymodel.Chat("smollm3"), hubEmbedder: tinymodel.Embedder()}},
	}
	for _, name := range models {
		w.ollama.models = append(w.ollama.models, api.ListModelResponse{Name: name})
	}
	w.serve("OLLAMA_HOST", w.ollama)
	w.serve("HF_ENDPOINT", w.hub)
	w.serve("CINCH_OLLAMA_RELEASE_URL", http.NotFoundHandler())
	t.Setenv("PATH", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("OLLAMA_MODELS", "")
	return w
}

func (w *world) serve(variable string, h http.Handler) {
	server := httptest.NewServer(h)
	w.t.Cleanup(server.Close)
	w.t.Setenv(variable, server.URL)
}

// unplug points variable at a server that hangs up on everyone.
func (w *world) unplug(variable string) {
	w.serve(variable, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
}

// try is a fresh start of the program: it forgets the requests and questions of the last.
func (w *world) try(o Options) (*Ready, error) {
	w.ollama.requests, w.hub.requests, w.guide.questions = nil, nil, nil
	o.DataDir, o.CacheDir = w.data, w.cache
	r, err := prepare(w.t.Context(), o, w.guide, w.machine)
	w.t.Cleanup(func() { must(w.t, r.Close()) })
	return r, err
}

func (w *world) succeeds(o Options, model, embedder string, questions int) *Ready {
	w.t.Helper()
	r, err := w.try(o)
	must(w.t, err)
	if r.Model != model || r.EmbedModel != embedder || len(w.guide.questions) != questions {
		w.t.Fatalf("got %q and %q after %q; want %q and %q after %d questions", r.Model, r.EmbedModel, w.guide.questions, model, embedder, questions)
	}
	return r
}

func (w *world) fails(o Options, want string) {
	w.t.Helper()
	_, err := w.try(o)
	contains(w.t, fmt.Sprint(err), want)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, got any, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Fatalf("no %q in %q", want, got)
		}
	}
}
