package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

var errDeclined = errors.New("the download was declined")

// obtain asks once for all of needs, and adds them in order. preface opens the question's detail.
func (p *preparation) obtain(ctx context.Context, needs []need, preface string) error {
	// Losing the optional embedder, which comes last, must not cost the user the chat model.
	var dropped error
	var costs []cost
	for i, n := range needs {
		c, err := n.source.survey(ctx, p)
		if err != nil && !n.optional() {
			return err
		}
		if err != nil {
			needs, dropped = needs[:i], err
			break
		}
		costs = append(costs, c)
	}
	if err := p.approve(ctx, needs, costs, preface); err != nil {
		return err
	}
	for i, n := range needs {
		err := p.add(ctx, n)
		if refusal, ok := errors.AsType[*libraryError](err); ok && !n.named && ctx.Err() == nil {
			return p.fallBack(ctx, needs[i:], refusal)
		}
		if err != nil {
			return err
		}
	}
	return dropped
}

// fallBack offers the defaults' stand-ins on Hugging Face.
func (p *preparation) fallBack(ctx context.Context, needs []need, refusal *libraryError) error {
	for i, n := range needs {
		switch {
		case n.named:
		case n.chat:
			needs[i].source = &repository{id: hubModel}
		default:
			needs[i].source = &repository{id: hubEmbedder}
		}
	}
	reason := fmt.Sprintf("Ollama's library did not supply %s (%v)", refusal.model, refusal.cause)
	if err := p.obtain(ctx, needs, reason+". Hugging Face has an alternative.\n"); err != nil {
		return fmt.Errorf("%s, and %w", reason, err)
	}
	return nil
}

// approve checks that the machine has room, and asks before any download.
func (p *preparation) approve(ctx context.Context, needs []need, costs []cost, preface string) error {
	var names, lines []string
	for i, c := range costs {
		if c.download != "" {
			names, lines = append(names, needs[i].source.name()), append(lines, c.download)
		}
	}
	warning, err := p.checkRoom(needs, costs)
	if err != nil {
		return err
	}
	if warning != "" {
		p.notice("%s", warning)
		lines = append(lines, warning)
	}
	if len(names) == 0 {
		return nil
	}
	what := strings.Join(names, " and ")
	switch yes, err := p.guide.Confirm(ctx, "Download "+what+"?", preface+strings.Join(lines, "\n")); {
	case errors.Is(err, ErrNoAnswer):
		return fmt.Errorf("download %s: %w; pass --yes to allow it", what, err)
	case err != nil:
		return err
	case !yes:
		return fmt.Errorf("%w; run cinch again to accept it, or name a model that you have with --model or --embed-model", errDeclined)
	}
	return nil
}

func (p *preparation) add(ctx context.Context, n need) error {
	unlock, err := p.lockDownloads(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	// Another process may have added the model while this one asked or waited.
	name := n.source.name()
	if err = p.list(ctx); err == nil && p.installed.local(name) == "" {
		if err := n.source.add(ctx, p); err != nil {
			return err
		}
		err = p.list(ctx)
	}
	if err != nil {
		return fmt.Errorf("list Ollama's models: %w; check that the server is still running", err)
	}
	m, _ := p.installed.find(name)
	switch {
	case isCloud(m):
		return cloudError(name)
	case n.chat:
		p.ready.Model = cmp.Or(m.Name, name)
	default:
		p.ready.EmbedModel = cmp.Or(m.Name, name)
	}
	return nil
}

func (p *preparation) downloadDir() string {
	return filepath.Join(cmp.Or(p.opts.CacheDir, p.opts.DataDir), "downloads")
}

// lockDownloads lets one process at a time download or install.
func (p *preparation) lockDownloads(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(p.downloadDir(), 0o700); err != nil {
		return nil, fmt.Errorf("make the download folder: %w", err)
	}
	lock := flock.New(filepath.Join(p.downloadDir(), ".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		p.guide.Progress(Progress{Label: "Waiting for another cinch to finish its download"})
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("lock the download folder: %w", err)
	}
	return func() { lock.Close() }, nil
}

// meter reports a step's progress, at most ten times a second and at its end.
func (p *preparation) meter(label string) func(done, total int64) {
	var lastTime time.Time
	var last Progress
	return func(done, total int64) {
		next := Progress{Label: label, Done: done, Total: total}
		if next != last && (done == total || time.Since(lastTime) >= 100*time.Millisecond) {
			last, lastTime = next, time.Now()
			p.guide.Progress(next)
		}
	}
}
