package model_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
)

// fault is a way for a server to fail. The empty one is none.
type fault string

const (
	hangsUp   fault = "hangs up"
	isBusy    fault = "is busy"
	breaksOff fault = "breaks off"
	stalls    fault = "stalls"
)

// faultAfter is enough bytes of a stream for its first words on any server, and too few for all.
const faultAfter = 1000

// relay stands before a server, so that a real one can be made to fail like a mock.
type relay struct {
	address, target *url.URL
	fault           atomic.Value
}

func newRelay(t *testing.T, target *url.URL) *relay {
	r := &relay{target: target}
	r.address = listen(t, r)
	return r
}

func listen(t *testing.T, handler http.Handler) *url.URL {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address, err := url.Parse(server.URL)
	must(t, err)
	return address
}

func (r *relay) fail(f fault) (mend func()) {
	r.fault.Store(f)
	return func() { r.fault.Store(fault("")) }
}

func (r *relay) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	f, _ := r.fault.Load().(fault)
	switch f {
	case hangsUp:
		panic(http.ErrAbortHandler)
	case isBusy:
		http.Error(w, `{"error":"busy"}`, http.StatusServiceUnavailable)
		return
	}
	ctx, cancel := context.WithCancel(in.Context())
	defer cancel()
	out := in.Clone(ctx)
	out.RequestURI, out.Host, out.URL.Scheme, out.URL.Host = "", "", r.target.Scheme, r.target.Host
	response, err := http.DefaultClient.Do(out)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer response.Body.Close()
	w.WriteHeader(response.StatusCode)
	if f == "" {
		_, _ = io.Copy(w, response.Body)
		return
	}
	_, _ = io.CopyN(w, response.Body, faultAfter)
	_ = http.NewResponseController(w).Flush()
	if f == stalls {
		<-ctx.Done()
	}
	panic(http.ErrAbortHandler)
}
