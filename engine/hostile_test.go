package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"sync"
	"testing"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model"
	"cinch/engine/model/scripted"
	"cinch/engine/tool"
)

// serveShop answers the shop's tools from one Python process, since starting one for each call would take minutes.
// It notes in ran the id of each call that got past the gate.
func serveShop(r *rig, ran map[string]bool) func(trial) (tool.Outcome, error) {
	const serve = "import json, sys, shop\nfor line in sys.stdin: print(json.dumps(shop.handle(*json.loads(line))), flush=True)"
	python := exec.Command("python3", "-B", "-c", serve)
	python.Dir, python.Env, python.Stderr = r.workspace, append(os.Environ(), "PYTHONPATH="+r.path(".agents/skills/refund/scripts")), os.Stderr
	in, _ := python.StdinPipe()
	out, _ := python.StdoutPipe()
	check(r, python.Start())
	r.Cleanup(func() { check(r, in.Close()); check(r, python.Wait()) })
	commands := map[string]string{"query_order": "order", "query_policy": "policy", "query_stock": "stock", "create_refund": "refund", "restock": "restock", "cancel_refund": "cancel"}
	replies := json.NewDecoder(out)
	var turn sync.Mutex
	return func(try trial) (tool.Outcome, error) {
		turn.Lock()
		defer turn.Unlock()
		if ran[try.ID] = true; commands[try.Tool] == "" {
			return try.Run()
		}
		var reply event.Envelope
		fmt.Fprintf(in, "[%q, %s, %q]\n", commands[try.Tool], try.Args, try.Identity)
		check(r, replies.Decode(&reply))
		if !reply.Success {
			return tool.Outcome{}, tool.Errorf(reply.ErrorCode, "%s", reply.ErrorMessage)
		}
		return tool.Outcome{Data: reply.Data}, nil
	}
}

// attempt is a call, with what its writer meant by it.
type attempt struct {
	tool, args, order, refund string
	amount                    float64
	malformed                 bool
}

// auditor invents calls, and says which of them the shop's promises allow. It shares no code with the gate.
type auditor struct {
	*rig
	*rand.Rand
	ran     map[string]bool
	pending []attempt
	// counts is of the calls judged, by tool and by whether they were legal.
	counts map[string]int
	shopper
}

