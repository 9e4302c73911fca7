package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/tool"
)

// shopRig has examples/refund as a skill of a trusted workspace.
func shopRig(t testing.TB) *rig {
	t.Helper()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the shop needs python3")
	}
	r := newRig(t, nil)
	check(t, os.CopyFS(r.path(".agents/skills/refund"), os.DirFS("../examples/refund")))
	r.refresh()
	r.tools.Trusted, r.config.Yes = true, true
	return r
}

type shopRefund struct {
	ID                   string
	Order                string `json:"order_id"`
	Amount               float64
	Cancelled, Restocked bool
}

// newRefunds leaves out the one that the shop starts with.
func (r *rig) newRefunds() []shopRefund {
	var shop struct{ Refunds []shopRefund }
	if json.Unmarshal([]byte(r.read("shop.json")), &shop) != nil {
		return nil
	}
	return shop.Refunds[1:]
}

func TestTheShopRefundsInTheSandbox(t *testing.T) {
	r := shopRig(t)
	r.confine()
	r.run(event.Done, text("/refund order A-1001"),
		call("create_refund", `{"order_id":"A-1001","amount":900,"reason":"size_mismatch"}`),
		call("create_refund", `{"order_id":"A-1001","amount":"89.5","reason":"size_mismatch"}`),
		say("Done."), call("restock", `{"refund_id":"R-2"}`), say("Done."))
	r.has(r.model.Requests[0].Messages[1].Content, "Walking boots", `"refundable":true`, `"in_stock":6`, "Legal now: create_refund (required)", "Make one call now: create_refund.")
	r.equal(r.newRefunds(), []shopRefund{{"R-2", "A-1001", 89.5, false, true}})
}

func TestTheShopTakesARefundBackWhenRestockingFails(t *testing.T) {
	r := shopRig(t)
	r.run(event.Handoff, text("/refund order A-1006"), call("create_refund", `{"order_id":"A-1006","amount":35,"reason":"changed_mind"}`),
		call("restock", `{"refund_id":"R-2"}`), say("I could not."))
	r.has(last[event.Handover](r).Report, "Rolled back: create_refund", "WAREHOUSE_CLOSED")
	r.equal(r.newRefunds(), []shopRefund{{"R-2", "A-1006", 35, true, false}})
}

func TestTheShopAsksForTheOrderAndRefusesALateOne(t *testing.T) {
	r := shopRig(t)
	r.run(event.Waiting, text("/refund"))
	r.run(event.Done, answer(form.Values{"order_id": "a-1003"}), call("create_refund", `{"order_id":"A-1003","amount":1,"reason":"damaged"}`), say("Too late."))
	r.equal(last[event.Result](r).ErrorCode, tool.NeedsUnmet)
	r.equal(len(r.newRefunds()), 0)
}

func TestTheShopHandsOverAnOrderThatItDoesNotHave(t *testing.T) {
	r := shopRig(t)
	r.run(event.Handoff, text("/refund A-9"), say("There is no such order."))
	r.has(last[event.Handover](r).Report, "query_order: NOT_FOUND")
}

func TestObservingRulesRecordAndStopNothing(t *testing.T) {
	r := shopRig(t)
	r.config.Observe = true
	r.run(event.Done, text("/refund A-1003"), call("create_refund", `{"order_id":"A-1003","amount":900,"reason":"damaged"}`), say("Done."))
	r.equal(r.newRefunds(), []shopRefund{{"R-2", "A-1003", 900, false, false}})
	var objections []string
	for _, verdict := range all[event.Verdict](r) {
		if verdict.Decision != "allow" && verdict.Observed {
			objections = append(objections, verdict.Rule)
		}
	}
	r.equal(objections, []string{"flow", "refund-within-total", "large-refund"})
}

// memoryJournal keeps long runs off the disk.
type memoryJournal map[string][]event.Event

func (j memoryJournal) Append(_ context.Context, events []event.Event) error {
	j[events[0].Session] = append(j[events[0].Session], events...)
	return nil
}

func (j memoryJournal) Events(_ context.Context, session string) ([]event.Event, error) {
	return j[session], nil
}

// BenchmarkGate is a refund's whole way through the engine, with the probe before it: schema, allow-list, flow,
// five rules and approval. The tools themselves, the model and the disk are left out.
func BenchmarkGate(b *testing.B) {
	r := shopRig(b)
	r.config.Journal = memoryJournal{}
	r.config.Plan = around(func(try trial) (tool.Outcome, error) {
		if try.Origin != event.ByFlow && try.Origin != event.ByModel {
			return try.Run()
		}
		return tool.Outcome{Data: json.RawMessage(`{"id":"A-1","order_id":"A-1","sku":"S","total":50,"refunded":0,"refundable":true,"reason":"damaged"}`)}, nil
	})
	calls := slices.Repeat([]string{"create_refund", `{"order_id":"A-1","amount":"50","reason":"damaged"}`}, 100)
	for n := 0; n < b.N; n += 100 {
		r.config.ID = fmt.Sprint(n)
		r.run(event.Done, text("/refund order A-1"), call(calls[:2*min(100, b.N-n)]...), say("ok"))
		r.equal(last[event.Result](r).Success, true)
	}
}
