package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
)

// Listed is a model that a server has. Kind is chat, embedder or cloud.
type Listed struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Size is in bytes, and 0 if it is not known.
	Size int64 `json:"size"`
	// InUse is set for those that a session would take.
	InUse bool `json:"in_use"`
}

// Inspection is an Ollama as it stands. Close it when done.
type Inspection struct {
	*Ready
	// Version is empty if the server does not say.
	Version string
	Models  []Listed
	// NoModel says why Ready names no chat model.
	NoModel error
}

// Inspect reaches or starts the server, and downloads, asks and remembers nothing.
func Inspect(ctx context.Context, o Options, g Guide) (_ *Inspection, err error) {
	if o.DataDir, err = filepath.Abs(o.DataDir); err != nil {
		return nil, fmt.Errorf("find the data folder: %w", err)
	}
	host, err := configuredHost(o.Host)
	if err != nil {
		return nil, err
	}
	o.Passive = true
	p := &preparation{opts: o, guide: g, ready: &Ready{Host: host}, machine: thisMachine{}}
	if err := p.connect(ctx); err != nil {
		return nil, errors.Join(err, p.ready.Close())
	}
	found, remembered := &Inspection{Ready: p.ready}, loadChoices(o.DataDir)
	found.Version, _ = p.client.Version(ctx)
	_, found.NoModel = p.settleChat(ctx, remembered)
	if _, err := p.settleEmbedder(remembered, nil); err != nil {
		p.noticeKeywords(err.Error())
	}
	for _, m := range p.installed {
		listed := Listed{m.Name, "chat", m.Size, m.Name == p.ready.Model || m.Name == p.ready.EmbedModel}
		if isCloud(m) {
			listed.Kind = "cloud"
		} else if isEmbedder(m) {
			listed.Kind = "embedder"
		}
		found.Models = append(found.Models, listed)
	}
	return found, nil
}

// NamesEmbedder reports whether a model's name is that of an embedder.
func NamesEmbedder(name string) bool { return embedderName.MatchString(name) }
