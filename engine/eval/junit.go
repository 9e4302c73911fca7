package eval

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Skipped *junitFailure `xml:"skipped"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// AsJUnit has a test for each case. One that falls short and that a baseline tolerates is skipped, so that the file agrees with the exit code.
func (r *Report) AsJUnit() ([]byte, error) {
	suite := junitSuite{Name: "cinch eval", Tests: len(r.Results)}
	for _, result := range r.Results {
		test := junitCase{Name: result.ID, Class: result.File, Seconds: fmt.Sprintf("%.3f", result.Seconds*float64(result.Count))}
		var failures []string
		for _, run := range result.Failing() {
			failures = append(failures, run.Failures...)
		}
		failure := &junitFailure{fmt.Sprintf("%d of %d runs passed", result.Passes, result.Count), strings.Join(failures, "\n")}
		regressed := r.Baseline != nil && slices.ContainsFunc(r.Baseline.Regressions, func(g Regression) bool { return slices.Contains(g.Cases, result.ID) })
		switch {
		case regressed || !result.Passed && r.Baseline == nil:
			test.Failure = failure
			suite.Failures++
		case !result.Passed:
			test.Skipped, failure.Message = failure, failure.Message+", which the baseline tolerates"
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, test)
	}
	encoded, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, encoded), err
}
