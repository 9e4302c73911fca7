package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/tool"
)

// Parting compares a recorded session with a candidate's run of the same requests.
type Parting struct {
	Session string `json:"session"`
	Same    bool   `json:"same"`
	// Shared holds the moves up to the first that differs. Recorded and Candidate hold the rest of each side.
	Shared    []Move `json:"shared"`
	Recorded  []Move `json:"recorded"`
	Candidate []Move `json:"candidate"`
	// The last answers. Their wording is not compared.
	RecordedAnswer  string `json:"recorded_answer"`
	CandidateAnswer string `json:"candidate_answer"`
}

// Move is a request, the choice of a skill, a call or a task's end.
type Move struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Outcome tells what the rules said of a call, where that was not to allow it.
	Outcome string `json:"outcome,omitempty"`
}

const (
	denied = "denied"
	asked  = "asked about"
)

// objection is the strictest verdict on a call, or empty.
func (c *call) objection() string {
	switch {
	case len(c.rules("deny")) > 0:
		return denied
	case len(c.rules("ask")) > 0:
		return asked
	}
	return ""
}

func (c *call) rules(decision string) (names []string) {
	for _, verdict := range c.verdicts {
		if verdict.Decision == decision {
			names = append(names, verdict.Rule)
		}
	}
	return names
}

// moves leaves out grounding, the forms and a flow's reads that no rule objects to, which follow from the rest.
func (t *trace) moves() (moves []Move) {
	for i, e := range t.events {
		switch body := e.Body.(type) {
		case event.User:
			moves = append(moves, Move{Kind: "request", Text: body.Text})
		case event.Choice:
			moves = append(moves, Move{Kind: "skill", Text: cmp.Or(body.Skill, "none")})
		case event.Call:
			if c := t.call(body.ID); body.Origin == event.ByModel || body.Undoes != "" || body.Origin == event.ByFlow && c.result.ErrorCode == tool.Interrupted {
				moves = append(moves, c.move())
			} else if body.Origin == event.ByFlow && c.objection() != "" && !slices.Contains(moves, c.move()) {
				// How often a probe runs depends on the forms, so it counts once.
				moves = append(moves, c.move())
			}
		case event.End:
			if body.Reason != event.Waiting && body.Reason != event.Interrupted && t.endsTask(i) && !t.goesOn(i) {
				moves = append(moves, Move{Kind: "end", Text: string(body.Reason)})
			}
		}
	}
	return moves
}

// goesOn reports whether the end at this place is not its task's last.
func (t *trace) goesOn(place int) bool {
	for i := place + 1; i < len(t.events); i++ {
		if _, requested := t.events[i].Body.(event.User); requested || t.endsTask(i) {
			return !requested
		}
	}
	return false
}

func (c *call) move() Move {
	move := Move{Kind: "call", Text: c.Tool + " " + jsonText(decode(c.Args))}
	switch c.objection() {
	case denied:
		move.Outcome = fmt.Sprintf("%s by %s", denied, strings.Join(c.rules("deny"), ", "))
	case asked:
		move.Outcome = fmt.Sprintf("%s by %s", asked, strings.Join(c.rules("ask"), ", "))
	}
	if code := c.result.ErrorCode; code == tool.UnknownTool || code == tool.NotLoaded || code == tool.BadArgs {
		move.Outcome = code
	}
	return move
}

func part(was, now *trace) Parting {
	recorded, candidate := was.moves(), now.moves()
	n := 0
	for n < min(len(recorded), len(candidate)) && recorded[n] == candidate[n] {
		n++
	}
	// A recording that breaks off has nothing to say of what comes after.
	unfinished := len(recorded) > 0 && recorded[len(recorded)-1].Kind != "end"
	if unfinished && n == len(recorded) {
		candidate = candidate[:n]
	}
	return Parting{
		Session: was.events[0].Session, Same: n == len(recorded) && n == len(candidate),
		Shared: append([]Move{}, recorded[:n]...), Recorded: append([]Move{}, recorded[n:]...), Candidate: append([]Move{}, candidate[n:]...),
		RecordedAnswer: was.answer(), CandidateAnswer: now.answer(),
	}
}

func (t *trace) answer() string {
	for i, e := range slices.Backward(t.events) {
		if end, _ := e.Body.(event.End); t.endsTask(i) && end.Reason == event.Done {
			return end.Text
		} else if t.endsTask(i) {
			break
		}
	}
	return ""
}
