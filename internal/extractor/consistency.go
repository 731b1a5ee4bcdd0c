package extractor

import (
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor/parse"
)

const (
	// topShare is the part of the rating scale that counts as its top: 5 stars, 10 of 10, or 90 of 100 and more.
	topShare = 0.1
	// complaintWeight is how many praises a complaint that is not doubtful outweighs, since praise is commoner.
	complaintWeight = 3
)

// hasTrainRating reports whether a review has a rating that extraction may read.
func hasTrainRating(r corpus.Review) bool { return r.Rated && r.Split == corpus.Train }

// dropInconsistent drops uncertain verdicts that contradict their review, since those are mostly
// about other products. The review's sentiment is its rating where that is high or
// low and may be read, and otherwise the balance of its other sentences.
func (e *Extractor) dropInconsistent(verdicts []verdict, r corpus.Review) []verdict {
	switch low, high := e.learnt.Scale.Low, e.learnt.Scale.High; {
	case !hasTrainRating(r) || low == high:
	case r.Rating >= high-topShare*(high-low):
		return slices.DeleteFunc(verdicts, func(v verdict) bool { return v.Polarity < 0 && v.Certainty != parse.Sure })
	case r.Rating <= (low+high)/2:
		return slices.DeleteFunc(verdicts, func(v verdict) bool { return v.Polarity > 0 && v.Certainty == parse.Doubtful })
	}
	balance, bySentence := 0, map[int]int{}
	for _, v := range verdicts {
		weight := int(v.Polarity)
		if weight < 0 && v.Certainty != parse.Doubtful {
			weight *= complaintWeight
		}
		balance += weight
		bySentence[v.Sentence.Start] += weight
	}
	return slices.DeleteFunc(verdicts, func(v verdict) bool {
		return v.Polarity < 0 && v.Certainty == parse.Doubtful && balance > bySentence[v.Sentence.Start]
	})
}
