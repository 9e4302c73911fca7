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

// guide is a reference file that a skill's body points to.
type guide struct {
	path, text string
	// isPart is set if text is one passage of it.
	isPart bool
}

func isGuide(file File) bool {
	return slices.Contains([]string{".md", ".txt"}, strings.ToLower(path.Ext(file.Path))) && len(file.Content) <= document.MaxSize &&
		!strings.HasPrefix(strings.ToUpper(path.Base(file.Path)), "LICEN")
}

// guideFor finds the one file that the shown text points to and that clearly bears on the goal. A small model would not open it.
func (e Excerpt) guideFor(skill Loaded, shown string) (guide, bool) {
	// The lead that the best needs over the next, and the share of its score that what points to it must give.
	const lead, pointed = 1.3, 0.25
	guides := slices.DeleteFunc(slices.Clone(skill.guides), func(g guide) bool { return !strings.Contains(shown, g.path) })
	if len(guides) == 0 {
		return guide{}, false
	}
	analyzer := rank.NewAnalyzer()
	documents, pointers := make([]rank.Document, len(guides)), make([]string, len(guides))
	for i, g := range guides {
		for line := range strings.Lines(shown) {
			if strings.Contains(line, g.path) {
				pointers[i] += strings.ReplaceAll(line, g.path, "")
			}
		}
		name := strings.TrimSuffix(path.Base(g.path), path.Ext(g.path))
		documents[i], _ = analyzer.Analyze(name, pointers[i], g.text)
	}
	// A word of the skill's name is what all of it is about, and sets no file apart.
	named, _ := analyzer.Analyze(skill.Name, "", "")
	matches := rank.NewRequest(e.Goal).MatchAmong(append(documents, named))
	general, matches := matches[len(guides)].Words, matches[:len(guides)]
	for i, match := range matches {
		if !slices.ContainsFunc(match.Words, func(word string) bool { return !slices.Contains(general, word) }) {
			matches[i] = rank.Match{}
		}
	}
	best := slices.MaxFunc(matches, func(a, b rank.Match) int { return cmp.Compare(a.Score, b.Score) })
	isRival := func(m rank.Match) bool { return m.Score*lead > best.Score }
	rivals := slices.DeleteFunc(slices.Clone(matches), func(m rank.Match) bool { return !isRival(m) })
	if len(rivals) == 1 && best.HeadScore >= pointed*best.Score {
		return guides[slices.IndexFunc(matches, isRival)], true
	}
	// A request in another language has no word in common with any.
	const standsOut = 1.2
	if likeness := e.standardised(pointers); best.Score == 0 && slices.Max(likeness) >= standsOut {
		return guides[slices.Index(likeness, slices.Max(likeness))], true
	}
	return guide{}, false
}

// passageFor finds, in the files that the body points to, the passage that matches the goal better than any of the body's.
// The line that points to a table of facts seldom has the words of the one that is asked for.
func (e Excerpt) passageFor(skill Loaded) (guide, bool) {
	const passageBytes, fewestWords = 900, 3
	if len(skill.guides) == 0 {
		return guide{}, false
	}
	analyzer := rank.NewAnalyzer()
	var documents []rank.Document
	var passages []guide
	for _, g := range slices.Concat([]guide{{text: skill.Body}}, skill.guides) {
		line := 1
		for _, section := range document.Sections(g.text, passageBytes) {
			terms, _ := analyzer.Analyze("", section.Heading, section.Text)
			text := fmt.Sprintf("%s\n[This is a part of the file, from line %d.]", strings.TrimSpace(section.Text), line)
			if line += strings.Count(section.Text, "\n"); section.Continues {
				text = section.Heading + "\n" + text
			}
			documents, passages = append(documents, terms), append(passages, guide{g.path, text, true})
		}
	}
	matches, best := rank.NewRequest(e.Goal).MatchAmong(documents), 0
	for i, match := range matches {
		if match.Score > matches[best].Score {
			best = i
		}
	}
	if len(matches) == 0 || passages[best].path == "" || len(matches[best].Words) < fewestWords {
		return guide{}, false
	}
	return passages[best], true
}
