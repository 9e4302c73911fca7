package engine_test

import (
	"testing"

	"cinch/engine/event"
)

func heldRig(t *testing.T, dialect string) *rig {
	r := tripRig(t, "allow: [price, city, flight, hotel, car, cancel]\n")
	r.config.Dialects.Setting = dialect
	return r
}

func TestToolsThatTakeNoCodeAreOfferedOnlyWhenTheyAreLegal(t *testing.T) {
	r := heldRig(t, "blocks")
	end := r.run(event.Done, text("Book me a flight"),
		say(`{"action": "price", "arguments": {}}`), say(`{"action": "city", "arguments": {"name": "Oslo"}}`),
		// A server that ignores the schema lets a block through.
		say("```call flight\n{}\n```"), say(`{"action": "final_answer", "arguments": {"text": "Booked."}}`))
	r.equal(end.Text, "Booked.")
	r.equal(r.log(), "price city price flight")

	first, last := string(r.model.Requests[0].Format), string(r.lastRequest().Format)
	r.has(first, `["price"]`, `["city"]`, `["cancel"]`, `["final_answer"]`)
	r.lacks(first, `["flight"]`, `["hotel"]`, `["shell"]`, `["read_file"]`)
	r.has(last, `["hotel"]`)
	r.lacks(last, `["car"]`)
	r.has(r.newest(), "The request was: Book me a flight", "final_answer")
	r.lacks(r.newest(), "Legal now")
	r.eachRequestExtendsTheLast()
}

func TestNoOtherTaskIsHeldToASchema(t *testing.T) {
	observing, withShell := heldRig(t, "blocks"), tripRig(t, "allow: [price, city, flight, hotel, car, cancel, shell]\n")
	observing.config.Observe, withShell.config.Dialects.Setting = true, "blocks"
	for _, r := range []*rig{observing, withShell, heldRig(t, "native")} {
		r.config.MaxSteps = 1
		r.run(event.StepLimit, text("go"), city)
		r.equal(len(r.lastRequest().Format), 0)
	}
}

func TestAHeldTaskWithNoFlowIsToldHowToAnswer(t *testing.T) {
	r := rigWith(t, "allow: [read_file]\n", nil)
	r.config.Dialects.Setting = "blocks"
	r.run(event.Done, text("hello"), say(`{"action": "final_answer", "arguments": {"text": "Hello."}}`))
	r.has(r.newest(), "final_answer")
}

func TestABlockForAToolThatIsNotAllowedIsRefusedByTheGate(t *testing.T) {
	r := rigWith(t, "allow: [shell]\n", nil)
	r.config.Dialects.Setting = "blocks"
	r.run(event.Done, text("go"), say("```write_file a.txt\nx\n```"), say("I may not."))
	r.has(r.newest(), "NOT_ALLOWED")
}
