package engine

import (
	"slices"
	"strings"

	"cinch/engine/tool"
)

// Mode is how much the model may do unasked. Rules and the sandbox hold in each.
type Mode int32

const (
	// AskMode asks before each write and command.
	AskMode Mode = iota
	// AutoMode approves what Config.Yes does, with which a session starts in it.
	AutoMode
	// ReadOnlyMode refuses each write and command.
	ReadOnlyMode
)

var modeNames = []string{"ask", "auto", "read-only"}

func (m Mode) String() string { return modeNames[m] }

// ParseMode takes a mode's name in any letter case.
func ParseMode(name string) (mode Mode, known bool) {
	at := slices.IndexFunc(modeNames, func(known string) bool { return strings.EqualFold(known, name) })
	return Mode(max(at, 0)), at >= 0
}

// Mode may be called during a run, as may SetMode, which holds from the next call on.
func (s *Session) Mode() Mode { return Mode(s.mode.Load()) }

// SetMode changes the mode. It is not kept when the session is opened again.
func (s *Session) SetMode(mode Mode) { s.mode.Store(int32(mode)) }

// checkMode lets a rollback finish, and the user run their own commands.
func (s *Session) checkMode(a admission) error {
	if s.Mode() != ReadOnlyMode || !a.plan.Writes || a.call.Undoes != "" || a.call.TypedByUser() {
		return nil
	}
	return tool.Errorf(tool.NotAllowed, "The user has set read-only mode, so no file can be changed and no command run. Only read, and say what you would do.")
}
