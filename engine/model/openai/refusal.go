package openai

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"cinch/engine/model/internal/failure"
)

// refusal is an error in the server's own words.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

// refusalIn returns the zero refusal for any other error.
func refusalIn(err error) refusal {
	r, _ := errors.AsType[refusal](err)
	return r
}

func (r refusal) wantsKey() bool {
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden
}

// complaint is the error object. Its code is an HTTP status on some servers, and a word on others.
type complaint struct {
	Message string          `json:"message"`
	Code    json.RawMessage `json:"code"`
}

// readComplaint finds it under "error", where some servers put plain words instead, or at the top.
func readComplaint(body []byte) (c complaint) {
	var envelope struct{ Error json.RawMessage }
	if json.Unmarshal(body, &envelope) == nil && envelope.Error != nil {
		body = envelope.Error
	}
	if json.Unmarshal(body, &c) != nil && json.Unmarshal(body, &c.Message) != nil || c.Message == "" {
		c.Message = string(body)
	}
	return c
}

// refused explains an error body. In a stream, the status is 200 whatever went wrong.
func (s *Server) refused(status int, body []byte) error {
	c := readComplaint(body)
	if code, err := strconv.Atoi(string(c.Code)); err == nil && status == http.StatusOK {
		status = code
	}
	kind := failure.OfAnswer(status, c.Message+" "+string(c.Code))
	// Some servers repeat the key that they refuse.
	if s.key != "" {
		c.Message = strings.ReplaceAll(c.Message, s.key, "[key]")
	}
	r := refusal{status, fmt.Sprintf("%.400s", cmp.Or(strings.Join(strings.Fields(c.Message), " "), http.StatusText(status)))}
	switch {
	case r.wantsKey() && s.key == "":
		return fmt.Errorf("the server at %s wants an API key, and was sent none; set CINCH_API_KEY, and name the server with --api openai --host: %w", s, r)
	case r.wantsKey():
		return fmt.Errorf("the server at %s refused the API key; check CINCH_API_KEY, or api_key in config.yaml: %w", s, r)
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		return fmt.Errorf("the server at %s redirects, and cinch follows no redirect; name the final address: %w", s, r)
	}
	return failure.Mark(fmt.Errorf("the server at %s: %w", s, r), kind)
}

// unreached explains a request that got no answer.
func (s *Server) unreached(err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	err = failure.Mark(err, failure.OfConnection(err))
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		return fmt.Errorf("no server answers at %s; start it, or name another: %w", s, err)
	}
	return fmt.Errorf("reach the server at %s: %w", s, err)
}
