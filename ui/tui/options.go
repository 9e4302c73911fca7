// Package tui is cinch's full-screen interface. It shows events and forms, and holds no agent logic.
package tui

import (
	"context"

	"cinch/engine"
	"cinch/engine/event"
)

// Agent is the session that the screen drives.
type Agent interface {
	// Run blocks until the run ends. The observer gets every committed event, the
	// last an event.End. Cancelling ctx interrupts. An *engine.InputError means that
	// the input was refused and nothing happened; other errors, that the journal failed.
	Run(ctx context.Context, in engine.Input, o event.Observer) error
	// SkillNames lists every skill that the user can call as /name.
	SkillNames(ctx context.Context) ([]string, error)
}

// Library is the state of the skill catalog.
type Library struct {
	Menu []event.MenuEntry
	// Total counts the enabled skills.
	Total int
	// Indexed of ToIndex skills are embedded. They are equal when nothing is left to do.
	Indexed, ToIndex int
	// Notice names a degradation, such as search by keywords only.
	Notice string
}

// Options are what Run needs.
type Options struct {
	Agent                     Agent
	Session, Model, Workspace string
	Window, MaxSteps          int
	// History is the resumed session. It may end mid-task or with a form waiting.
	History []event.Event
	// Notices come from start-up.
	Notices []string
	// Draft is text that the composer starts with. It is not sent until the user sends it.
	Draft string
	// Library gives the current state first, then each change.
	Library <-chan Library
}
