package skills

import (
	"math"
	"slices"
)

// Verdict is what the scores alone say about a request.
type Verdict string

const (
	NothingFits Verdict = "nothing fits"
	// Unsure leaves the choice among the contenders to the model.
	Unsure      Verdict = "unsure"
	ClearWinner Verdict = "a clear winner"
)

// contenders is how many hits a model is asked to choose among. A small model picks worse from more.
const contenders = 3

// The log-odds that a hit needs. Among thousands of skills some fit any request by chance, and a wrong one costs minutes of reading.
const (
	libraryBar = 1.0
	menuBar    = -1.3
)

// evidence is what a verdict rests on, beside the hits.
type evidence struct {
	// words counts the request's distinct words.
	words int
	// menu holds the ids of the skills on the menu.
	menu []int64
	// cosines is set when the hits have cosines on the scale that the weights were fitted for.
	cosines bool
}

// judge decides by the scores whether any skill is wanted, since a small model says yes too readily. It also picks worse
// than search, so it is left only the near ties. hits are fused by the default ranking. favourite is the skill
// that the verdict is about, which is one of the menu where none that ranks higher is wanted.
func (e evidence) judge(hits []Hit) (verdict Verdict, favourite int64) {
	if len(hits) == 0 || e.words == 0 {
		return NothingFits, 0
	}
	onMenu := slices.DeleteFunc(slices.Clone(hits), func(h Hit) bool { return !slices.Contains(e.menu, h.ID) })
	switch {
	case !slices.Contains(e.menu, hits[0].ID) && e.logOdds(hits[0]) >= libraryBar:
		return unlessTied(hits, 0.01), hits[0].ID
	case len(onMenu) == 0 || e.menuOdds(onMenu[0]) < menuBar:
		return NothingFits, 0
	}
	return unlessTied(onMenu, 0.1), onMenu[0].ID
}

func unlessTied(hits []Hit, tie float64) Verdict {
	if len(hits) > 1 && hits[0].Score-hits[1].Score < tie {
		return Unsure
	}
	return ClearWinner
}

// menuOdds goes by how much the request and a skill's name and description have of each other. Rarity would mislead:
// a small library has none to measure, and the rarest words of a short request are its names and amounts.
func (e evidence) menuOdds(hit Hit) float64 {
	weight := struct{ ofRequest, ofName, ofHead, length, cosine, bias float64 }{7.1, 2.5, 17.3, -1.2, 0, -5.8}
	if e.cosines {
		weight.ofRequest, weight.ofName, weight.ofHead, weight.length, weight.cosine, weight.bias = 5.5, 2, 16.2, -1.5, 7.3, -6.7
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
		weight.length*math.Log(float64(e.words)) +
		weight.cosine*hit.Cosine
}

// logOdds is a logistic regression of requests that a hit serves against those that need no skill, as is menuOdds.
// docs/benchmarks.md says what they were fitted on.
func (e evidence) logOdds(hit Hit) float64 {
	weight := struct{ keywords, head, name, cover, length, cosine, bias float64 }{4.4, 2.7, 1.8, 2.9, -1.4, 0, -13.4}
	if e.cosines {
		weight.keywords, weight.head, weight.name, weight.cover, weight.length, weight.cosine, weight.bias = 3.6, 1.9, 0.6, 3, -0.6, 7.5, -14.3
	}
	match := hit.match
	return weight.bias +
		weight.keywords*math.Log1p(hit.Keyword) +
		weight.head*math.Log1p(match.HeadMass) +
		weight.name*min(match.OfName, 1) +
		weight.cover*match.Mass/match.Whole +
		weight.length*math.Log(float64(e.words)) +
		weight.cosine*hit.Cosine
}
