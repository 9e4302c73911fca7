package engine

import (
	"context"
	"time"

	"cinch/engine/event"
	"cinch/engine/model"
)

// Warmup returns a function that has the server load the model and read the conversation so far, so that the next
// request finds both ready. It changes nothing in the session, and may run beside it.
func (s *Session) Warmup(ctx context.Context) (func(context.Context) error, error) {
	if err := s.regard(ctx); err != nil {
		return nil, err
	}
	frames, err := s.reframe(ctx)
	if err != nil {
		return nil, err
	}
	conversation, chat := s.state.conversation, s.model
	for _, frame := range frames {
		conversation.Apply(frame)
	}
	request := conversation.Aside("Hello.")
	request.MaxTokens, request.Think = 1, s.config.Think
	return func(ctx context.Context) error {
		if loader, ok := chat.(model.Loader); ok {
			if err := loader.Load(ctx); err != nil {
				return err
			}
		}
		_, err := chat.Chat(ctx, request, func(model.Delta) {})
		return err
	}, nil
}

// announce shows a phase, and before it the loading of the model if the server has dropped that.
func (s *Session) announce(ctx context.Context, next event.Live) {
	loader, ok := s.model.(model.Loader)
	// Asking costs a request, and a model that has just answered is still there.
	if ok && time.Since(s.announced) > time.Minute && s.config.Silence > 0 {
		ctx, cancel := context.WithTimeout(ctx, s.config.Silence)
		defer cancel()
		if !loader.Loaded(ctx) {
			s.observer.Live(event.Live{Phase: event.Loading})
			// The request that follows meets the same failure, and reports it.
			_ = loader.Load(ctx)
			if s.state.promptTokens > 0 {
				next.Text = reloaded
			}
		}
	}
	s.announced, s.missed = time.Now(), next.Text
	s.observer.Live(next)
}

const reloaded = "the server had unloaded the model"

// noteCache remembers what will cost the next request its cache.
func (s *state) noteCache(body event.Body) {
	switch e := body.(type) {
	case event.Frame:
		if s.frame.Model != "" && (e.Model != s.frame.Model || e.Window != s.frame.Window) {
			s.cacheMiss = "the model or its window changed"
		} else if s.promptTokens > 0 {
			s.cacheMiss = "the tools changed"
		}
	case event.Compaction:
		s.cacheMiss = "the conversation was compacted"
	case event.Reply:
		if s.cacheMiss = ""; e.Usage.PromptTokens > 0 {
			s.promptTokens = e.Usage.PromptTokens
		}
	}
}

// whyMissed adds the causes that only the server's figures show.
func (s *Session) whyMissed(usage event.Usage) string {
	const reloadMillis = 2000
	switch {
	case s.missed != "" || s.state.promptTokens == 0:
		return s.missed
	case usage.LoadMillis > reloadMillis:
		return reloaded
	case usage.CachedTokens != nil && *usage.CachedTokens < s.state.promptTokens/2:
		return "the server dropped it, perhaps for another client"
	}
	return ""
}
