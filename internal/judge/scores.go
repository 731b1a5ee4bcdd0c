package judge

import (
	"math"

	"github.com/seer-toolkit/seer/corpus"
)

// The log odds of a mention's Confidence are a sum of these, each times its evidence. The three
// sources have seen the same words, so each counts for less than its face value. Like the
// numbers below, they are round, and chosen on model-labelled mentions of five categories.
const (
	baseOdds         = -0.4
	rulesWeight      = 0.8 // of the log odds of the rules' Confidence
	headWeight       = 0.5 // of the log odds that the heads give the rules' verdict
	typicalityWeight = 0.35
	// complaintOdds makes up for the rules' own discount: complaints are also less typical.
	complaintOdds = 0.4
	// oppositeShare is what the opposite verdict counts for, since the rules read polarity better than the heads do.
	oppositeShare = 0.3
)

// Fragments are rarer among real mentions than among the examples, and the head is too sure
// of itself, so its log odds are scaled and shifted.
const standaloneScale, standaloneShift = 0.5, 1.5

// specificScale tempers that head in the same way.
const specificScale = 0.75

// minProbability keeps log odds finite, and scores above 0, which would mean that there is none.
const minProbability = 1e-4

// scores returns those of a mention that has the rules' Confidence, and the heads' answers that they rest on.
func (w *Weights) scores(f features, m corpus.Mention) (corpus.Scores, answers) {
	input := w.Heads.standardised(f)
	a := w.Heads.predict(input)
	odds, right := baseOdds+rulesWeight*logOdds(m.Scores.Confidence)+typicalityWeight*w.Typicality.zScore(input), a[praise]+a[complaint]
	if m.Polarity > 0 {
		right = a[praise] + oppositeShare*a[complaint]
	} else if m.Polarity < 0 {
		odds, right = odds+complaintOdds, a[complaint]+oppositeShare*a[praise]
	}
	return corpus.Scores{
		Confidence: probability(odds + headWeight*logOdds(right)),
		Standalone: probability(standaloneShift + standaloneScale*logOdds(a[standalone])),
		Specific:   probability(specificScale * logOdds(a[specific])),
		Unsafe:     probability(logOdds(a[unsafe])),
	}, a
}

func logOdds(probability float32) float64 {
	p := float64(min(max(probability, minProbability), 1-minProbability))
	return math.Log(p / (1 - p))
}

// probability undoes logOdds, and rounds to a multiple of minProbability so that a profile's cells are short.
func probability(logOdds float64) float32 {
	return float32(max(1, math.Round(1/(1+math.Exp(-logOdds))/minProbability)) * minProbability)
}
