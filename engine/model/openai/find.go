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

// Find returns each llama-server, LM Studio and vLLM on these loopback ports, in the order of the ports.
// Any other server is passed over, since it may be a gateway to a cloud. None gets a key, since anyone may listen there.
func Find(ctx context.Context, ports []int) []*Server {
	found := make([]*Server, len(ports))
	var probes sync.WaitGroup
	for i, port := range ports {
		probes.Go(func() {
			s := newServer(&url.URL{Scheme: "http", Host: net.JoinHostPort("127.0.0.1", strconv.Itoa(port))}, "")
			if s.list(ctx, 3*time.Second) == nil && s.Product() != "" {
				found[i] = s
			}
		})
	}
	probes.Wait()
	return slices.DeleteFunc(found, func(s *Server) bool { return s == nil })
}

// Product is llama-server, LM Studio or vLLM, or empty for any other server.
func (s *Server) Product() string {
	for _, m := range s.models {
		switch {
		case m.Owner == llamaServer:
			return "llama-server"
		case m.Owner == vLLM:
			return "vLLM"
		case m.studio != nil:
			return "LM Studio"
		}
	}
	return ""
}
