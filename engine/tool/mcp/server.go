package mcp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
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
	end          func()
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
	life, end := context.WithCancel(s.life)
	l.end = end
	s.mu.Lock()
	s.current = l
	s.mu.Unlock()
	go func() {
		defer close(l.ended)
		defer end()
		transport, stop, err := s.config.transport(s.options.Workspace, &l.stderr)
		if err == nil {
			defer stop()
			context.AfterFunc(life, stop)
			l.session, err = s.connect(life, transport)
			if older := olderTransport(transport); err != nil && older != nil && life.Err() == nil {
				if session, refused := s.connect(life, older); refused == nil {
					l.session, err = session, nil
				}
			}
		}
		if l.err = err; err != nil && stop != nil {
			stop() // All that it printed is then in.
		}
		if close(l.ready); err == nil {
			context.AfterFunc(life, func() { _ = l.session.Close() })
			_ = l.session.Wait() // What it printed last says more.
		}
	}()
	return l
}

// drop returns when the link has ended, so that the next call starts afresh.
func (l *link) drop() {
	l.end()
	<-l.ended
}

// dropIfHung follows a call that took too long.
func (l *link) dropIfHung() {
	if !isClosed(l.ready) || l.err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*exitWait)
	defer cancel()
	answered := make(chan bool, 1)
	go func() {
		err := l.session.Ping(ctx, nil)
		answered <- err == nil || isAnswer(err)
	}()
	select {
	case alive := <-answered:
		if alive {
			return
		}
	case <-ctx.Done():
	}
	l.drop()
}

func (s *server) connect(ctx context.Context, transport sdk.Transport) (*sdk.ClientSession, error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "cinch", Version: s.options.Version}, &sdk.ClientOptions{
		// It offers no roots, since some servers take those in place of the folders that the user configured.
		Capabilities:       &sdk.ClientCapabilities{Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.FormElicitationCapabilities{}}},
		ElicitationHandler: s.elicit,
		// If this fails, the tools stay as they were.
		ToolListChangedHandler: func(_ context.Context, changed *sdk.ToolListChangedRequest) {
			go func() { _ = s.list(changed.Session) }()
		},
	})
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		return nil, err
	}
	if err := s.list(session); err != nil {
		go session.Close()
		return nil, fmt.Errorf("list its tools: %w", err)
	}
	return session, nil
}

func (s *server) list(session *sdk.ClientSession) error {
	if hello := session.InitializeResult(); hello != nil && hello.Capabilities != nil && hello.Capabilities.Tools == nil {
		return nil
	}
	var tools []remote
	count := 0
	for listed, err := range session.Tools(s.life, nil) {
		if err != nil {
			return err
		}
		if count++; count > maxTools {
			return fmt.Errorf("it has more than the limit of %d", maxTools)
		}
		if s.config.offers(listed.Name) {
			tools = append(tools, s.remote(listed))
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
		return "is not available: " + withoutSecrets(l.err) + l.stderr.remark()
	case isClosed(l.ended):
		return "has stopped, and is started again at its next call" + l.stderr.remark()
	}
	return ""
}

var address = regexp.MustCompile(`(https?://)(?:[^/@\s"]*@)?([^/?\s"]*)[^\s"]*`)

// withoutSecrets shortens each address in an error to its host, since the rest often holds a key.
func withoutSecrets(err error) string {
	return skills.Shorten(address.ReplaceAllString(err.Error(), "$1$2"), 200)
}
