package plan

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
)

// Scene is what a plan is held against.
type Scene struct {
	// Asked is all that the user has said.
	Asked string
	Files []string
	Text  func(path string) string
	// Barred, if set, tells the files that the request does not let change.
	Barred func(path string) bool
}

// Vet mends the slips that a small model makes in a plan, and drops the steps that it adds from habit.
func (s Scene) Vet(steps []event.PlanStep) (vetted []event.PlanStep) {
	for _, step := range steps {
		step = s.placed(s.reworded(step, vetted), vetted)
		if step.Verb == event.RunStep {
			step.Text = s.mended(step.Text)
		}
		// A new file that the next step fills is written once, from the request.
		if last := len(vetted) - 1; last >= 0 && step.Verb == event.EditStep && vetted[last] == (event.PlanStep{Verb: event.CreateStep, Path: step.Path}) {
			continue
		}
		again := step.Verb == event.EditStep && step.Text == "" && slices.ContainsFunc(vetted, func(earlier event.PlanStep) bool { return earlier.Path == step.Path })
		if !again && !s.unasked(step) && !s.pads(step, vetted) && !s.imagined(step, vetted) && !s.destroys(step, vetted) {
			vetted = append(vetted, s.split(step)...)
		}
	}
	return s.fenced(s.undeployed(vetted))
}

var removal = regexp.MustCompile(`(?:^|[;&|] *|-exec |xargs )rm | -delete\b`)

// Removes reports whether a step deletes files.
func Removes(step event.PlanStep) bool {
	return step.Verb == event.RunStep && removal.MatchString(step.Text)
}

var (
	substitution = regexp.MustCompile(`^sed -i ['"]s/((?:\\.|[^/])+)/((?:\\.|[^/])*)/g?['"] (\S+)$`)
	script       = regexp.MustCompile(`^python3? ([\w./-]+\.py) (?:.* )?([\w./-]+\.\w+)$`)
	renaming     = regexp.MustCompile(`(?i)^(?:rename|change) (?:the )?(?:file ?name |name |file )?(?:from )?(.*?) ?\bto (\S+?)\.?$`)
	copying      = regexp.MustCompile(`(?i)^(?:an? )?(?:exact |backup )?(?:copy|duplicate|backup)(?: the contents)?(?: of| from)? (\S+?)(?: (?:to|as) \S+?)?\.?$`)
	amongOthers  = regexp.MustCompile(`(?i)\b(?:with|alongside|next to) the (?:other|rest|existing)`)
	echoed       = regexp.MustCompile(`^echo ["']?([^"'$>]+?)["']? >> (\S+)`)
)

