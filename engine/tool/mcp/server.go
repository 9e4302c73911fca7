package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"cinch/skills"
)

// maxTools stops a server whose list never ends.
const maxTools = 5000

type server struct {
	name    string
	config  Config
	options Options
	life    context.Context

	mu      sync.Mutex
	current *link
	// tools outlast a link, so that a restart leaves the prompt as it is.
	tools []remote
	call  *call
}

// link is one connection. session and err are set before ready is closed, and ended is closed when its process is gone.
type link struct {
	ready, ended chan struct{}
	session      *sdk.ClientSession
	err          error
	stderr       tail
}

func isClosed(signal chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (s *server) link() *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *server) offered() []remote {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tools
}

func (s *server) start() *link {
	l := &link{ready: make(chan struct{}), ended: make(chan struct{})}
	s.mu.Lock()
	s.current = l
	s.mu.Unlock()
	go func() {
		defer close(l.ended)
		l.session, l.err = s.connect(&l.stderr)
		if close(l.ready); l.err == nil {
			defer context.AfterFunc(s.life, func() { _ = l.session.Close() })()
			_ = l.session.Wait() // What it printed last says more.
			_ = l.session.Close()
		}
	}()
	return l
}

func (s *server) connect(stderr *tail) (*sdk.ClientSession, error) {
	transport, err := s.config.transport(s.options.Workspace, stderr)
	if err != nil {
		return nil, err
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "cinch", Version: s.options.Version}, &sdk.ClientOptions{
		// It offers no roots, since some servers take those in place of the folders that the user configured.
		Capabilities:       &sdk.ClientCapabilities{Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.FormElicitationCapabilities{}}},
		ElicitationHandler: s.elicit,
		// If this fails, the tools stay as they were.
		ToolListChangedHandler: func(_ context.Context, changed *sdk.ToolListChangedRequest) {
			go func() { _ = s.list(changed.Session) }()
		},
	})
	session, err := client.Connect(s.life, transport, nil)
	if err != nil {
		return nil, err
	}
	if err := s.list(session); err != nil {
		_ = session.Close()
		return nil, fmt.Errorf("list its tools: %w", err)
	}
	return session, nil
}

func (s *server) list(session *sdk.ClientSession) error {
	if hello := session.InitializeResult(); hello != nil && hello.Capabilities != nil && hello.Capabilities.Tools == nil {
		return nil
	}
	var tools []remote
	for listed, err := range session.Tools(s.life, nil) {
		if err != nil {
			return err
		}
		if tools = append(tools, s.remote(listed)); len(tools) > maxTools {
			return fmt.Errorf("it has more than the limit of %d", maxTools)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tools = tools
	return nil
}

// session starts a server again that has ended.
func (s *server) session(ctx context.Context) (*sdk.ClientSession, error) {
	l := s.link()
	if isClosed(l.ended) {
		l = s.start()
	}
	select {
	case <-l.ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if l.err != nil {
		return nil, errors.New(s.fault())
	}
	return l.session, nil
}

// fault completes the sentence "The server …".
func (s *server) fault() string {
	switch l := s.link(); {
	case !isClosed(l.ready):
		return "has not answered yet; its tools join when it does, and --mcp-wait waits longer"
	case l.err != nil:
		return "is not available: " + skills.Shorten(l.err.Error(), 200) + l.stderr.remark()
	case isClosed(l.ended):
		return "has stopped, and is started again at its next call" + l.stderr.remark()
	}
	return ""
}

// tail keeps the end of what a server prints, which would otherwise paint over the screen.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-kept, 0):]
	return len(p), nil
}

// remark has the first line that speaks of an error, or else the last.
func (t *tail) remark() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(t.text), "")), "\n")
	said := lines[len(lines)-1]
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error:") }); i >= 0 {
		said = lines[i]
	}
	if said == "" {
		return ""
	}
	return " (it printed: " + skills.Shorten(said, 200) + ")"
}
