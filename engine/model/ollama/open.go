// Package ollama serves chat and embeddings from an Ollama server, through its native API.
package ollama

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/api"

	"cinch/engine/model/internal/failure"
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

// Answers reports whether the server at host is an Ollama.
func Answers(ctx context.Context, host *url.URL) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	version, err := connect(host).client.Version(ctx)
	return err == nil && version != ""
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, ":latest"), strings.TrimSuffix(b, ":latest"))
}

// RefuseCloud fails if the server at host is an Ollama that would forward the model to its cloud.
// It is for those who reach a server through another API, which does not tell.
func RefuseCloud(ctx context.Context, host *url.URL, name string) error {
	if err := RefuseCloudName(name); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	if list, err := connect(host).client.List(ctx); err == nil {
		for _, m := range list.Models {
			if sameName(m.Name, name) && (m.RemoteHost != "" || m.RemoteModel != "") {
				return cloudError(name)
			}
		}
	}
	return nil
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

// listed finds a model among the server's.
func (s server) listed(ctx context.Context, name string) (api.ListModelResponse, error) {
	list, err := s.client.List(ctx)
	if err != nil {
		return api.ListModelResponse{}, s.explain(name, err)
	}
	i := slices.IndexFunc(list.Models, func(m api.ListModelResponse) bool { return sameName(m.Name, name) })
	if i < 0 {
		return api.ListModelResponse{}, fmt.Errorf("the server at %s has no model %s; pull it, or name another with --embed-model", s.host, name)
	}
	return list.Models[i], nil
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

// kindOf reads the words of an error with no status too, since that is how one arrives in a stream.
func kindOf(err error) error {
	status, _ := errors.AsType[api.StatusError](err)
	if kind := failure.OfAnswer(status.StatusCode, wordsOf(err)); kind != nil {
		return kind
	}
	return failure.OfConnection(err)
}

// wordsOf is what the server said, which is the same in a stream as with a status before the first chunk.
func wordsOf(err error) string {
	if status, ok := errors.AsType[api.StatusError](err); ok && status.ErrorMessage != "" {
		return status.ErrorMessage
	}
	return err.Error()
}

// explain adds what to do next to a server's error.
func (s server) explain(name string, err error) error {
	err = failure.Mark(err, kindOf(err))
	var status api.StatusError
	var dial *net.OpError
	switch {
	case errors.As(err, &status) && status.StatusCode == http.StatusNotFound:
		return fmt.Errorf("the server at %s has no model %s; pull it, or name another: %w", s.host, name, err)
	case strings.Contains(err.Error(), "unknown model architecture") || strings.Contains(err.Error(), "unknown renderer"):
		return fmt.Errorf("the Ollama at %s is too old for %s; upgrade it: %w", s.host, name, err)
	case errors.As(err, &dial) && dial.Op == "dial":
		return fmt.Errorf("no Ollama answers at %s; start it, or point --host at it: %w", s.host, err)
	}
	return fmt.Errorf("%s at %s: %w", name, s.host, err)
}
