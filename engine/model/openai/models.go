package openai

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"cinch/engine/model"
)

// The owners that servers give their models, which is how they name themselves.
const (
	llamaServer = "llamacpp"
	vLLM        = "vllm"
)

// listed is a model on the server.
type listed struct {
	ID      string   `json:"id"`
	Object  string   `json:"object"`
	Aliases []string `json:"aliases"`
	Owner   string   `json:"owned_by"`
	// MaxModelLen is vLLM's window.
	MaxModelLen int `json:"max_model_len"`
	// Meta is from llama-server, and Status from one that routes between models.
	Meta struct {
		Size       int64 `json:"size"`
		Parameters int64 `json:"n_params"`
	} `json:"meta"`
	Status status `json:"status"`

	studio *studioModel
}

// status says whether a router has loaded a model.
type status struct{ Value string }

// UnmarshalJSON passes over the other shapes that other servers give this field.
func (s *status) UnmarshalJSON(data []byte) error {
	var router struct{ Value string }
	if json.Unmarshal(data, &router) == nil {
		*s = router
	}
	return nil
}

var embedderName = regexp.MustCompile(`(?i)embed|minilm|\b(bge|e5|gte)\b`)

// embeds goes by the name where the server does not say.
func (m listed) embeds() bool {
	if m.studio != nil {
		return m.studio.Type == "embedding"
	}
	return embedderName.MatchString(path.Base(m.ID))
}

// traits makes a digest of what tells two sets of weights apart, since these servers give none.
func (m listed) traits() model.Traits {
	traits := model.Traits{Parameters: m.Meta.Parameters, Digest: fmt.Sprintln(m.Owner, m.ID, m.Meta.Size)}
	if m.studio != nil {
		// It is written like "7B".
		count, _, _ := humanize.ParseSI(strings.Replace(m.studio.Parameters, "B", "G", 1))
		traits.Parameters, traits.Digest = int64(count), fmt.Sprintln(m.ID, m.studio.Size)
	}
	return traits
}

func (m listed) loaded() bool {
	return m.Status.Value == "loaded" || m.studio != nil && len(m.studio.Instances) > 0
}

// list gives each request the time of limit.
func (s *Server) list(ctx context.Context, limit time.Duration) error {
	deadline := time.Now().Add(loadLimit)
	for {
		err := s.listOnce(ctx, limit)
		refused := refusalIn(err)
		if refused.status != http.StatusServiceUnavailable || !strings.EqualFold(refused.message, "loading model") || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func (s *Server) listOnce(ctx context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer in %s", limit))
	defer cancel()
	var list struct{ Data []listed }
	// A gateway may have no list, and still serve a model that is named.
	if err := s.exchange(ctx, s.api.JoinPath("models"), nil, &list); err != nil && refusalIn(err).status != http.StatusNotFound {
		return err
	}
	s.models = slices.DeleteFunc(list.Data, func(m listed) bool { return m.ID == "" })
	if len(s.models) > 0 && s.models[0].Owner != llamaServer && s.models[0].Owner != vLLM {
		s.askStudio(ctx)
	}
	return nil
}

// ChatModels names the models that can hold a conversation, those in memory first.
func (s *Server) ChatModels() []string { return s.names(false) }

// Embedders names the models that make vectors, those in memory first.
func (s *Server) Embedders() []string { return s.names(true) }

func (s *Server) names(embeds bool) []string {
	var loaded, others []string
	for _, m := range s.models {
		switch {
		case m.embeds() != embeds:
		case m.loaded():
			loaded = append(loaded, m.ID)
		default:
			others = append(others, m.ID)
		}
	}
	return append(loaded, others...)
}

// Has reports whether the server lists a model by this name.
func (s *Server) Has(name string) bool { return s.index(name) >= 0 }

func (s *Server) index(name string) int {
	return slices.IndexFunc(s.models, func(m listed) bool {
		// An Ollama lists each name with its tag.
		return strings.EqualFold(m.ID, name) || strings.EqualFold(m.ID, name+":latest") || slices.Contains(m.Aliases, name)
	})
}

// find returns the model that would answer to a name. flag is the one by which the user can name another.
func (s *Server) find(name, flag string) (listed, error) {
	if i := s.index(name); i >= 0 {
		return s.models[i], nil
	}
	switch {
	case len(s.models) == 0:
		return listed{ID: name}, nil
	case len(s.models) == 1 && s.models[0].Owner == llamaServer && s.models[0].Status.Value == "":
		// A llama-server with one model pays no heed to the name.
		return s.models[0], nil
	}
	return listed{}, fmt.Errorf("the server at %s has no model %s; name one of these with %s: %.400s",
		s, name, flag, strings.Join(append(s.ChatModels(), s.Embedders()...), ", "))
}
