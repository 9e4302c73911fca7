// Package ollama serves chat and embeddings from an Ollama server, through its native API.
package ollama

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/ollama/ollama/api"
)

// server is one Ollama server.
type server struct {
	host   *url.URL
	client *api.Client
}

// connect sets no timeout: on a CPU, minutes can pass before the first byte of a reply.
func connect(host *url.URL) server {
	return server{host, api.NewClient(host, &http.Client{})}
}

// RefuseCloudName fails for a name that Ollama would forward to its cloud.
// Check it before any request, since even asking about such a model leaves the machine.
func RefuseCloudName(name string) error {
	colon := strings.LastIndex(name, ":")
	if tag := strings.ToLower(name[colon+1:]); colon >= 0 && (tag == "cloud" || strings.HasSuffix(tag, "-cloud")) {
		return cloudError(name)
	}
	return nil
}

func cloudError(name string) error {
	return fmt.Errorf("%s is a cloud model, so your prompts and files would leave this machine; choose a local one", name)
}

// show describes a model, provided that it runs on the server itself.
func (s server) show(ctx context.Context, name string) (*api.ShowResponse, error) {
	if err := RefuseCloudName(name); err != nil {
		return nil, err
	}
	shown, err := s.client.Show(ctx, &api.ShowRequest{Model: name})
	if err != nil {
		return nil, s.explain(name, err)
	}
	if shown.RemoteHost != "" || shown.RemoteModel != "" {
		return nil, cloudError(name)
	}
	return shown, nil
}

// explain adds what to do next to a server's error.
func (s server) explain(name string, err error) error {
	var status api.StatusError
	var dial *net.OpError
	switch {
	case errors.As(err, &status) && status.StatusCode == http.StatusNotFound:
		return fmt.Errorf("the server at %s has no model %s; pull it, or name another: %w", s.host, name, err)
	case errors.As(err, &dial) && dial.Op == "dial":
		return fmt.Errorf("no Ollama answers at %s; start it, or point --host at it: %w", s.host, err)
	}
	return fmt.Errorf("%s at %s: %w", name, s.host, err)
}
