package plan

import (
	"regexp"
	"strings"

	"cinch/engine/event"
)

var (
	identifier = regexp.MustCompile(`\b[A-Za-z]\w*[-_\d][\w-]*\w\b`)
	joint      = regexp.MustCompile(`[,;]? and (?:then )?|[,;] `)
	hasVerb    = regexp.MustCompile(`(?i)^(?:set|change|mark|switch|turn|add|remove|delete|disable|enable|raise|lower|update|in|for)\b`)
)

// split makes one step for each place of a large file that a step names, since a draft is of one passage.
func (s Scene) split(step event.PlanStep) []event.PlanStep {
	if step.Verb != event.EditStep || len(s.Text(step.Path)) <= Large || swap.MatchString(step.Text) && !joint.MatchString(step.Text) {
		return []event.PlanStep{step}
	}
	var places [][]int
	for _, at := range identifier.FindAllStringIndex(step.Text, -1) {
		if len(whole(step.Text[at[0]:at[1]]).FindAllString(s.Text(step.Path), 2)) == 1 {
			places = append(places, at)
		}
	}
	for i := 1; i < len(places); i++ {
		from, to := places[i-1], places[i]
		between := step.Text[from[1]:to[0]]
		joints := joint.FindAllStringIndex(between, -1)
		if joints == nil {
			continue
		}
		first, rest, last := step, step, joints[len(joints)-1]
		// "In a-1 and a-2" is the same change twice.
		if last[1]-last[0] == len(between) && (to[1] == len(step.Text) || !strings.Contains(step.Text[:from[0]], " to ")) {
			first.Text, rest.Text = step.Text[:from[1]]+step.Text[places[len(places)-1][1]:], step.Text[:from[0]]+step.Text[to[0]:]
		} else if first.Text, rest.Text = step.Text[:from[1]+last[0]], step.Text[from[1]+last[1]:]; !hasVerb.MatchString(rest.Text) {
			rest.Text = strings.Fields(step.Text)[0] + " " + rest.Text
		}
		if len(rest.Text) >= len(step.Text) {
			break
		}
		return append([]event.PlanStep{first}, s.split(rest)...)
	}
	return []event.PlanStep{step}
}
