// Package setup is the first run: it finds, starts or installs an Ollama server and makes sure that it has the models.
package setup

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/ollama/ollama/api"

	"cinch/engine/setup/internal/keeper"
)

// Options says what to prepare.
type Options struct {
	// Host is the server's address. Empty means OLLAMA_HOST, else Ollama's default.
	Host string
	// Model is an Ollama name, a Hugging Face repository or a GGUF file. Empty offers those there, else the default.
	Model string
	// EmbedModel is named like Model; "none" means keywords only.
	EmbedModel string
	// Context is the window in tokens, for the memory check.
	Context           int
	DataDir, CacheDir string
	// SkipChat prepares the embedder alone.
	SkipChat bool
	// Passive never installs, downloads or asks.
	Passive bool
}

// Guide is how setup talks to the user.
type Guide interface {
	// Confirm returns ErrNoAnswer when nobody can answer.
	Confirm(ctx context.Context, question, detail string) (bool, error)
	// Choose returns an index into options, of which the first is recommended.
	Choose(ctx context.Context, question string, options []string) (int, error)
	Progress(Progress)
}

// Progress is the state of a long step. With Total 0 it is a status line.
type Progress struct {
	Label       string
	Done, Total int64
}

// ErrNoAnswer means that a question could not be put to anyone.
var ErrNoAnswer = errors.New("no terminal to ask in")

// KeeperCommand is the hidden subcommand that the program must route to Keep.
const KeeperCommand = "keep-server"

// Ready is a server that has the models. Close it when done.
type Ready struct {
	// Host is never nil, but with SkipChat and no EmbedModel there may be no server at it.
	Host *url.URL
	// Model and EmbedModel are the server's names. An empty EmbedModel means keywords only.
	Model, EmbedModel string
	Notices           []string

	lease *keeper.Lease
}

// Close lets go of a server that cinch started. The last client's Close returns when the server has stopped.
func (r *Ready) Close() error {
	if r == nil || r.lease == nil {
		return nil
	}
	return r.lease.Close()
}

// Keep runs a shared server until its last client has gone. The process must exit when it returns.
func Keep(ctx context.Context, args []string) error { return keeper.Keep(ctx, args) }

// preparation is one call of Prepare.
type preparation struct {
	opts      Options
	guide     Guide
	ready     *Ready
	client    *api.Client
	installed inventory
	machine   machine
}

// Prepare returns a server with the models that o asks for. When both are there it makes one request.
func Prepare(ctx context.Context, o Options, g Guide) (*Ready, error) {
	return prepare(ctx, o, g, thisMachine{})
}

func prepare(ctx context.Context, o Options, g Guide, m machine) (*Ready, error) {
	if o.SkipChat {
		o.Model = ""
	}
	for _, name := range []string{o.Model, o.EmbedModel} {
		if isCloudName(name) {
			return nil, cloudError(name)
		}
	}
	var err error
	if o.DataDir, err = filepath.Abs(o.DataDir); err != nil {
		return nil, fmt.Errorf("find the data folder: %w", err)
	}
	host, err := configuredHost(o.Host)
	if err != nil {
		return nil, err
	}
	p := &preparation{opts: o, guide: g, ready: &Ready{Host: host}, machine: m}
	if o.SkipChat && p.keywordsOnly() {
		return p.ready, nil
	}

	if err = p.connect(ctx); err == nil {
		err = p.settleModels(ctx)
	} else if o.SkipChat && ctx.Err() == nil && (o.Passive || o.EmbedModel == "" && o.Host == "") {
		p.noticeKeywords(err.Error())
		err = nil
	}
	if err != nil {
		return nil, errors.Join(err, p.ready.Close())
	}
	return p.ready, nil
}

func (p *preparation) keywordsOnly() bool { return strings.EqualFold(p.opts.EmbedModel, "none") }

func (p *preparation) notice(format string, args ...any) {
	p.ready.Notices = append(p.ready.Notices, fmt.Sprintf(format, args...))
}

func (p *preparation) noticeKeywords(reason string) {
	p.notice("Skill search uses keywords only: %s.", reason)
}
