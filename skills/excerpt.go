package skills

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cinch/skills/internal/document"
	"cinch/skills/internal/rank"
)

// Excerpt says how to shorten a skill that is too large to show whole.
type Excerpt struct {
	// Goal is the request that the sections are chosen for.
	Goal string
	// Budget is in bytes.
	Budget int
	// Rest tells the model how to read a part that is marked [line N].
	Rest string
	// LineAt gives that N for an offset in the skill's whole Text.
	LineAt func(offset int) int
}

const (
	// A section, the outline and the list of files may each take this fraction of the budget.
	excerptShares = 4
	// markBytes is room for one mark of a gap.
	markBytes = len(" [line 99999]\n")
	// earlyBonus is what the first section gets over the last, where the best match gets 1. Authors put the main steps first.
	earlyBonus = 0.4
)

// Of returns the skill's Text if that fits. Otherwise it keeps the opening and the sections that best
// match the goal, in their order, among the headings of the others.
func (e Excerpt) Of(skill Loaded) string {
	whole := skill.Text()
	if len(whole) <= e.Budget || skill.Body == "" {
		return whole
	}
	body, start := skill.Body, strings.LastIndex(whole, skill.Body)
	for len(skill.Files)*len(skill.Root)+len(strings.Join(skill.Files, ", /")) > e.Budget/excerptShares && len(skill.Files) > 1 {
		skill.Files, skill.MoreFiles = skill.Files[:len(skill.Files)-1], skill.MoreFiles+1
	}
	skill.Body = e.Rest
	room := e.Budget - len(skill.Text()) - markBytes
	sections := document.Sections(body, e.Budget/excerptShares)
	order := byRelevance(sections, e.Goal)
	listed, used := outline(sections, order, min(room, e.Budget/excerptShares))
	kept := keep(sections, order, listed, room-used)

	var text strings.Builder
	for i, section := range sections {
		switch {
		case kept[i]:
			text.WriteString(section.Text)
		case listed[i]:
			fmt.Fprintf(&text, "%s [line %d]\n", section.Heading, e.LineAt(start+section.Offset))
		case i == 0 || kept[i-1]:
			fmt.Fprintf(&text, "[line %d]\n", e.LineAt(start+section.Offset))
		}
	}
	skill.Body = strings.TrimRight(text.String(), "\n") + "\n" + e.Rest
	return skill.Text()
}

// byRelevance returns the sections' indexes. The opening says what the skill is for, so it leads whatever the goal.
func byRelevance(sections []document.Section, goal string) []int {
	analyzer := rank.NewAnalyzer()
	documents, order := make([]rank.Document, len(sections)), make([]int, len(sections))
	for i, section := range sections {
		documents[i], _ = analyzer.Analyze("", section.Heading, section.Text)
		order[i] = i
	}
	scores := rank.NewRequest(goal).Among(documents)
	best := cmp.Or(slices.Max(scores), 1)
	worth := func(i int) float64 { return scores[i]/best - earlyBonus*float64(i)/float64(len(sections)) }
	slices.SortStableFunc(order[1:], func(a, b int) int { return cmp.Compare(worth(b), worth(a)) })
	return order
}

// outline chooses the headings to list: the higher levels first, and within a level the more relevant.
func outline(sections []document.Section, order []int, room int) (listed []bool, used int) {
	listed, order = make([]bool, len(sections)), slices.Clone(order)
	slices.SortStableFunc(order, func(a, b int) int { return sections[a].Level - sections[b].Level })
	for _, i := range order {
		if cost := len(sections[i].Heading) + markBytes; sections[i].Level > 0 && !sections[i].Continues && used+cost <= room {
			listed[i], used = true, used+cost
		}
	}
	return listed, used
}

// keep chooses the sections to show. It adds to listed the heading of a later part, which would otherwise seem to belong to another.
func keep(sections []document.Section, order []int, listed []bool, room int) []bool {
	kept := make([]bool, len(sections))
	for _, i := range order {
		first := i
		for sections[first].Continues {
			first--
		}
		cost, heading := len(sections[i].Text)+markBytes, len(sections[i].Heading)+markBytes
		bringsHeading := first != i && sections[i].Level > 0 && !listed[first] && !kept[first]
		if bringsHeading {
			cost += heading
		} else if listed[i] {
			cost -= heading
		}
		if cost <= room {
			kept[i], listed[first], room = true, listed[first] || bringsHeading, room-cost
		}
	}
	return kept
}
