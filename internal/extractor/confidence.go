package extractor

import (
	"math"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// The log odds that a mention is right are baseOdds plus each term below that applies.
// They are round numbers, chosen on model-labelled mentions of five categories.
const baseOdds = 2.2

// The terms for a verdict's wording.
const (
	certaintyOdds     = 0.6  // for each step of parse.Certainty above Likely
	complaintOdds     = -0.5 // more complaints than praises are of something else
	beforeNounOdds    = -0.4 // "a heavy lid"
	definiteOdds      = 0.6  // "the lid", "their fries"
	degreeOdds        = 0.7  // "very loose"
	negatedOdds       = 0.6  // "not sturdy"
	strayNegationOdds = -0.7 // an earlier negation that the rules did not apply
	subordinateOdds   = -0.8 // after "if", "when" or "because"
	bracketOdds       = -0.5 // in a sentence with an aside
	tasteOdds         = -3.0 // "I love tea"
	// Times the log of the sentence's words over the typical number.
	sentenceOdds, typicalWords = -0.4, 14
)

// The terms for the rest of a verdict's review, and for the corpus.
const (
	// Times the log of 1 + the sentence's other verdicts of the same polarity, and of the opposite one.
	agreeingOdds, disagreeingOdds = 1.0, -1.4
	// For a complaint in a review with a top rating, or praise in one rated below the middle;
	// and for either where the rating is a step milder.
	contraryRatingOdds, milderRatingOdds = -1.8, -0.7
	// Where the rating may not be read: for any complaint, since most ratings are high, and
	// for a verdict that the other sentences go against.
	unratedComplaintOdds, contraryReviewOdds = -0.5, -0.9
	// Times the log of the review's bytes over the typical number.
	reviewOdds, typicalBytes = -0.3, 400
	// Times the log of the aspect's share of the corpus's opinions over the typical share.
	aspectOdds, typicalShare = 0.2, 1.0 / 200
	// That share counts as at least minShare, and as at most maxShare.
	minShare, maxShare = typicalShare / 10, typicalShare * 10
)

var (
	definiteDeterminers = []string{"the", "this", "these", "their", "our", "its"}
	verbsOfTaste        = []string{"love", "like", "enjoy", "adore", "prefer", "hate"}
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
		odds := baseOdds + v.taggerOdds + e.wordingOdds(v, p.Text) + reviewOdds*math.Log(float64(max(len(p.Text), typicalBytes/4))/typicalBytes)
		if v.Polarity != 0 {
			sentence := sentences[v.Sentence.Start]
			odds += agreeingOdds*math.Log(sentence.of(v.Polarity)) + disagreeingOdds*math.Log1p(sentence.of(-v.Polarity))
			if scale := e.learnt.Scale; hasTrainRating(p.Review) && scale.Low < scale.High {
				odds += ratingOdds(v.Polarity, (p.Rating-scale.Low)/(scale.High-scale.Low))
			} else {
				odds += unratedOdds(v.Polarity, review.of(1)-sentence.of(1), review.of(-1)-sentence.of(-1))
			}
		}
		if v.aspect.Name != "" && e.learnt.Shares != nil {
			odds += aspectOdds * math.Log(min(max(float64(e.learnt.Shares[v.aspect.Name]), minShare), maxShare)/typicalShare)
		}
		confidences[i] = float32(1 / (1 + math.Exp(-odds)))
	}
	return confidences
}

// wordingOdds returns what its own sentence says of a verdict in a review's text.
func (e *Extractor) wordingOdds(v verdict, text string) float64 {
	sentence, aspect, opinion := v.Sentence.Of(text), v.aspect.Span, v.opinion.Span
	var buffer [64]string
	var previous, earlier lexicon.Class // of the word before the opinion, and of all words before it
	words := english.AppendWords(buffer[:0], text[v.Sentence.Start:opinion.Start])
	for _, word := range words {
		previous = e.words[word].Class
		earlier |= previous
	}
	conditional := slices.Contains(words, "if")
	beforeAspect := english.AppendWords(buffer[:0], text[v.Sentence.Start:max(aspect.Start, v.Sentence.Start)])
	odds := certaintyOdds*float64(v.Certainty-parse.Likely) + sentenceOdds*math.Log(float64(1+strings.Count(sentence, " "))/typicalWords)
	for _, term := range []struct {
		applies bool
		odds    float64
	}{
		{v.Polarity < 0, complaintOdds},
		{v.Attributive, beforeNounOdds},
		{slices.ContainsFunc(last(beforeAspect, 2), func(word string) bool { return slices.Contains(definiteDeterminers, word) }), definiteOdds},
		{previous&lexicon.Degree != 0, degreeOdds},
		{v.Negated, negatedOdds},
		{!v.Negated && earlier&lexicon.Negator != 0, strayNegationOdds},
		{earlier&lexicon.Subordinator != 0 || conditional, subordinateOdds},
		{strings.Contains(sentence, "("), bracketOdds},
		{aspect.Start == opinion.End+1 && slices.Contains(verbsOfTaste, v.Base), tasteOdds},
	} {
		if term.applies {
			odds += term.odds
		}
	}
	return odds
}

func last(words []string, n int) []string { return words[max(0, len(words)-n):] }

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

// unratedOdds returns what the praises and complaints of a review's other sentences say of a verdict.
func unratedOdds(polarity int8, praises, complaints float64) float64 {
	switch {
	case polarity < 0 && complaints == 0 && praises > 0:
		return unratedComplaintOdds + contraryReviewOdds
	case polarity < 0:
		return unratedComplaintOdds
	case complaints > praises:
		return contraryReviewOdds
	}
	return 0
}
