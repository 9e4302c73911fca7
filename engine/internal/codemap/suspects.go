package codemap

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// failure is what a command's output points at.
type failure struct {
	// traced are the product's definitions, and tests those of testFiles.
	traced, tests []Found
	testFiles     map[string]source
	// code has the text of each failing test, or else of what is traced.
	code []string
}

func (c Code) failureIn(output string) failure {
	const mostPlaces, before = 24, 10
	f := failure{testFiles: map[string]source{}}
	for _, p := range c.places(output, mostPlaces) {
		around, isDefined := c.around(p)
		if isTest(p.path) {
			f.testFiles[p.path] = p.source
		}
		switch {
		case !isDefined && isTest(p.path):
			// A test that is a callback has no name, so the lines before the failure stand for it.
			f.code = append(f.code, strings.Join(p.lines[max(p.line-before, 0):p.line], ""))
		case !isDefined || slices.ContainsFunc(slices.Concat(f.traced, f.tests), around.is):
		case isTest(p.path):
			f.tests, f.code = append(f.tests, around), append(f.code, around.Text)
		default:
			f.traced = append(f.traced, around)
		}
	}
	// A check in a shared helper is reported at the helper's line, so the test is known only by its name.
	for _, test := range c.testsNamed(output) {
		if !slices.ContainsFunc(f.tests, test.is) {
			f.tests, f.code = append(f.tests, test), append(f.code, test.Text)
		}
		if _, isRead := f.testFiles[test.Path]; !isRead {
			f.testFiles[test.Path] = c.read(test.Path)
		}
	}
	// With no test to start from, the fault may still be in what a traced function calls.
	if len(f.testFiles) == 0 {
		for _, traced := range f.traced {
			f.code = append(f.code, traced.Text)
		}
	}
	return f
}

// failedTest is how Go's runner, pytest and unittest name one.
var failedTest = regexp.MustCompile(`(?m)^(?:--- FAIL: |FAILED \S*::|(?:FAIL|ERROR): )(\w+)`)

func (c Code) testsNamed(output string) (tests []Found) {
	const mostTests, mostFiles = 12, 4
	var failed []string
	q := query{words: newLexicon()}
	for _, match := range failedTest.FindAllStringSubmatch(output, -1) {
		if name := match[1]; len(failed) < mostTests && len(wordsOf(name)) > 0 && !slices.Contains(failed, name) {
			failed, q.terms, q.weights = append(failed, name), append(q.terms, q.words.whole(name)), append(q.weights, 1)
		}
	}
	for _, name := range c.best(mostFiles, func(f file) float64 { return only(f.IsTest) * f.share(q) }) {
		tests = append(tests, slices.DeleteFunc(c.definitionsIn(c.read(name)), func(f Found) bool { return !slices.Contains(failed, f.Short()) })...)
	}
	return tests
}

// Suspects finds the whole definitions that a failure points at, within room: those of its traceback, and those that
// its tests reach and few others do. The words of the request and of the failure choose among them.
func (c Code) Suspects(request, output string, room int) []Found {
	const head, roomyLines, most, share = 1000, 12, 4, 0.4
	failed := c.failureIn(output)
	found := c.reachedBy(failed)
	if len(failed.testFiles) == 0 {
		// That a traced function reaches itself is no evidence.
		found = slices.DeleteFunc(found, func(f Found) bool { return slices.ContainsFunc(failed.traced, f.is) })
	}
	for _, test := range failed.tests {
		request += " " + test.Short()
	}
	byName, byOutput := wordScores(request, found), wordScores(output[:min(len(output), head)], found)
	top := 0.0
	for i, f := range found {
		// A line that only passes a call on has little room for a fault.
		found[i].score *= (1 + 2*byName[i]) * (1 + 2*byOutput[i]) * math.Sqrt(float64(min(f.Last-f.Line+1, roomyLines)))
		top = max(top, found[i].score)
	}
	for i := range found {
		found[i].score /= top
	}
	for i, f := range failed.traced {
		at := slices.IndexFunc(found, f.is)
		if at < 0 {
			at, found = len(found), append(found, f)
		}
		// Some languages print the innermost frame first and some last, so neither counts for much more.
		found[at].score += 1 + 0.1/float64(i+1)
	}
	if len(found) == 0 {
		for _, test := range failed.tests {
			test.score = 1
			found = append(found, test)
		}
	}
	return within(found, room, most, share)
}

// reachedBy scores the product's functions as coverage would: high if the failing tests reach one, and few others do.
func (c Code) reachedBy(failed failure) (found []Found) {
	graph := graphOf(c.testedBy(failed))
	var all []string
	for _, name := range slices.Sorted(maps.Keys(failed.testFiles)) {
		for _, test := range c.definitionsIn(failed.testFiles[name]) {
			if test.Function {
				all = append(all, test.Text)
			}
		}
	}
	byFailing, byAll := graph.reach(failed.code), graph.reach(all)
	for i, f := range graph.definitions {
		if f.score = byFailing[i] / math.Sqrt(byAll[i]+1); f.score > 0 && f.Function {
			found = append(found, f)
		}
	}
	return found
}

// testedBy lists the definitions of the product's few files that have most of the names in the failing tests.
func (c Code) testedBy(failed failure) (all []Found) {
	const mostNames, mostLexed = 60, 5
	q := query{words: newLexicon()}
	for name := range names(strings.Join(failed.code, "\n")) {
		if t := q.words.whole(name); len(q.terms) < mostNames && !slices.Contains(q.terms, t) {
			q.terms = append(q.terms, t)
		}
	}
	q.weights = c.rarities(q.terms)
	// test_number.py tests number.py.
	tested := ""
	for name := range failed.testFiles {
		tested += " " + strings.ToLower(stem(name))
	}
	for _, name := range c.best(mostLexed, func(f file) float64 {
		return f.share(q) * only(!f.IsTest) * f.Weight * (1 + 2*only(strings.Contains(tested, strings.ToLower(stem(f.Path)))))
	}) {
		all = append(all, c.definitionsIn(c.read(name))...)
	}
	return all
}

// wordScores rates definitions from 0 to 1 by the rare words that they share with a text. Those of a name count most.
func wordScores(text string, found []Found) []float64 {
	const nameWeight = 5
	q := queryOf(text)
	bodies := make([][]term, len(found))
	for i, f := range found {
		bodies[i] = q.words.terms(f.Text)
	}
	for _, t := range q.terms {
		holders := 0
		for _, body := range bodies {
			holders += int(only(slices.Contains(body, t)))
		}
		q.weights = append(q.weights, rarity(holders, len(found)))
	}
	scores, top := make([]float64, len(found)), math.SmallestNonzeroFloat64
	for i, f := range found {
		body, _ := q.score(bodies[i], 100)
		name, _ := q.score(q.words.terms(f.Short()), 3)
		scores[i] = body + nameWeight*name
		top = max(top, scores[i])
	}
	for i := range scores {
		scores[i] /= top
	}
	return scores
}
