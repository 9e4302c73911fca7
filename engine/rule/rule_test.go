package rule

import (
	"encoding/json"
	"strings"
	"testing"
)

func newRule(t *testing.T, require string, otherwise Decision) Rule {
	t.Helper()
	condition, err := CompileCondition(require)
	if err != nil {
		t.Fatal(err)
	}
	return Rule{Require: condition, Else: otherwise}
}

func refund(t *testing.T) (Subject, Facts) {
	t.Helper()
	var decoded struct {
		Subject
		Facts
	}
	err := json.Unmarshal([]byte(`{
		"tool": "refund", "args": {"id": "A1", "amount": 40, "part": 0.5, "sizes": [1, 2]},
		"answers": {"sure": true}, "results": {"order": {"id": "A1", "total": 59.9, "number": 12345678}},
		"calls": [{"tool": "refund", "args": {"id": "A0"}, "data": null, "success": true}]}`), &decoded)
	if err != nil {
		t.Fatal(err)
	}
	return decoded.Subject, decoded.Facts
}

func TestJudge(t *testing.T) {
	subject, facts := refund(t)
	runaway := strings.Repeat("[0,1,2,3,4,5,6,7,8,9].all(n, ", 9) + "n >= 0" + strings.Repeat(")", 9)
	for _, c := range []struct {
		require string
		want    Decision
		why     string
	}{
		{"args.id == results.order.id && args.amount <= results.order.total", Allow, ""},
		{"args.amount == 40 && args.amount != 41 && args.amount < 41 && 0 < args.part", Allow, ""},
		{"args.amount in [20, 40] && 2 in args.sizes && !(args.part in [0, 1])", Allow, ""},
		{"size(calls) < args.amount && args.amount * 2.0 == 80.0 && int(args.amount) % 2 == 0", Allow, ""},
		{"!calls.exists(c, c.tool == tool && c.success && c.args.id == args.id)", Allow, ""},
		{`answers.sure && args.?note.orValue("") == "" && args.id.lowerAscii() == "a1"`, Allow, ""},
		{"args.amount < 40", Ask, "It requires args.amount < 40."},
		{"results.policy.refundable", Deny, "no such key: policy"},
		{"args.id", Deny, "not true or false"},
		{"args.amount * 2 < 100", Deny, "2.0 rather than 2"},
		{runaway, Deny, "cost limit"},
	} {
		if got, why := newRule(t, c.require, Ask).Judge(subject, facts); got != c.want || !strings.Contains(why, c.why) {
			t.Errorf("%s: %v, %q; want %v, %q", c.require, got, why, c.want, c.why)
		}
	}
}

func TestCostLimitAllowsALongSession(t *testing.T) {
	subject, facts := refund(t)
	for range 5000 {
		facts.Calls = append(facts.Calls, facts.Calls[0])
	}
	once := newRule(t, "!calls.exists(c, c.tool == tool && c.success && c.args.id == args.id)", Deny)
	if got, why := once.Judge(subject, facts); got != Allow {
		t.Errorf("%v, %s", got, why)
	}
}

func TestJudgeWithNoFacts(t *testing.T) {
	r := newRule(t, "size(calls) + size(commands) == 0 && !has(results.a) && !has(answers.a) && has(args.a)", Ask)
	r.Message = "Give a."
	if got, why := r.Judge(Subject{}, Facts{}); got != Ask || why != r.Message {
		t.Errorf("%v, %s", got, why)
	}
}

func TestCompileRefuses(t *testing.T) {
	for source, want := range map[string]string{
		"args.a <":             "column 9",
		"result.a":             "undeclared reference",
		"size(calls)":          "must be true or false",
		`args.a.matches("(a")`: "matches",
	} {
		if _, err := CompileCondition(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestWhatAnExpressionReads(t *testing.T) {
	for source, want := range map[string][3]bool{
		"answers.sure":           {},
		"results.a.ok":           {true, false, false},
		"size(calls) < args.n":   {true, true, false},
		`tool == "a"`:            {false, true, false},
		`args["command"] == "a"`: {false, true, true},
		"size(commands) == 1":    {false, true, true},
	} {
		e := newRule(t, source, Deny).Require
		if got := [3]bool{e.Stateful, e.ReadsCall, e.ReadsCommand}; got != want {
			t.Errorf("%s: stateful, call and command are %v, want %v", source, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	_, facts := refund(t)
	for source, want := range map[string]string{
		"results.order.number": "12345678", "results.order.total": "59.9", "'a' + results.order.id": `"aA1"`, "[3]": "[3]", "null": "null",
	} {
		e, err := Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := e.JSON(facts); string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", source, got, err, want)
		}
	}
}
