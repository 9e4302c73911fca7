// Package setup is the first run: it finds, starts or installs an Ollama server and makes sure that it has the models.
package setup

import (
	"context"
	"errors"
	"net/url"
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
	// Host is nil only when SkipChat is set and no embedder is in use.
	Host *url.URL
	// Model and EmbedModel are the server's names. An empty EmbedModel means keywords only.
	Model, EmbedModel string
	Notices           []string
}

// Prepare returns a server with the models that o asks for.
func Prepare(context.Context, Options, Guide) (*Ready, error) { return nil, errors.ErrUnsupported }

// Close lets go of the server.
func (r *Ready) Close() error { return nil }

// Keep runs a shared server until its last client has gone.
func Keep(context.Context, []string) error { return errors.ErrUnsupported }
