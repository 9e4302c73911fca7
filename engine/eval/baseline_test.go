package eval

import (
	"fmt"
	"reflect"
	"testing"
)

func TestEachGateClosesJustPastItsEdge(t *testing.T) {
	whole := Scores{1, 1, 1}
	for _, test := range []struct {
		name string
		// first is the score of the first case, where all had been whole.
		first           Scores
		checked, judged int
		want            string
	}{
		{"tools drop by 2 points", Scores{0, 1, 1}, 50, 0, ""},
		{"tools drop by more", Scores{0, 1, 1}, 49, 0, "tool_sequence_accuracy"},
		{"one case drops by 2 points", Scores{0.98, 1, 0.98}, 1, 0, ""},
		{"the end state drops by more", Scores{1, 1, 0}, 49, 0, "end_state"},
		{"a constraint drops at all", Scores{1, 0.99, 1}, 500, 0, "constraint_compliance"},
		{"judged cases do not water a drop down", Scores{0, 1, 1}, 10, 90, "tool_sequence_accuracy"},
		{"a judged case drops", Scores{1, 1, 0}, 0, 10, "model_judged"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var report Report
			var baseline Baseline
			for i := range test.checked + test.judged {
				id := fmt.Sprint(i)
				baseline.Results = append(baseline.Results, Mark{ID: id, Scores: whole})
				report.Results = append(report.Results, Result{ID: id, Judged: i >= test.checked, Summary: Summary{Scores: whole}})
			}
			report.Results[0].Scores = test.first
			report.Compare(&baseline)
			want := []Regression{}
			if test.want != "" {
				want = []Regression{{test.want, []string{"0"}}}
			}
			if got := report.Baseline.Regressions; !reflect.DeepEqual(got, want) || report.Passed != (test.want == "") {
				t.Errorf("got %v and passed %v, want %v", got, report.Passed, want)
			}
		})
	}
}
