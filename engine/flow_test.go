package engine_test

import (
	"strings"
	"testing"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/tool"
)

// tripManifest's tools log their names, and print the file of that name.
const tripManifest = `
tools:
  - {name: price, effect: read, run: [sh, -c, &run 'echo $0 >> log; cat $0', price]}
  - {name: city, effect: read, run: [sh, -c, *run, city], parameters: {type: object, required: [name]}}
  - {name: flight, run: [sh, -c, *run, flight]}
  - {name: hotel, run: [sh, -c, *run, hotel]}
  - {name: car, run: [sh, -c, *run, car]}
  - {name: cancel, run: [sh, -c, 'tee -a log']}
flow:
  - {tool: price, probe: true}
  - {tool: city}
  - {tool: flight, needs: [price, city], when: results.price < 100, required: true, undo: {tool: cancel, args: {id: results.flight}}}
  - {tool: hotel, needs: flight, undo: {tool: cancel, args: {id: results.hotel}}}
  - {tool: car, needs: hotel}
`

func tripRig(t *testing.T, extra string) *rig {
	return rigWith(t, tripManifest+extra, map[string]string{"price": "50", "city": "Oslo", "flight": "F1", "hotel": "H1", "car": "C1"})
}

func (r *rig) log() string { return strings.Join(strings.Fields(r.read("log")), " ") }

var (
	city   = call("city", `{"name":"Oslo"}`)
	flight = call("flight", `{}`)
	hotel  = call("hotel", `{}`)
	car    = call("car", `{}`)
)

func TestAFlowWalksBackToWhatIsMissing(t *testing.T) {
	r := tripRig(t, "")
	r.config.MaxSteps = 2
	r.run(event.StepLimit, text("go"), flight, city)
	r.has(r.newest(), "NEEDS_UNMET", "Call city first", "Step 2 of 5", "Done: price", "Legal now: city (if needed)", "Later: flight, hotel, car")
	r.equal(r.log(), "price city")

	// The probe runs on resume, and again before the write.
	r.run(event.Done, engine.Input{}, flight, say("ok"))
	r.equal(r.log(), "price city price price flight")
	r.equal(last[event.Flow](r).Steps[3].Status, event.StepReady)
	r.eachRequestExtendsTheLast()
	r.everyCallHasOneResult()
}

func TestAProbeSeesWhatChangedWhileAnApprovalWaited(t *testing.T) {
	r := tripRig(t, "")
	r.config.Yes = false
	r.run(event.Waiting, text("go"), city, flight)
	r.write("price", "500")
	r.run(event.Done, answer(form.Values{"approve": true}), say("It is too dear now."))
	r.has(r.newest(), "allowed only when results.price < 100")
	r.lacks(r.log(), "flight")
}

func TestNoAnswerIsAcceptedBeforeARequiredStep(t *testing.T) {
	r := tripRig(t, "")
	r.equal(r.run(event.Done, text("go"), city, say("Booked!"), flight, say("Booked.")).Text, "Booked.")
	r.has(r.run(event.Handoff, text("again"), say("Booked!"), say("Booked!"), say("Booked!")).Text, "answered too soon")

	r = tripRig(t, "")
	r.config.Yes = false
	r.run(event.Waiting, text("go"), city, flight)
	r.has(r.run(event.Handoff, answer(form.Values{"approve": false}), say("As you wish.")).Text, "flight did not run")
}

func TestABrokenChainRollsBackInReverse(t *testing.T) {
	r := tripRig(t, "")
	r.write("car", `{"success":false,"error_code":"NONE_LEFT"}`)
	r.config.MaxSteps = 5
	r.run(event.StepLimit, text("go"), city, flight, hotel, car, hotel)
	r.has(r.log(), `car {"id":"H1"} {"id":"F1"}`)
	r.has(r.newest(), "Rolled back after the failure: hotel, flight", "Legal now: flight")
	r.equal(last[event.Result](r).ErrorCode, tool.NeedsUnmet)
}

func TestAChainThatAlwaysBreaksIsHandedOver(t *testing.T) {
	r := tripRig(t, "")
	r.write("hotel", `{"success":false,"error_code":"FULL"}`)
	r.has(r.run(event.Handoff, text("go"), city, flight, hotel, flight, hotel, flight, hotel).Text, "Rolled back: flight", "FULL")
}

func TestAFailedUndoIsHandedOverAtOnce(t *testing.T) {
	r := tripRig(t, "rules: [{tool: cancel, require: 'false'}]")
	r.write("hotel", `{"success":false}`)
	r.has(r.run(event.Handoff, text("go"), city, flight, hotel).Text, "the rollback did not finish")
}

func TestThreeFailedStepsHandOverAndARedTestIsNone(t *testing.T) {
	r := rigWith(t, "notify: [sh, -c, 'cat >> notified']", nil)
	r.config.Without = []string{"repair"}
	miss, red := call("read_file", `{"path":"nope"}`), call("shell", `{"command":"exit 1"}`)
	r.run(event.Done, text("go"), red, red, red, miss, miss, red, miss, say("ok"))

	end := r.run(event.Handoff, text("find it"), miss, miss, miss)
	r.has(end.Text, "Goal: find it", "NOT_FOUND", "Suggested next step")
	r.equal(r.read("notified"), end.Text+"\nSession: s\n")
	r.equal(end.Form.Fields[0].Options, []string{"retry", "guide", "stop"})

	r.run(event.Handoff, answer(form.Values{"action": "guide", "guidance": "look in docs"}), miss, miss, miss)
	r.has(last[event.Hint](r).Text, "look in docs")
	r.run(event.Handoff, answer(form.Values{"action": "retry"}), miss, miss, miss)
	r.equal(r.run(event.Handoff, answer(form.Values{"action": "stop"})).Form, (*form.Form)(nil))
	r.eachRequestExtendsTheLast()
}

func TestInputsComeFromTheRequestOrAFormAndNeverFromAnEarlierTask(t *testing.T) {
	r := rigWith(t, `
inputs: [{name: order_id, label: "Which order?", required: true}]
tools: [{name: look, effect: read, run: [tee, -a, log]}]
flow: [{tool: look, args: {id: answers.order_id}}]
`, nil)
	r.run(event.Done, text("check order A-7 please"), say("ok"))
	r.equal(r.run(event.Waiting, text("check another")).Form.Fields[0].Label, "Which order?")
	r.run(event.Done, answer(form.Values{"order_id": "B-2"}), say("ok"))
	r.run(event.Waiting, text("and one more"))
	r.run(event.Done, engine.Input{Answer: &form.Answer{Declined: true}}, say("ok"))
	r.equal(r.log(), `{"id":"A-7"} {"id":"B-2"}`)
}
