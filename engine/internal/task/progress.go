package task

import (
	"maps"
	"regexp"
	"slices"

	"cinch/engine/event"
)

// Progress tells by effects whether a task moves: a step does if it changes something, or has a call that works with a new result.
type Progress struct {
	// Idle counts the steps since the last that moved.
	Idle int
	// Repeated is set when the last call had been made before, with the same result and no other change since, until the model is told.
	Repeated bool
	// Unmended is set likewise when a command has failed exactly as it did before the changes since.
	Unmended bool
	// lastFailure is the latest command that failed, with its output, and edits holds the key of each that was made.
	lastFailure string
	edits       []string
	// tries holds what each call gave since the last change, by its key.
	tries map[string]try
}

// incidental is what differs between two runs of the same tests: a time, an address, or where the whole output is kept.
var incidental = regexp.MustCompile(`\d+\.\d+ ?m?s\b|0x[0-9a-f]{6,}|result://\w+`)

type try struct {
	outcome string
	times   int
	// exited is set for a command that ran and failed.
	worked, exited bool
}

func (p *Progress) apply(body event.Body) {
	switch e := body.(type) {
	case event.Reply:
		p.Idle, p.Repeated, p.Unmended = p.Idle+1, false, false
	case event.Resume:
		*p = Progress{}
	case event.Rollback, event.Compaction:
		// The model may rightly do or read the same again.
		p.tries = nil
	case event.Hint:
		switch e.Cause {
		case event.SameResult:
			p.Repeated, p.Unmended = false, false
		case event.Steering:
			*p = Progress{}
		}
	}
}

func (p *Progress) note(call *Call, result event.Result) {
	if call.Origin != event.ByModel || result.ErrorCode == event.CodeInterrupted {
		return
	}
	key := Key(call.Tool, call.Args)
	earlier := p.tries[key]
	// Waiting for a job is the same call again and again.
	_, job := result.Exit()
	// An error's text often holds a time or a temporary name, so two failures are alike if they end alike.
	now := try{result.View, 1, result.Worked(), result.Success && !result.Worked()}
	if !now.worked {
		now.outcome = result.ErrorCode + result.Summary
	}
	p.Repeated = earlier.times > 0 && earlier.outcome == now.outcome && job == ""
	if now.exited {
		failure := key + incidental.ReplaceAllString(string(result.Data), "")
		p.Unmended, p.lastFailure = p.lastFailure == failure && earlier.times == 0, failure
	}
	// The same edit can be made again only after it was taken back.
	goesRound := call.Tool == "edit_file" && result.Success && slices.Contains(p.edits, key)
	if call.Tool == "edit_file" && result.Success && !goesRound {
		p.edits = append(p.edits, key)
	}
	if p.tries == nil || result.Touched.Any() {
		p.tries = map[string]try{}
	}
	if now.worked && !p.Repeated {
		// What was just learnt or done may be what a failed call lacked.
		maps.DeleteFunc(p.tries, func(_ string, old try) bool { return !old.worked })
	}
	if p.Repeated {
		now.times += earlier.times
	}
	if p.tries[key] = now; !goesRound && !p.Repeated && (result.Touched.Any() || now.worked) {
		p.Idle = 0
	}
}

// Futile reports whether a command has failed twice in the same way, with no progress since.
// Calls that are refused need no such count, since each is a failure that leads to a hand-over.
func (p *Progress) Futile(key string) bool { return p.tries[key].times > 1 && p.tries[key].exited }
