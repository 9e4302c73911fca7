package skills

import (
	"cmp"
	"math"
	"slices"
)

// Verdict is what the scores alone say about a request.
type Verdict string

const (
	NothingFits Verdict = "nothing fits"
	// Weak loads nothing, and shows the model the contenders.
	Weak Verdict = "weak evidence"
	// Own has a small model say whether it wants one of the workspace's skills, which were put there for the work that is asked for there.
	Own Verdict = "perhaps the workspace's own"
	// Unsure has the model choose among the contenders.
	Unsure      Verdict = "unsure"
	ClearWinner Verdict = "a clear winner"
)

// IsDoubtful is true where the scores alone would load nothing.
func (v Verdict) IsDoubtful() bool { return v != Unsure && v != ClearWinner }

// contenders is how many hits a model is offered. A small model picks worse from more.
const contenders = 3

// weak is how far the log-odds of a hit may fall short of loading it, for it to be shown.
const weak = -0.8

// evidence is what a verdict rests on, beside the hits.
type evidence struct {
	// words counts the request's distinct words.
	words int
	// menu holds the ids of the skills on the menu, and menuScale is the scale among them.
	menu      []int64
	menuScale scale
	// own holds those of them that are the workspace's.
	own []int64
	// multilingual is set when likeness can be trusted where no word agrees.
	multilingual bool
}

// judge decides by the scores whether any skill is wanted, since a small model says yes too readily. It also picks worse
// than search, so it is left only the near ties. hits are fused by the default ranking. favourite is the skill
// that the verdict is about, which is one of the menu where none that ranks higher is wanted.
func (e evidence) judge(hits []Hit) (verdict Verdict, favourite int64) {
	const near, nearShare, levelShare = 5, 0.6, 0.8
	verdict, favourite = e.weigh(hits)
	// The workspace's skill was put there for the work that is asked for there, so no other wins over it on scores alone.
	own := slices.IndexFunc(hits[:min(near, len(hits))], func(h Hit) bool { return e.isOwnMatch(h) && h.Score >= nearShare*hits[0].Score })
	switch {
	case verdict.IsDoubtful() || own < 0 || slices.Contains(e.own, favourite):
		return verdict, favourite
	case hits[own].Score >= levelShare*hits[0].Score && hits[own].match.InHead > 1:
		return ClearWinner, hits[own].ID
	}
	return Unsure, hits[own].ID
}

func (e evidence) isOwnMatch(hit Hit) bool {
	return slices.Contains(e.own, hit.ID) && hit.match.InHead > 0
}

func (e evidence) weigh(hits []Hit) (verdict Verdict, favourite int64) {
	// tie is the lead of a hit that is as good as level with the next, and usualLead that of a right one.
	const tie, menuTie, usualLead, short = 0.01, 0.1, 0.1, 4
	if len(hits) == 0 || e.words == 0 {
		return NothingFits, 0
	}
	first, onMenu := hits[0], slices.DeleteFunc(slices.Clone(hits), func(h Hit) bool { return !slices.Contains(e.menu, h.ID) })
	odds := func(lead float64) float64 { return e.libraryOdds(first, lead, coverage(hits)) }
	best, menuOdds := e.bestOf(onMenu, coverage(hits))
	own := slices.IndexFunc(onMenu, e.isOwnMatch)
	switch isOnMenu := slices.Contains(e.menu, first.ID); {
	case !isOnMenu && lead(hits) < tie && odds(usualLead) >= 0:
		return Unsure, first.ID
	case !isOnMenu && odds(lead(hits)) >= 0:
		return ClearWinner, first.ID
	case menuOdds >= 0 && best.ID == onMenu[0].ID && best.Keyword > 0 && lead(onMenu) < menuTie*coverage(hits):
		return Unsure, best.ID
	// One word in common, such as a file's ending, is enough to make two short texts alike.
	case menuOdds >= 0 && best.match.InHead == 1 && best.match.OfName < 1 && e.words <= short:
		return Weak, best.ID
	case menuOdds >= 0:
		return ClearWinner, best.ID
	case own >= 0:
		return Own, onMenu[own].ID
	case menuOdds >= weak:
		return Weak, best.ID
	case !isOnMenu && odds(lead(hits)) >= weak:
		return Weak, first.ID
	}
	return NothingFits, 0
}

func lead(hits []Hit) float64 {
	if len(hits) == 1 {
		return max(hits[0].Score, 0)
	}
	return hits[0].Score - hits[1].Score
}

// libraryOdds is a logistic regression of hits that serve their request against all others, over three embedders and
// none. Among thousands of skills some fit any request by chance, and a wrong one costs minutes of reading.
func (e evidence) libraryOdds(hit Hit, lead, covered float64) float64 {
	const bias, telling = -7.7, 0.25
	match := hit.match
	odds := bias + 0.9*math.Log1p(hit.Keyword) + 1.25*math.Log1p(match.HeadMass) + 0.65*min(match.OfName, 1) + 1.55*match.Share() + 5.2*math.Sqrt(lead)
	if e.multilingual {
		// Meaning stands in for the words that the library does not have.
		odds += 17.8 * max(hit.Likeness-telling, 0) * (1 - covered)
	}
	return odds
}

// bestOf weighs the menu's first hit by its words, and its nearest by meaning.
func (e evidence) bestOf(onMenu []Hit, covered float64) (best Hit, odds float64) {
	const meaningBar, wellCovered = 0.23, 0.6
	if len(onMenu) == 0 {
		return best, math.Inf(-1)
	}
	best, odds = onMenu[0], e.wordOdds(onMenu[0], e.standsOut(onMenu[0], onMenu))
	nearest := slices.MaxFunc(onMenu, func(a, b Hit) int { return cmp.Compare(a.Cosine, b.Cosine) })
	if byMeaning := 20 * (e.standsOut(nearest, onMenu) - meaningBar); e.multilingual && odds < 0 && byMeaning > odds {
		// Where the library has words for the request, a skill that has few of them is only shown.
		if covered > wellCovered && nearest.match.InHead < 2 {
			return nearest, min(byMeaning, weak)
		}
		return nearest, byMeaning
	}
	return best, odds
}

// standsOut is a hit's likeness, less half of its nearest rival's.
func (e evidence) standsOut(hit Hit, onMenu []Hit) float64 {
	rival := 0.0
	for _, other := range onMenu {
		if other.ID != hit.ID {
			rival = max(rival, e.menuScale.likeness(other.Cosine))
		}
	}
	return e.menuScale.likeness(hit.Cosine) - rival/2
}

// wordOdds goes by how much the request and a skill's name and description have of each other. Rarity would mislead:
// a small library has none to measure, and the rarest words of a short request are its names and amounts.
func (e evidence) wordOdds(hit Hit, standsOut float64) float64 {
	weight := struct{ ofRequest, ofName, ofHead, length, bias float64 }{7.1, 2.5, 17.3, -1.2, -4.5}
	if hit.Cosine != 0 {
		weight.ofRequest, weight.ofName, weight.ofHead, weight.length, weight.bias = 5.5, 2, 16.2, -1.5, -4.3+6.7*standsOut
	}
	match := hit.match
	// One word in common is chance, unless it is the skill's name.
	if match.InHead < 2 && match.OfName < 1 {
		return math.Inf(-1)
	}
	return weight.bias +
		weight.ofRequest*float64(match.InHead)/float64(e.words) +
		weight.ofName*min(match.OfName, 1) +
		weight.ofHead*match.OfHead +
		weight.length*math.Log(float64(e.words))
}