// reworded turns a step that would not do what it is meant to into one that does.
func (s Scene) reworded(step event.PlanStep, earlier []event.PlanStep) event.PlanStep {
	if m := renaming.FindStringSubmatch(step.Text); m != nil && step.Verb == event.EditStep {
		from, to := s.find(cmp.Or(unquote(m[1]), step.Path)), unquote(m[2])
		isName := demand.IsFileName(to) && strings.Contains(s.Asked, to) && !whole(path.Base(from)).MatchString(s.Text(from)) && (m[1] != "" || strings.Contains(step.Text, "name"))
		if slices.Contains(s.Files, from) && (isName || strings.HasPrefix(step.Text, "rename")) && (step.Path == from || path.Base(step.Path) == path.Base(to)) {
			return event.PlanStep{Verb: event.RunStep, Text: renameCommand(from, to)}
		}
	}
	if m := copying.FindStringSubmatch(step.Text); m != nil && step.Verb == event.CreateStep && slices.Contains(s.Files, s.find(unquote(m[1]))) {
		return event.PlanStep{Verb: event.RunStep, Text: "cp " + quote(s.find(unquote(m[1]))) + " " + quote(step.Path)}
	}
	// It makes up a file that the user took for granted.
	if step.Verb == event.CreateStep && !slices.Contains(s.Files, step.Path) && presumed(step.Path, s.Asked) {
		step.Verb = event.EditStep
	}
	if step.Verb == event.EditStep && !slices.Contains(s.Files, s.find(step.Path)) && toBeMade(step.Path).MatchString(s.Asked) &&
		!slices.ContainsFunc(earlier, func(e event.PlanStep) bool { return strings.Contains(e.String(), step.Path) }) {
		step.Verb = event.CreateStep
	}
	if step.Verb == event.EditStep && path.Ext(step.Path) == ".md" && adds.MatchString(step.Text) && amongOthers.MatchString(s.Asked) && strings.Contains(s.Text(step.Path), "\n- ") {
		step.Text += ", as one more bullet right after the last bullet of that list"
	}
	if step.Verb != event.RunStep {
		return step
	}
	if m := substitution.FindStringSubmatch(step.Text); m != nil && slices.Contains(s.Files, m[3]) {
		// Groups are written otherwise in sed.
		pattern, err := regexp.Compile("(?m)" + m[1])
		if m[1] == m[2] || err == nil && !strings.ContainsAny(m[1], "(){}+?|") && !pattern.MatchString(s.Text(m[3])) {
			return event.PlanStep{Verb: event.EditStep, Path: m[3]}
		}
	}
	// It imagines a script that would write the file.
	if m := script.FindStringSubmatch(step.Text); m != nil && !slices.Contains(s.Files, s.find(m[1])) && !strings.Contains(s.Asked, path.Base(m[1])) &&
		!slices.ContainsFunc(earlier, func(e event.PlanStep) bool { return e.Path == m[1] }) && strings.Contains(s.Asked, m[2]) && !slices.Contains(s.Files, m[2]) {
		return event.PlanStep{Verb: event.CreateStep, Path: m[2]}
	}
	if m := echoed.FindStringSubmatch(step.Text); m != nil && slices.Contains(s.Files, m[2]) && !strings.Contains(s.Asked, m[1]) {
		return event.PlanStep{Verb: event.EditStep, Path: m[2]}
	}
	return step
}

var (
	presumes = regexp.MustCompile(`(?i)^(?:please |can you )?(?:mark|change|update|edit|fix|correct|bump|remove|delete|replace|raise|lower|increase|decrease|in) `)
	makes    = regexp.MustCompile(`(?i)\b(?:creat|writ|sav|mak|new|add|put|generat|stor|cop|record|list|not[ei]|log|into|then|and)`)
)

// toBeMade matches the words with which a request speaks of a file that is yet to be made.
func toBeMade(file string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:an?|new|new file,?|called|named|create|into) ` + regexp.QuoteMeta(file))
}

// presumed reports whether a request only changes a file, and so counts on its being there.
func presumed(file, request string) bool {
	return strings.Contains(request, file) && presumes.MatchString(request) && !makes.MatchString(strings.ReplaceAll(request, file, ""))
}

var model = regexp.MustCompile(`(?i)\b(?:like|as|of) ([\w./-]+\.\w+)`)

// placed gives a bare name its folder: that of the one file so named, or of the file that a new one is modelled on.
func (s Scene) placed(step event.PlanStep, earlier []event.PlanStep) event.PlanStep {
	switch like := model.FindStringSubmatch(step.Text); {
	case step.Path == "", step.Verb == event.LoadStep, step.Verb == event.ComputeStep:
	case step.Verb != event.CreateStep:
		if !slices.ContainsFunc(earlier, func(e event.PlanStep) bool {
			return e.Path == step.Path || e.Path == "" && strings.Contains(e.Text, step.Path)
		}) {
			step.Path = s.find(step.Path)
		}
	case like != nil && !strings.Contains(step.Path, "/") && !strings.Contains(s.Asked, step.Path) && slices.Contains(s.Files, s.find(like[1])):
		step.Path = path.Join(path.Dir(s.find(like[1])), step.Path)
	}
	return step
}

func (s Scene) find(name string) string {
	if at := only(s.Files, func(file string) bool { return strings.HasSuffix(file, "/"+name) }); at >= 0 && !slices.Contains(s.Files, name) {
		return s.Files[at]
	}
	return name
}
