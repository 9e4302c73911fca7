package tui

import (
	"slices"
	"sync"
)

// letter is text that was sent while the agent was busy. One that steers joins the task at its next step.
type letter struct {
	text   string
	steers bool
}

// outbox is shared with the running agent, which takes the letters that steer.
type outbox struct {
	mu      sync.Mutex
	letters []letter
}

func (o *outbox) add(l letter) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.letters = append(o.letters, l)
}

func (o *outbox) all() []letter {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.letters)
}

// take removes the letters that are wanted, and returns their texts.
func (o *outbox) take(wanted func(place int, l letter) bool) []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	var taken []string
	var left []letter
	for i, l := range o.letters {
		if wanted(i, l) {
			taken = append(taken, l.text)
		} else {
			left = append(left, l)
		}
	}
	o.letters = left
	return taken
}
