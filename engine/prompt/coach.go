package prompt

import (
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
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
	Acts []demand.Act
	// Glanced files were shown only in part.
	Missing, Glanced []string
}

// Tip names the tool for a kind of work that small models try with the wrong one. It is empty if there is nothing to say.
func Tip(advice Advice) string {
	var commands []string
	for _, act := range advice.Acts {
		if command := map[demand.Act]string{demand.Folder: "mkdir", demand.Move: "mv", demand.Copy: "cp", demand.Delete: "rm"}[act]; command != "" {
			commands = append(commands, command)
		}
	}
	return render("tip", struct {
		Missing, Glanced, Commands string
		Computes                   bool
	}{strings.Join(advice.Missing, " or "), strings.Join(advice.Glanced, " and "), strings.Join(commands, " and "), slices.Contains(advice.Acts, demand.Compute)})
}

// Left tells what a part still lacks after a change. It is empty if that is nothing in particular.
func Left(lacks []event.Want) string {
	if !slices.ContainsFunc(lacks, func(want event.Want) bool { return want.Path != "" }) {
		return ""
	}
	return render("left", spell(lacks))
}

// Unproven turns down an answer that came before the changes that were asked for.
func Unproven(lacks []event.Want) string {
	return render("unproven", struct {
		Lacks string
		Gone  bool
	}{spell(lacks), lacks[0].Gone})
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

// RepeatedCall corrects a call that was made before, with the same result.
func RepeatedCall(tool string) string { return render("repeated_call", tool) }

// BadArguments opens the last try after calls that did not fit their schema.
func BadArguments() string { return render("bad_arguments", nil) }

// Constrained asks for a reply that is one JSON action.
func Constrained(mayAnswer bool) string { return render("constrained", mayAnswer) }
