package ollama

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/ollama/ollama/api"
)

// Embedder turns text into vectors.
type Embedder struct {
	server
	name   string
	digest string
}

// OpenEmbedder checks that the model is there and local.
func OpenEmbedder(ctx context.Context, host *url.URL, name string) (*Embedder, error) {
	if err := RefuseCloudName(name); err != nil {
		return nil, err
	}
	s := connect(host)
	found, err := s.listed(ctx, name)
	if err != nil {
		return nil, err
	}
	if found.RemoteHost != "" || found.RemoteModel != "" {
		return nil, cloudError(name)
	}
	return &Embedder{s, name, found.Digest}, nil
}

// Name has no ":latest", so that both spellings share their vectors.
func (e *Embedder) Name() string { return strings.TrimSuffix(e.name, ":latest") }

// Revision changes when the weights behind the name do.
func (e *Embedder) Revision() string { return e.digest }

// Embed returns a vector for each text. The server reads as much of a text as fits the model.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	response, err := e.client.Embed(ctx, &api.EmbedRequest{Model: e.name, Input: texts, KeepAlive: &api.Duration{Duration: keepAlive}})
	if err != nil {
		return nil, e.explain(e.name, err)
	}
	if len(response.Embeddings) != len(texts) {
		return nil, fmt.Errorf("%s returned %d vectors for %d texts; is it an embedding model?", e.name, len(response.Embeddings), len(texts))
	}
	return response.Embeddings, nil
}
