package prompt

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/plan"
	"cinch/skills"
)

// repeatedBytes is how much of a request is said again where the model reads last.
const repeatedBytes = 600

// Planner is the system message and the examples for a model that plans instead of calling tools.
func Planner(window int, menu []event.MenuEntry, notes []string) (system string, examples []event.Example) {
	for pair := range strings.SplitSeq(render("examples", nil), "\n=== request\n") {
		request, reply, _ := strings.Cut(pair, "\n--- reply\n")
		examples = append(examples, event.Example{User: request, Assistant: reply})
	}
	return renderSystem("planner", window, menu, notes), examples
}

// PlanFirst asks for a request's plan. commands are those that its wording settles.
func PlanFirst(request string, commands []string) string {
	if len(request) > repeatedBytes {
		request = skills.Shorten(request, repeatedBytes)
	}
	return render("plan_first", struct {
		Request  string
		Commands []string
	}{request, commands})
}

// Checked puts what code has found ahead of a hint.
func Checked(findings []string, hint string) string {
	return render("checked", struct {
		Findings []string
		Hint     string
	}{findings, hint})
}

// Counted puts a tally, if there is one, ahead of a hint.
func Counted(tally, hint string) string {
	return render("counted", struct{ Tally, Hint string }{tally, hint})
}

// Fruitless follows a command that found nothing.
func Fruitless() string { return render("fruitless", nil) }

// PlanAgain asks for what is still to do. why is what went wrong, and left holds the steps that were not reached.
func PlanAgain(request, why string, left []string) string {
	return render("plan_again", struct{ Request, Why, Left string }{skills.Shorten(request, repeatedBytes), why, strings.Join(left, "; ")})
}

// Draft asks for the text that a step writes. old is what it replaces, and with part that is not the whole file.
func Draft(step event.PlanStep, old string, part bool) string {
	return render("draft", struct {
		Step          event.PlanStep
		Old, Fence    string
		Part, Strikes bool
	}{step, strings.Trim(old, "\n"), plan.Fence(old), part, plan.Strikes(step.Text)})
}

// Script asks for the program that does a step. tables maps each header to the files that have it, and with failed the last script did not work.
func Script(step event.PlanStep, tables map[string][]string, failed bool) string {
	var reads []string
	for _, header := range slices.Sorted(maps.Keys(tables)) {
		name := "rows"
		if len(tables) > 1 {
			name = fmt.Sprint("rows", len(reads)+1)
		}
		files, _ := json.Marshal(tables[header])
		reads = append(reads, fmt.Sprintf("%s = [row for name in %s for row in csv.DictReader(open(name))]  # strings: %s", name, files, header))
	}
	return render("script", struct {
		Step         event.PlanStep
		Tables       string
		JSON, Failed bool
	}{step, strings.Join(reads, "\n"), path.Ext(step.Path) == ".json", failed})
}

var assertion = regexp.MustCompile(`(?m)^\s+((?:self\.)?assert.*)$`)

// Debug asks for the lines that mend a program, of which a command has complained. With again, the last ones did not.
func Debug(complaint string, again bool) string {
	demand := ""
	if m := assertion.FindStringSubmatch(complaint); m != nil {
		demand = m[1]
	}
	return render("debug", struct {
		Demand string
		Again  bool
	}{demand, again})
}

// Redraft follows a draft that changed nothing, or lost lines.
func Redraft(change string) string { return render("redraft", change) }

// Unplanned follows a reply that should have listed steps.
func Unplanned() string { return render("unplanned", nil) }

// Otherwise follows a plan that only repeats a command which failed.
func Otherwise() string { return render("otherwise", nil) }

// Conclude asks for the answer. worked is set if any step was taken.
func Conclude(request string, worked bool, left []string) string {
	return render("conclude", struct {
		Request, Left string
		Worked        bool
	}{skills.Shorten(request, repeatedBytes), strings.Join(left, "; "), worked})
}

// Lacking says which of the changes that a request evidently wants are not made.
func Lacking(lacks []event.Want) string { return spell(lacks) }

// Page is the data of read_file's result.
type Page struct {
	Path, Content   string
	From, To, Lines int
	More            bool
}

// Partial reports whether the file has other lines.
func (p Page) Partial() bool { return p.From > 1 || p.More }

// fileBlock shows a read without the advice on tools, which a model that plans does not have.
func fileBlock(result event.Result) string {
	var page Page
	if json.Unmarshal(result.Data, &page) != nil || page.From == 0 {
		return result.View
	}
	lines := ""
	if page.Partial() {
		lines = fmt.Sprintf(` lines="%d-%d of %d"`, page.From, page.To, max(page.Lines, page.To+1-min(page.Lines, 1)))
	}
	return fmt.Sprintf("<file path=%q%s>\n%s\n</file>%s", page.Path, lines, strings.TrimSuffix(page.Content, "\n"), columns(page))
}

// columns numbers the fields of a large table's first line, since a small model miscounts them.
func columns(page Page) string {
	rows := strings.Split(strings.TrimSpace(page.Content), "\n")
	if page.From > 1 || !page.More || len(rows) < 3 {
		return ""
	}
	for _, format := range [][2]string{{"\t", `awk -F'\t'`}, {",", "awk -F,"}, {";", "awk -F';'"}, {" ", "awk"}} {
		fields := strings.Split(rows[0], format[0])
		if len(fields) < 2 || len(fields) > 12 || slices.ContainsFunc(rows, func(row string) bool { return strings.Count(row, format[0]) != len(fields)-1 }) {
			continue
		}
		for i, field := range fields {
			fields[i] = fmt.Sprintf("$%d=%s", i+1, field)
		}
		return "\nIn " + format[1] + ": " + strings.Join(fields, " ")
	}
	return ""
}

// stepResult shows what came of a call that a step made. A read for an edit is shown by Draft.
func stepResult(call event.Call, result event.Result) string {
	switch {
	case call.Planned.Verb == event.ComputeStep:
		return "$ python3\n" + result.View
	case call.Tool == "shell":
		return "$ " + call.Subject() + "\n" + result.View
	case call.Tool == "ask_user" && result.Success:
		return "The user answered: " + result.Summary
	case call.Tool != "read_file" || !result.Success:
		return result.View
	case call.Planned.Verb == event.ReadStep:
		return fileBlock(result)
	}
	return ""
}
