package extractor

import (
	"math"
	"strings"

	"github.com/seer-toolkit/seer/internal/extractor/parse"
)

// The log odds that a mention is right are the sum of those of these terms that apply.
const (
	typicalOdds = 2.0
	// For each step of parse.Certainty above or below Likely.
	certaintyOdds  = 0.6
	beforeNounOdds = -0.5
	// For a complaint in a review with a top rating, or praise in one rated below the middle;
	// and for either in a review whose rating is a step milder.
	contraryRatingOdds, milderRatingOdds = -1.5, -0.6
	// Where the rating may not be read: for a complaint among other sentences that only praise.
	contraryReviewOdds = -0.8
	// Times the log of 1 + the sentence's other mentions of the same polarity, and of the opposite one.
	agreeingOdds, disagreeingOdds = 1.0, -1.5
	// Times the log of a ratio to the typical: the sentence's words, the review's
	// bytes, and the aspect's share of the corpus's opinions.
	sentenceOdds, typicalWords = -0.6, 14
	reviewOdds, typicalBytes   = -0.25, 400
	aspectOdds, typicalShare   = 0.25, 1.0 / 200
	// An aspect's share counts as at least minShare, and as at most maxShare.
	minShare, maxShare = typicalShare / 10, typicalShare * 10
)

// polarities counts verdicts: complaints, neutral ones and praise.
type polarities [3]int

func (p polarities) of(polarity int8) float64 { return float64(p[polarity+1]) }

// confidences returns the probability that each of a review's verdicts is right, as far as
// the rules, the review's other sentences and a train rating can tell.
func (e *Extractor) confidences(verdicts []verdict, p Parsed) []float32 {
	var review polarities
	sentences := map[int]polarities{}
	for _, v := range verdicts {
		sentence := sentences[v.Sentence.Start]
		sentence[v.Polarity+1]++
		review[v.Polarity+1]++
		sentences[v.Sentence.Start] = sentence
	}
	confidences := make([]float32, len(verdicts))
	for i, v := range verdicts {
		sentence := sentences[v.Sentence.Start]
		odds := typicalOdds + certaintyOdds*float64(v.Certainty-parse.Likely) +
			sentenceOdds*math.Log(float64(1+strings.Count(v.Sentence.Of(p.Text), " "))/typicalWords) +
			reviewOdds*math.Log(float64(max(len(p.Text), typicalBytes/4))/typicalBytes)
		if v.Attributive {
			odds += beforeNounOdds
		}
		if v.Polarity != 0 {
			odds += agreeingOdds*math.Log(sentence.of(v.Polarity)) + disagreeingOdds*math.Log1p(sentence.of(-v.Polarity))
		}
		if v.aspect.Name != "" && e.learnt.Shares != nil {
			odds += aspectOdds * math.Log(min(max(float64(e.learnt.Shares[v.aspect.Name]), minShare), maxShare)/typicalShare)
		}
		if scale := e.learnt.Scale; hasTrainRating(p.Review) && scale.Low < scale.High {
			odds += ratingOdds(v.Polarity, (p.Rating-scale.Low)/(scale.High-scale.Low))
		} else if v.Polarity < 0 && review.of(-1) == sentence.of(-1) && review.of(1) > sentence.of(1) {
			odds += contraryReviewOdds
		}
		confidences[i] = float32(1 / (1 + math.Exp(-odds)))
	}
	return confidences
}

// ratingOdds returns what a rating, from 0 to 1, says of a verdict in its review.
func ratingOdds(polarity int8, rating float64) float64 {
	switch {
	case polarity < 0 && rating >= 1-topShare, polarity > 0 && rating < 0.5:
		return contraryRatingOdds
	case polarity < 0 && rating > 0.5, polarity > 0 && rating == 0.5:
		return milderRatingOdds
	}
	return 0
}
