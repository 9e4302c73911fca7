package tui

import (
	"testing"
	"time"

	"cinch/engine/event"
)

func TestEachPhaseShowsItsOwnTimeAndSpeed(t *testing.T) {
	at := func(seconds float64) time.Time {
		return time.Unix(0, 0).Add(time.Duration(seconds * float64(time.Second)))
	}
	var p phase
	shows := func(seconds float64, want string) {
		t.Helper()
		if got := p.facts(at(seconds)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	p.note(event.Live{Phase: event.Loading}, at(0))
	shows(7.5, "7s")
	p.note(event.Live{Phase: event.Reading, Text: "the tools changed"}, at(8))
	shows(20, "12s · not cached: the tools changed")
	for i := range 17 {
		p.note(event.Live{Phase: event.Writing, Text: "a"}, at(20+float64(i)/8))
	}
	shows(22, "2s · 8.0 tok/s")
	shows(31, "11s · silent for 9s")
}
