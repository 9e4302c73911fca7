package openai

import (
	"context"
	"net"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"
)

// UsualPorts are those of llama-server, old and new, of LM Studio, and of vLLM.
func UsualPorts() []int { return []int{8080, 9931, 1234, 8000} }

// Find returns the servers that list a model on these loopback ports, in the order of the ports.
// Anything may be listening there, so key is kept for later requests to a server that has proved to be one.
func Find(ctx context.Context, ports []int, key string) []*Server {
	found := make([]*Server, len(ports))
	var probes sync.WaitGroup
	for i, port := range ports {
		probes.Go(func() {
			s := newServer(&url.URL{Scheme: "http", Host: net.JoinHostPort("127.0.0.1", strconv.Itoa(port))}, "")
			if s.list(ctx, 3*time.Second) == nil && len(s.models) > 0 && s.models[0].Object == "model" {
				s.key, found[i] = key, s
			}
		})
	}
	probes.Wait()
	return slices.DeleteFunc(found, func(s *Server) bool { return s == nil })
}
