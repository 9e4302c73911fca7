package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"cinch/engine/model"
)

// transport starts a server that is a program. stop cuts the connection, whatever state the server is in.
func (c Config) transport(workspace string, stderr *tail) (_ sdk.Transport, stop func(), _ error) {
	e := expander{workspace: workspace, folder: c.Folder}
	if err := c.check(); err != nil {
		return nil, nil, err
	}
	if c.Command.Path != "" {
		words, folder := e.commandLine(c)
		command := exec.Command(words[0], words[1:]...)
		if command.Dir, command.Env = folder, e.environment(c); e.err != nil {
			return nil, nil, e.err
		}
		return spawn(command, stderr)
	}
	headers := http.Header{}
	if c.TokenIn != "" {
		headers.Set("Authorization", e.expand("Bearer ${"+c.TokenIn+"}"))
	}
	for _, given := range []map[string]string{c.HTTPHeaders, c.Headers} {
		for name, value := range given {
			headers.Set(name, e.value(value))
		}
	}
	address, err := url.Parse(e.expand(c.address()))
	if e.err != nil {
		return nil, nil, e.err
	}
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, nil, errors.New("its url is no http or https address")
	}
	address = model.Connectable(address)
	// The server gets a moment to hear that the session ends.
	cut, cancel := context.WithCancel(context.Background())
	client, stop := &http.Client{Transport: oneHost{cut, address, headers}}, func() { time.AfterFunc(exitWait, cancel) }
	if c.kind() == "sse" {
		return &sdk.SSEClientTransport{Endpoint: address.String(), HTTPClient: client}, stop, nil
	}
	return &sdk.StreamableClientTransport{Endpoint: address.String(), HTTPClient: client, MaxRetries: 1}, stop, nil
}

// olderTransport is what to try at the same address when streamable HTTP is refused. It is nil for any other.
func olderTransport(refused sdk.Transport) sdk.Transport {
	if streamable, ok := refused.(*sdk.StreamableClientTransport); ok {
		return &sdk.SSEClientTransport{Endpoint: streamable.Endpoint, HTTPClient: streamable.HTTPClient}
	}
	return nil
}

// oneHost adds the headers, and lets no redirect take them, or cinch, anywhere else.
type oneHost struct {
	// cut ends every request.
	cut     context.Context
	address *url.URL
	headers http.Header
}

func (o oneHost) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Host != o.address.Host || request.URL.Scheme != o.address.Scheme {
		return nil, fmt.Errorf("the server points to %s, which is not its configured address", request.URL.Host)
	}
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(o.cut, cancel)
	request = request.Clone(ctx)
	for name, values := range o.headers {
		request.Header[name] = values
	}
	return http.DefaultTransport.RoundTrip(request)
}
