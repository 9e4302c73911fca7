package skills

import "math"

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

// evidence is what a verdict rests on, beside the hits.
type evidence struct {
	// words counts the request's distinct words, and telling those that say what it is about.
	words, telling int
	// small libraries have fewer chance matches, so less is enough in them.
	small bool
	// cosines is set when the hits have cosines on the scale that the weights were fitted for.
	cosines bool
	chore   bool
}

// choreOdds is the least that loads a skill for a chore. Chores that needed none reached 3.9, and half of the requests that need one pass 5.6.
const choreOdds = 5

// judge decides by the scores whether any skill is wanted, since a small model says yes too readily.
// It also picks worse than search, so it is left only the near ties. hits are fused by the default ranking.
func (e evidence) judge(hits []Hit) Verdict {
	if len(hits) == 0 || e.words == 0 {
		return NothingFits
	}
	first := hits[0]
	if e.logOdds(first) < 0 && !e.describes(first) || e.chore && !e.small && e.logOdds(first) < choreOdds {
		return NothingFits
	}
	tie := 0.01
	if e.small {
		tie = 0.1
	}
	if len(hits) > 1 && first.Score-hits[1].Score < tie {
		return Unsure
	}
	return ClearWinner
}

// logOdds is a logistic regression of requests that a hit serves against those that need no skill.
// docs/benchmarks.md says what it was fitted on.
func (e evidence) logOdds(hit Hit) float64 {
	weight := struct{ keywords, head, mass, plain, cosine, bias float64 }{3.9, 3.2, 2.3, -7.3, 0, -11.9}
	if e.cosines {
		weight.head, weight.mass, weight.plain, weight.cosine, weight.bias = 1.3, 2, -7, 7.6, -12.5
	}
	return weight.bias +
		weight.keywords*math.Log1p(hit.Keyword) +
		weight.head*e.headStrength(hit) +
		weight.mass*math.Log1p(hit.match.Telling.Mass) +
		weight.plain*(1-float64(e.telling)/float64(e.words)) +
		weight.cosine*hit.Cosine
}

// describes is for a request too short to gather much of a score, which the skill's name and description all but repeat.
func (e evidence) describes(hit Hit) bool {
	// A word with this IDF is in about 3% of the skills.
	const rare = 3.5
	telling, strength := hit.match.Telling, e.headStrength(hit)
	switch {
	case hit.match.InHead < 2:
		return false
	case e.small && telling.InName > 0 && strength >= 0.95:
		return true
	case telling.InHead == 0 || telling.InHead < e.telling:
		return false
	}
	return strength >= 1.3 || strength >= 1.1 && telling.InHead >= 2 && telling.Rarest >= rare
}

// headStrength is the keyword score of the name and description alone, corrected for the request's length.
func (e evidence) headStrength(hit Hit) float64 {
	return hit.match.HeadScore / math.Sqrt(float64(e.words))
}
