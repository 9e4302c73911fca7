package openai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/model"
)

// Embedder turns text into vectors.
type Embedder struct {
	server *Server
	name   string
	model  listed
}

// OpenEmbedder takes the server's first embedder, or its only model, if name is empty.
func (s *Server) OpenEmbedder(ctx context.Context, name string) (*Embedder, error) {
	if embedders := s.Embedders(); name == "" && len(embedders) > 0 {
		name = embedders[0]
	} else if name == "" && len(s.models) == 1 {
		name = s.models[0].ID
	} else if name == "" {
		return nil, fmt.Errorf("the server at %s lists no embedder; name one with --embed-model", s)
	}
	m, err := s.find(name, "--embed-model")
	if err != nil {
		return nil, err
	}
	e := &Embedder{s, name, m}
	// Only a try tells whether a model with no telling name makes vectors.
	if !m.embeds() {
		if _, err := e.Embed(ctx, []string{"test"}); err != nil {
			return nil, fmt.Errorf("embed with %s: %w", name, err)
		}
	}
	return e, nil
}

// Name is the one that the user gave, which can say more of the model than a server's name for a file does.
func (e *Embedder) Name() string { return e.name }

// Revision is as near as this API comes to a digest: the server's name for the model, and its size if known.
func (e *Embedder) Revision() string {
	size := e.model.Meta.Size
	if e.model.studio != nil {
		size = cmp.Or(size, e.model.studio.Size)
	}
	return fmt.Sprintf("%s:%d", e.model.ID, size)
}

// Embed returns a vector for each text, from as much of its start as fits the model.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := e.embedWhole(ctx, texts)
	// These servers refuse a whole batch for one long text, and do not say which.
	switch half := len(texts) / 2; {
	case !errors.Is(err, model.ErrOverflow):
		return vectors, err
	case half > 0:
		first, err := e.Embed(ctx, texts[:half])
		if err != nil {
			return nil, err
		}
		second, err := e.Embed(ctx, texts[half:])
		if err != nil {
			return nil, err
		}
		return append(first, second...), nil
	case len(texts[0]) > 1:
		return e.Embed(ctx, []string{strings.ToValidUTF8(texts[0][:len(texts[0])*2/3], "")})
	}
	return nil, err
}

func (e *Embedder) embedWhole(ctx context.Context, texts []string) ([][]float32, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	request := struct {
		Model string   `json:"model"`
		Input []string `json:"input"`
	}{e.model.ID, texts}
	type item struct {
		Index     int
		Embedding []float32
	}
	var answer struct{ Data []item }
	if err := e.server.exchange(ctx, e.server.api.JoinPath("embeddings"), request, &answer); err != nil {
		return nil, err
	}
	slices.SortStableFunc(answer.Data, func(a, b item) int { return cmp.Compare(a.Index, b.Index) })
	var vectors [][]float32
	for _, found := range answer.Data {
		if len(found.Embedding) > 0 {
			vectors = append(vectors, found.Embedding)
		}
	}
	if len(vectors) != len(texts) {
		return nil, fmt.Errorf("%s returned %d vectors for %d texts; is it an embedding model?", e.name, len(vectors), len(texts))
	}
	return vectors, nil
}
