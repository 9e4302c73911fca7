package replay

import (
	"errors"
	"fmt"

	"cinch/engine/event"
)

// order checks that each event can follow those before it. With one missing, every later request would be shown wrong.
type order struct {
	last   event.Event
	framed bool
	// open has every call so far, and is true for those without a result.
	open map[string]bool
}

func (o *order) admit(e event.Event) error {
	switch {
	case o.last.Seq == 0 && e.Seq != 1:
		return fmt.Errorf("the file starts at event %d, not at event 1; %s", e.Seq, howToExport)
	case o.last.Seq > 0 && e.Session != o.last.Session:
		return fmt.Errorf("session %q starts here, after %q; a file holds one session", e.Session, o.last.Session)
	case e.Seq != o.last.Seq+1:
		return fmt.Errorf("event %d follows event %d, so lines are missing, repeated or out of order", e.Seq, o.last.Seq)
	}
	o.last = e
	switch body := e.Body.(type) {
	case event.Frame:
		o.framed = true
	case event.Reply:
		if !o.framed {
			return errors.New("a reply comes before any frame, so its request is unknown")
		}
	case event.Call:
		if _, taken := o.open[body.ID]; taken || body.ID == "" {
			return fmt.Errorf("a call needs an id of its own, and this one has %q", body.ID)
		}
		o.open[body.ID] = true
	case event.Verdict:
		return o.needOpen(body.Call, body)
	case event.Ask:
		return o.needOpen(body.Call, body)
	case event.Start:
		return o.needOpen(body.Call, body)
	case event.Result:
		err := o.needOpen(body.Call, body)
		o.open[body.Call] = false
		return err
	}
	return nil
}

func (o *order) needOpen(call string, about event.Body) error {
	switch open, made := o.open[call]; {
	case !made:
		return fmt.Errorf("this %s is of call %q, which was never made", about.Type(), call)
	case !open:
		return fmt.Errorf("this %s is of call %q, which already has its result", about.Type(), call)
	}
	return nil
}
