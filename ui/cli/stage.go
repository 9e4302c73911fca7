package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"cinch/engine"
	"cinch/engine/eval"
	"cinch/engine/model"
	"cinch/engine/sandbox"
	"cinch/engine/setup"
	"cinch/skills"
	"cinch/store"
)

// startersOnly is the --library that adds nothing.
const startersOnly = "starter"

// stagehand gives an eval's isolation the user's library, rules and settings.
type stagehand struct {
	connector
	eval.Isolation
	catalog *store.DB
	library *skills.Library
}

// newStagehand takes the user's library, or else the starter skills and the given sources.
func newStagehand(ctx context.Context, cn connector, sources []string) (*stagehand, error) {
	folder, err := os.MkdirTemp("", "cinch-stage-")
	if err != nil {
		return nil, err
	}
	cn.onClose(func() error { return sandbox.RemoveScratch(folder) })
	h, s := &stagehand{connector: cn, catalog: cn.db}, cn.settings
	h.Isolation = eval.Isolation{
		Folder: resolved(folder)[0], Private: cn.places.private(), Prepare: h.prepare, Outfit: h.outfit,
		CopyCatalog: func(ctx context.Context, path string) (eval.Catalog, error) { return h.catalog.CopySkills(ctx, path) },
		Library:     skills.Config{DataDir: cn.places.data, PackageDir: cn.places.cache, Ranking: s.Search.Ranking},
		Settings:    []any{s.Search.Ranking, s.CommandWait, s.AllowLoopback, s.AllowNetwork, s.AllowRead, s.AllowWrite, s.AllowEnv, s.Yes, s.Unconfined, cn.trusted},
	}
	if h.Rules, err = outfitter(cn).harnesses(); err != nil {
		return nil, err
	}
	if len(sources) > 0 {
		return h, h.fixLibrary(ctx, sources)
	}
	h.Library.Home, h.Library.Lender, h.Library.List = cn.places.home, cn.workspace, cn.trustedList()
	h.library, err = cn.library(ctx)
	return h, err
}

func (h *stagehand) fixLibrary(ctx context.Context, sources []string) (err error) {
	if h.catalog, err = h.db.CopyVectors(ctx, filepath.Join(h.Folder, "library.db")); err != nil {
		return err
	}
	h.onClose(h.catalog.Close)
	h.library = skills.New(skills.Config{Catalog: h.catalog, DataDir: h.Folder, CacheDir: filepath.Join(h.Folder, "cache")})
	if _, err := h.library.Refresh(ctx); err != nil {
		return err
	}
	return addLibraries(ctx, h.library, slices.DeleteFunc(slices.Clone(sources), func(source string) bool { return source == startersOnly }))
}

// connect opens a chat model, and embeds the library once for all sessions.
func (h *stagehand) connect(ctx context.Context, name string) (chat model.Model, embedder string, err error) {
	ready, err := h.finder().Serve(ctx, setup.Options{Model: name}, h.library)
	if err != nil {
		return nil, "", err
	}
	if chat, err = h.finder().OpenChat(ctx, ready); err != nil {
		return nil, "", err
	}
	return chat, ready.Embedder, h.embed(ctx, h.library)
}

func (h *stagehand) embed(ctx context.Context, library *skills.Library) error {
	meter := meter{Streams: h.Streams}
	defer meter.Finish()
	return library.Embed(ctx, meter.counter("Embedding", slowToEmbed))
}

func (h *stagehand) prepare(ctx context.Context, library *skills.Library, report skills.Report) error {
	for _, line := range append(report.Errors, warningLines(slices.DeleteFunc(report.Warnings, func(w skills.Warning) bool { return !w.Fatal }), 5)...) {
		h.notice(line)
	}
	if embedder := h.library.Embedder(); embedder != nil {
		library.UseEmbedder(embedder)
	}
	return h.embed(ctx, library)
}

func (h *stagehand) outfit(workspace, cache string, library *skills.Library) (wired engine.Config, release func(), err error) {
	scratch := *h.workplace
	scratch.workspace, scratch.places.cache, scratch.trusted, scratch.closers, scratch.holdNotices = workspace, cache, true, nil, true
	outfits, id := outfitter{&scratch}, store.NewSessionID()
	tools, err := outfits.tools(library, id)
	if err == nil {
		tools.Harnesses, err = outfits.addHarnessOf(slices.Clone(h.Rules), filepath.Join(workspace, ".cinch"), true)
	}
	for _, notice := range slices.Clone(scratch.notices) {
		h.notice(notice)
	}
	wired = outfits.engineConfig(id, tools, library)
	wired.SpeedFolder = h.places.speeds()
	return wired, scratch.close, err
}
