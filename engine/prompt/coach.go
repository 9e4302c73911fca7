package prompt

import (
	"cmp"
	"slices"
	"strings"

	"cinch/engine/event"
)

// Part gives the model one part of the checklist.
func Part(parts []event.Part, index int) string {
	return render("part", struct {
		Number, Total int
		Text          string
	}{index + 1, len(parts), parts[index].Text})
}

// Advice is what a tip is made from.
type Advice struct {
	// Glanced files were shown only in part.
	Missing, Glanced []string
	Lacks            []event.Want
	// Next is a Recipe.
	Next string
}

// Tip tells the model where it stands, and what to call. It is empty if there is nothing to say.
func Tip(advice Advice) string {
	if !slices.ContainsFunc(advice.Lacks, func(want event.Want) bool { return want.Path != "" }) {
		advice.Lacks = nil
	}
	return render("tip", struct{ Missing, Glanced, Lacks, Next string }{
		strings.Join(advice.Missing, " or "), strings.Join(advice.Glanced, " and "), spell(advice.Lacks), advice.Next,
	})
}

// Unproven turns down an answer that came before the changes that were asked for. next is a Recipe.
func Unproven(lacks []event.Want, next string) string {
	return render("unproven", struct{ Lacks, Next string }{spell(lacks), next})
}

// Guessed turns down an answer that rests on the start of a file.
func Guessed(files []string, next string) string {
	return render("guessed", struct{ Files, Next string }{strings.Join(files, " and "), cmp.Or(next, "shell")})
}

// Next ends a correction with a Recipe, if there is one.
func Next(correction, next string) string {
	return strings.TrimSpace(correction + "\n" + Tip(Advice{Next: next}))
}

func spell(lacks []event.Want) string {
	var facts []string
	for _, want := range lacks {
		switch {
		case want.Path == "":
			facts = append(facts, "no file has changed")
		case want.Gone:
			facts = append(facts, want.Path+" is still there")
		case want.Holds != nil:
			facts = append(facts, want.Path+" does not have "+strings.Join(want.Holds, " or "))
		case want.Edits:
			facts = append(facts, want.Path+" is unchanged")
		default:
			facts = append(facts, want.Path+" has not been written")
		}
	}
	return strings.Join(facts, "; ")
}

// Unfounded turns down an answer that reports a change which no call made. Unless mayAct, the change is not wanted after all.
func Unfounded(path string, mayAct bool) string {
	return render("unfounded", struct {
		Path   string
		MayAct bool
	}{path, mayAct})
}

// Unrun corrects an answer that reports on a command which was never run.
func Unrun(command string) string { return render("unrun", command) }

// RepeatedCall corrects a call that was made before, with the same result.
func RepeatedCall(tool string) string { return render("repeated_call", tool) }

// BadArguments opens the last try after calls that did not fit their schema.
func BadArguments() string { return render("bad_arguments", nil) }

// Constrained asks for a reply that is one JSON action.
func Constrained(mayAnswer bool) string { return render("constrained", mayAnswer) }
