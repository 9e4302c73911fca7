package skills

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cinch/skills/internal/document"
	"cinch/skills/internal/rank"
)

// Excerpt says how to show of a skill what a task needs.
type Excerpt struct {
	// Goal is the request that the sections are chosen for.
	Goal string
	// Budget is the most bytes of the skill, and Room the most with a reference file.
	Budget, Room int
	// Rest tells the model how to read a part that is marked [lines A-B].
	Rest string
	// LineAt gives those numbers for an offset in the skill's whole Text.
	LineAt func(offset int) int
	// Likeness, if set, gives the cosine of the goal and each text.
	Likeness func(texts []string) []float64

	// scripts are the paths of the skill's own.
	scripts []string
}

const (
	// A section, the outline and the list of files may each take this fraction of the budget.
	excerptShares = 4
	// markBytes is room for one mark of a gap.
	markBytes = len(" [lines 9999-9999]\n")
	// earlyBonus is what the first section gets over the last, where the best match gets 1. Authors put the main steps first.
	earlyBonus = 0.4
	// likenessWeight is what a section gets for a cosine one deviation above the others'.
	likenessWeight = 0.2
)

// Of returns the skill's Text if that fits. Otherwise it keeps the opening and the sections that best match the goal, in
// their order, among the headings of the others. cut says which. The reference file that bears on the goal follows.
func (e Excerpt) Of(skill Loaded) (text string, cut bool) {
	if text = skill.Text(); len(text) > e.Budget && skill.Body != "" {
		text, cut = e.shortened(skill), true
	}
	found, ok := e.guideFor(skill, text)
	// Beside a script, a passage only draws a small model away from running it.
	if !ok && len(skill.Scripts()) == 0 {
		found, ok = e.passageFor(skill)
	}
	// A passage is shown whole or not at all, and a file can be cut to this.
	const shortest = 600
	least := len(found.text)
	if !found.isPart {
		least = min(least, shortest)
	}
	frame := fmt.Sprintf("\n<file path=%q>\n%%s\n</file>", strings.ReplaceAll(found.path, "%", "%%"))
	if room := min(e.Budget, e.Room-len(text)) - len(frame); ok && room >= least {
		lineAt := func(offset int) int { return 1 + strings.Count(found.text[:offset], "\n") }
		text += fmt.Sprintf(frame, e.sections(found.text, room, lineAt))
	}
	return text, cut
}

func (e Excerpt) shortened(skill Loaded) string {
	e.scripts = skill.Scripts()
	body, start := skill.Body, strings.LastIndex(skill.Text(), skill.Body)
	for len(skill.Files)*len(skill.Root)+len(strings.Join(skill.Files, ", /")) > e.Budget/(2*excerptShares) && len(skill.Files) > 1 {
		skill.Files, skill.MoreFiles = skill.Files[:len(skill.Files)-1], skill.MoreFiles+1
	}
	skill.Body = e.Rest
	skill.Body = e.sections(body, e.Budget-len(skill.Text())-1, func(offset int) int { return e.LineAt(start + offset) }) + "\n" + e.Rest
	return skill.Text()
}

// sections fits a Markdown text into room.
func (e Excerpt) sections(body string, room int, lineAt func(offset int) int) string {
	if len(body) <= room {
		return strings.TrimSpace(body)
	}
	room -= markBytes
	sections := document.Sections(body, e.Budget/excerptShares)
	order := e.byRelevance(sections)
	listed, used := outline(sections, order, min(room, e.Budget/excerptShares))
	kept := keep(sections, order, listed, room-used)
	// A gap runs to the next part that is shown or listed.
	mark := func(i int) string {
		last := i
		for last+1 < len(sections) && !kept[last+1] && !listed[last+1] {
			last++
		}
		return fmt.Sprintf("[lines %d-%d]\n", lineAt(sections[i].Offset), lineAt(sections[last].Offset+len(sections[last].Text)-1))
	}
	var text strings.Builder
	for i, section := range sections {
		switch {
		case kept[i]:
			text.WriteString(section.Text)
		case listed[i]:
			text.WriteString(section.Heading + " " + mark(i))
		case i == 0 || kept[i-1]:
			text.WriteString(mark(i))
		}
	}
	return strings.TrimRight(text.String(), "\n")
}

// byRelevance returns the sections' indexes. The opening says what the skill is for, so it leads whatever the goal.
func (e Excerpt) byRelevance(sections []document.Section) []int {
	const openingBytes = 200
	analyzer := rank.NewAnalyzer()
	documents, order, openings := make([]rank.Document, len(sections)), make([]int, len(sections)), make([]string, len(sections))
	for i, section := range sections {
		documents[i], _ = analyzer.Analyze("", section.Heading, section.Text)
		order[i], openings[i] = i, Shorten(section.Text, openingBytes)
	}
	scores, likeness := rank.NewRequest(e.Goal).Among(documents), e.standardised(openings)
	best := cmp.Or(slices.Max(scores), 1)
	worth := func(i int) float64 {
		return scores[i]/best + likenessWeight*likeness[i] - earlyBonus*float64(i)/float64(len(sections))
	}
	slices.SortStableFunc(order[1:], func(a, b int) int { return cmp.Compare(worth(b), worth(a)) })
	// How a script is run has few words of any request, and nothing can be done without it.
	if at := 1 + slices.IndexFunc(order[1:], func(i int) bool { return e.namesScript(sections[i].Text) }); at > 1 {
		order = slices.Concat(order[:1], order[at:at+1], order[1:at], order[at+1:])
	}
	return order
}

func (e Excerpt) namesScript(text string) bool {
	return slices.ContainsFunc(e.scripts, func(script string) bool { return strings.Contains(text, path.Base(script)) })
}

// standardised tells by how many deviations each text is more like the goal than the others. All are 0 without an embedder.
func (e Excerpt) standardised(texts []string) []float64 {
	// Embedding more would take longer than it saves.
	const most = 100
	if e.Likeness == nil || len(texts) > most {
		return make([]float64, len(texts))
	}
	cosines := e.Likeness(texts)
	usual := spreadOf(cosines)
	for i, cosine := range cosines {
		cosines[i] = usual.above(cosine)
	}
	return cosines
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
