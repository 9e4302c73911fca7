package task

import (
	"slices"

	"cinch/engine/event"
)

// Repair is something that the harness did between calls. At counts the steps before it.
type Repair struct {
	At   int
	What string
}

var repairs = map[event.Cause]string{
	event.EmptyReply: "empty reply", event.BotchedCall: "malformed call", event.InventedResult: "made-up result", event.LoopingReply: "looping reply",
	event.CutReply: "reply cut off", event.RepeatedCall: "repeated call", event.BadArguments: "bad arguments",
	event.Unproven: "answer turned down", event.Unfinished: "answered too soon",
}

func (s *State) repaired(what string) { s.Repairs = append(s.Repairs, Repair{len(s.Steps), what}) }

func (s *State) hint(hint event.Hint) {
	if what, ok := repairs[hint.Cause]; ok {
		s.repaired("repair: " + what)
	}
	if hint.Cause == event.Steering {
		s.repaired("steered by you")
	}
	if hint.Cause == event.PlanNext || hint.Cause == event.Steering {
		s.Planned = nil
	}
}

// takeUp drops the planned steps before a call's, and its own unless the call only reads for it.
func (s *State) takeUp(call event.Call) {
	if call.Planned == nil {
		return
	}
	if at := slices.Index(s.Planned, *call.Planned); at >= 0 {
		if !call.Prepares() {
			at++
		}
		s.Planned = s.Planned[at:]
	}
}

func (s *State) skip() {
	if len(s.Planned) > 0 {
		s.repaired("skipped: " + s.Planned[0].String())
		s.Planned = s.Planned[1:]
	}
}
