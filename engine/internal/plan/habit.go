package plan

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
)

// habits pairs a command with the words, one of which a request for it has.
var habits = [][2]*regexp.Regexp{
	{regexp.MustCompile(`\bgit (?:reset|checkout)\b`), regexp.MustCompile(`(?i)\b(?:git|(?:un)?commit|push|(?:un)?stag|branch|check.?(?:in|out)|discard|revert|restor|throw away)`)},
	{regexp.MustCompile(`\bgit add\b`), regexp.MustCompile(`(?i)\b(?:commit(?:s|ting)?\b|push|stag|tracking|git\b.*track|track.*\bgit\b|check\w* (?:\S+ )?in\b|git add|(?:add|sav|put|record|get)\w* .*\b(?:git|to the repo\w*|committed)\b)`)},
	{regexp.MustCompile(`\bgit (?:commit|push)\b`), regexp.MustCompile(`(?i)\b(?:commit(?:s|ting)?\b|push|stag|git\b.*track|track.*\bgit\b|check\w* (?:\S+ )?in\b|(?:add|sav|put|record|get)\w* .*\b(?:git|committed)\b)`)},
	{regexp.MustCompile(`\b(?:pip3?|npm|yarn|apt|apt-get|brew) install\b`), regexp.MustCompile(`(?i)\binstall|\bset.?up`)},
	{regexp.MustCompile(`^sort\b[^|]*(?:>| -o )`), regexp.MustCompile(`(?i)sort|order|alphabet|uniq|dup|distinct|twice|repeat|rank`)},
	{regexp.MustCompile(`\bgit (?:reset --hard|clean|stash|(?:checkout|restore) (?:-- )?\.(?: |$))`), regexp.MustCompile(`(?i)\b(?:reset|discard|throw away|clean|stash|revert|undo)`)},
	{regexp.MustCompile(`\bln -s\b| -type l\b`), regexp.MustCompile(`(?i)sym\w* ?link|soft ?link|\bln\b|(?:create|make|add) a link`)},
	{regexp.MustCompile(`^(?:sudo|crontab|systemctl|service) `), regexp.MustCompile(`(?i)sudo|crontab|install|systemctl|start|reload|stop|status|running`)},
	{regexp.MustCompile(`/path/to/`), regexp.MustCompile(`/path/to/`)},
	{regexp.MustCompile(`^(?:python3?|node|sh|bash):?$`), regexp.MustCompile(`(?i)\binteractive`)},
}

var ownLine = regexp.MustCompile(`(?i)^add (?:an? )?(?:new )?(?:line|comment|note|print statement) (?:to|that|for|about|saying) `)

func (s Scene) unasked(step event.PlanStep) bool {
	if step.Verb == event.EditStep && (idle.MatchString(step.Text) || s.setAside(step.Path) || demand.Inquires(s.Asked) || s.pastLimit(step.Text)) {
		return true
	}
	if step.Verb == event.EditStep && slices.Contains(s.Files, step.Path) && !strings.Contains(s.Asked, path.Base(step.Path)) {
		name := strings.ToLower(stem(step.Path))
		embellishes := ownLine.MatchString(step.Text) && !strings.Contains(strings.ToLower(s.Asked), name) && slices.ContainsFunc(s.Files, func(file string) bool { return strings.Contains(s.Asked, file) })
		return embellishes || Moot(s.Text(step.Path), step.Text) || s.Barred != nil && s.Barred(step.Path)
	}
	touched, touches := strings.CutPrefix(step.Text, "touch ")
	return step.Verb == event.RunStep && (step.Text == "" || step.Text == "NONE" || touches && slices.Contains(s.Files, touched) && !s.Mentions(touched) || slices.ContainsFunc(habits, func(habit [2]*regexp.Regexp) bool {
		return habit[0].MatchString(step.Text) && !habit[1].MatchString(s.Asked)
	}))
}

var limit = regexp.MustCompile(`(?i)\b(?:(below|under|(?:less|lower|fewer|smaller|shorter) than)|above|over|(?:more|higher|greater|larger|longer) than) (\d+)\b`)

var goal = regexp.MustCompile(`(?i)\b(?:keep|must|should|stay|no|not|never|needs?|has to)\b[^.]*?(?:\.\S[^.]*?)?\b(?:below|under|above|over|than) \d`)

// pastLimit reports whether a change is of a number on the wrong side of the request's one limit. A small model compares badly.
func (s Scene) pastLimit(change string) bool {
	limits, m := limit.FindAllStringSubmatch(s.Asked, -1), fromTo.FindStringSubmatch(change)
	if len(limits) != 1 || m == nil || goal.MatchString(s.Asked) || m[4] != limits[0][2] {
		return false
	}
	value, err := strconv.Atoi(m[2])
	bound, _ := strconv.Atoi(m[4])
	return err == nil && (limits[0][1] != "") != (value < bound)
}

var (
	operates = regexp.MustCompile(`^(?:sudo )?(docker|podman|kubectl|helm|terraform|ansible|ssh|scp|curl|wget|aws|gcloud|az|nginx|psql|mysql|redis|flask|uvicorn|gunicorn|cargo|npm|yarn|python3? -m http\.server)\b`)
	live     = regexp.MustCompile(`(?i)\b(?:running|up|now|live|deployed|installed|outdated|status)\b`)
	deploys  = regexp.MustCompile(`(?i)(?:^|[.,] |\b(?:and|then|please|you) )(?:run|apply|deploy|build|rebuild|start|restart|reload|serve|test|check|verify|install|publish|push|pull|download|fetch|upload)\b`)
)

// undeployed drops the commands with which a small model puts a change into service, where the request is only for the change,
// or for what a file says.
// If they were all of the plan, the change is to the one file that the request names.
func (s Scene) undeployed(steps []event.PlanStep) []event.PlanStep {
	if !slices.ContainsFunc(steps, func(step event.PlanStep) bool { return operates.MatchString(step.Text) }) {
		return steps
	}
	named := only(s.Files, func(file string) bool { return whole(path.Base(file)).MatchString(s.Asked) })
	edits := slices.ContainsFunc(steps, Writes)
	reads := demand.Inquires(s.Asked) && !live.MatchString(s.Asked)
	if deploys.MatchString(s.Asked) || !edits && (named < 0 || !demand.Writes(s.Asked) && !reads) {
		return steps
	}
	steps = slices.DeleteFunc(steps, func(step event.PlanStep) bool {
		m := operates.FindStringSubmatch(step.Text)
		// With no edit, a command that works on the file is the work itself.
		isWork := !edits && strings.Contains(step.Text+" ", " "+s.Files[named]+" ") || checks.MatchString(step.Text) && testsFail.MatchString(s.Asked)
		return step.Verb == event.RunStep && m != nil && !isWork && !regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(m[1])+`(?:$|[ ,]|\.(?:$| ))`).MatchString(s.Asked)
	})
	if len(steps) == 0 && !reads {
		return []event.PlanStep{{Verb: event.EditStep, Path: s.Files[named]}}
	}
	return steps
}
