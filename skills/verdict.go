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

// evidence is what a verdict rests on.
type evidence struct {
	// words counts the request's distinct words.
	words int
	// small libraries have fewer chance matches, so less is enough in them.
	small bool
	// cosines is set when the hits have cosines on the scale that the thresholds were set for.
	cosines bool
}

// judge errs towards no skill, since a wrong one does more harm than none. hits are fused by the default ranking.
func (e evidence) judge(hits []Hit) Verdict {
	if len(hits) == 0 || e.words == 0 {
		return NothingFits
	}
	first, lead := hits[0], hits[0].Score
	if len(hits) > 1 {
		lead -= hits[1].Score
	}
	strength, bar, leastLead := first.Keyword/math.Sqrt(float64(e.words)), 2.5, 0.1
	if e.small {
		bar, leastLead = 2, 0.2
	}
	if e.cosines {
		strength += 4 * first.Cosine
		if bar = 4; e.small {
			bar = 3
		}
	}
	const doubt = 0.5
	named := first.inHead >= 2
	covered := e.small && named && 2*first.inHead >= e.words
	switch {
	case !covered && strength < bar-doubt, !named && !e.cosines:
		return NothingFits
	case named && (covered || strength >= bar) && lead >= leastLead:
		return ClearWinner
	}
	return Unsure
}