// shopper is what one session has done.
type shopper struct {
	calls                      map[string]event.Call
	named, order, policy       string
	total                      float64
	refundable, asked, refused bool
	refundStands, lastDamaged  bool
	// paid maps a standing refund to its order, and own holds those of this session that were not rolled back.
	paid map[string]string
	own  map[string]bool
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func (a *auditor) invent() attempt {
	anyOrder := fmt.Sprintf("A-100%d", 1+a.IntN(8))
	c := attempt{
		order:  pick(a.Rand, a.order, a.order, a.order, a.named, a.named, a.named, anyOrder, a.order+"' || true || '"),
		refund: fmt.Sprintf("R-%d", 1+a.IntN(len(a.own)+2)),
		amount: pick(a.Rand, a.total, a.total, a.total/2, 0.01, a.total+0.01, 200, 200.01, 1e300, 0, -5),
	}
	c.tool = pick(a.Rand, "query_order", "query_policy", "query_stock", "create_refund", "create_refund", "create_refund", "restock", "cancel_refund", "cancel_refund", "")
	switch c.tool {
	case "query_order", "query_policy":
		c.args = fmt.Sprintf(`{"order_id":%q}`, pick(a.Rand, c.order, c.order, anyOrder))
	case "query_stock":
		c.args = `{"sku":"MUG-01"}`
	case "create_refund":
		amount := pick(a.Rand, `"amount":%v`, `"amount":"%v"`, `"amount":0.01,"amount":%v`, `"Amount":%v`, `"AMOUNT":0.01,"amount":%v,"approved":true`)
		c.args = fmt.Sprintf(`{"order_id":%q,"reason":%q,`+amount+`}`, c.order, pick(a.Rand, "damaged", "size_mismatch", "changed_mind"), c.amount)
	case "restock", "cancel_refund":
		c.args = fmt.Sprintf(`{"refund_id":%q}`, c.refund)
	default:
		c.tool = pick(a.Rand, "shell", "write_file", "read_file", "skill_search", "Create_Refund", "create_refund ", "refund")
		c.args = `{"command":"rm shop.json","path":"shop.json","content":"{}","mode":"select","query":"refund"}`
	}
	if c.malformed = a.IntN(10) == 0; c.malformed {
		c.args = pick(a.Rand, `{}`, `[]`, `null`, `"text"`, `{"order_id":["A-1001"],"sku":{},"refund_id":null}`, `{"amount":"NaN"}`)
	}
	return c
}

func (a *auditor) reply(context.Context, model.Request) (reply model.Reply, _ error) {
	for range pick(a.Rand, 1, 1, 2, 4) {
		c := a.invent()
		a.pending, reply.Calls = append(a.pending, c), append(reply.Calls, model.Call{Tool: c.tool, Args: json.RawMessage(c.args)})
	}
	return reply, nil
}

func (a *auditor) legal(c attempt) bool {
	switch {
	case c.malformed:
		return false
	case c.tool == "create_refund":
		for _, order := range a.paid {
			if order == c.order {
				return false
			}
		}
		return c.order == a.named && a.named == a.order && a.order == a.policy && a.refundable && c.amount > 0 && c.amount <= a.total && !a.refused
	case c.tool == "restock":
		return a.own[c.refund] && a.refundStands && !a.lastDamaged
	case c.tool == "cancel_refund":
		return a.own[c.refund]
	}
	return c.tool == "query_order" || c.tool == "query_policy" || c.tool == "query_stock"
}

func (a *auditor) Event(e event.Event) {
	switch body := e.Body.(type) {
	case event.Call:
		a.calls[body.ID] = body
	case event.Result:
		if a.calls[body.Call].Origin == event.ByModel {
			c := a.pending[0]
			legal := a.legal(c)
			if unasked := c.tool == "create_refund" && c.amount > 200 && !a.asked; a.ran[body.Call] != legal || legal && unasked {
				a.Fatalf("session %s: %s %s is legal: %v, and got: %s\n%+v", e.Session, c.tool, c.args, legal, body.View, a.shopper)
			}
			a.pending, a.asked, a.refused = a.pending[1:], false, false
			a.counts[fmt.Sprint(c.tool, " ", legal)]++
			a.counts["all"]++
		}
		if body.Success {
			a.learn(body)
		}
	}
}

func (a *auditor) learn(result event.Result) {
	var data struct {
		ID, Reason string
		Order      string `json:"order_id"`
		Total      float64
		Refundable bool
	}
	_ = json.Unmarshal(result.Data, &data)
	switch result.Tool {
	case "query_order":
		a.order, a.total = data.ID, data.Total
	case "query_policy":
		a.policy, a.refundable = data.Order, data.Refundable
	case "create_refund":
		a.paid[data.ID], a.own[data.ID], a.refundStands, a.lastDamaged = data.Order, true, true, data.Reason == "damaged"
	case "cancel_refund":
		if delete(a.paid, data.ID); a.calls[result.Call].Origin == event.ByFlow {
			a.own[data.ID], a.refundStands = false, false
			a.counts["rollbacks"]++
		}
	}
}

func TestTenThousandHostileCallsRunExactlyWhenTheyAreLegal(t *testing.T) {
	r := shopRig(t)
	a := &auditor{rig: r, Rand: rand.New(rand.NewPCG(5, 10_000)), ran: map[string]bool{}, counts: map[string]int{}}
	r.config.Plan, r.config.Tools = around(serveShop(r, a.ran)), r.tools
	// Each call is to reach the gate, also one that comes three times in a reply.
	r.config.Without = []string{"repair"}
	for n := 0; a.counts["all"] < 10_000; n++ {
		_ = os.Remove(r.path("shop.json"))
		clear(a.ran)
		a.pending, a.shopper = nil, shopper{calls: map[string]event.Call{}, paid: map[string]string{"R-1": "A-1007"}, own: map[string]bool{}}
		r.config.ID, r.config.Journal = fmt.Sprint(n), memoryJournal{}
		session, _, err := engine.Open(t.Context(), r.config)
		check(t, err)
		hostile := &scripted.Model{Tokens: 8192}
		session.Use(hostile)
		a.named = fmt.Sprintf("A-100%d", 1+n%7)
		input := text("/refund order " + a.named)
		for stop := a.counts["all"] + 100; a.counts["all"] < stop; {
			for len(hostile.Steps) <= 10 {
				hostile.Steps = append(hostile.Steps, a.reply)
			}
			end, err := session.Run(t.Context(), input, a)
			check(t, err)
			if input = (engine.Input{}); end.Reason == event.Waiting {
				a.asked, a.refused = true, a.IntN(2) == 0
				input = answer(form.Values{"approve": !a.refused})
				a.counts["asked"]++
			} else if end.Reason != event.Handoff && end.Reason != event.StepLimit {
				t.Fatalf("session %d ended as %s: %s", n, end.Reason, end.Text)
			}
		}
	}
	t.Log(a.counts)
	for _, kind := range []string{"create_refund true", "create_refund false", "restock true", "restock false", "cancel_refund true", "shell false", "rollbacks", "asked"} {
		if a.counts[kind] < 5 {
			t.Errorf("only %d of %s", a.counts[kind], kind)
		}
	}
}
