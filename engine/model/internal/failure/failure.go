// Package failure sorts what goes wrong with a server into the kinds that the engine acts on.
// Back ends share it because servers share engines: Ollama and LM Studio both pass on llama.cpp's words.
package failure

import (
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"

	"cinch/engine/model"
)

// Mark makes err match kind, and leaves its words alone. A nil kind changes nothing.
func Mark(err, kind error) error {
	if kind == nil {
		return err
	}
	return marked{err, kind}
}

type marked struct {
	error
	kind error
}

func (m marked) Unwrap() []error { return []error{m.error, m.kind} }

// OfConnection is model.ErrUnavailable if a connection was refused or lost, and otherwise nil.
func OfConnection(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return nil
	}
	_, network := errors.AsType[*net.OpError](err)
	// net/http exports no value for the last two.
	if network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		mentions(err.Error(), "server closed idle connection", "stream error: stream id") {
		return model.ErrUnavailable
	}
	return nil
}

// OfAnswer is the kind of a server's error, or nil. Few servers give a code, so it goes by their words.
func OfAnswer(status int, message string) error {
	switch {
	// These come first, since they may quote whatever the model wrote.
	case mentions(message, "xml syntax error", "failed to parse json", "error parsing tool call", "invalid tool call arguments",
		"failed to parse input at pos", "failed to parse tool call", "output that does not match the expected",
		"expected element type", "failed to parse xml", "empty function name", "incomplete glm tool call", "mismatched arg_key"),
		// Mistral's parser passes on the JSON decoder's own words.
		(status == 0 || status == http.StatusInternalServerError) && strings.HasPrefix(message, "invalid character '"),
		strings.HasPrefix(message, "tool '") && strings.HasSuffix(message, "' not found"):
		return model.ErrMalformed
	case mentions(message, "exceeds the context length", "exceeds the available context", "longer than the context length",
		"maximum context length", "maximum model length", "context_length_exceeded", "context size has been exceeded",
		"tokens when context the overflows", "greater than the context length", "cannot truncate prompt", "reached context length",
		"too large to process", "larger than the max context size"):
		return model.ErrOverflow
	case slices.Contains([]int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}, status),
		mentions(message, "runner has unexpectedly stopped", "process no longer running", "process has terminated",
			"error was encountered while running the model", "token repeat limit", "model has crashed", "connection refused", "connection reset"):
		return model.ErrUnavailable
	}
	return nil
}

func mentions(message string, phrases ...string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}
