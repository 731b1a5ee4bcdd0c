package extract

import (
	"slices"

	"github.com/seer-toolkit/seer/aspects/extract/internal/parse"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/ratingscale"
)

// mood is what a review's rating says of its reviewer. It settles the verdicts that
// the rules doubt: those that go against it are mostly about other things.
type mood int8

const (
	unknown mood = iota
	pleased
	displeased
)

// topShare is the part of the rating scale that counts as its top: 5 stars, 10 of 10, or 90 of 100 and more.
const topShare = 0.1

// moods returns the mood of each review: pleased at the top of the train ratings'
// scale, and displeased up to its middle. That of a review outside train is
// unknown, and so are all where the ratings do not differ.
func moods(reviews []corpus.Review) []mood {
	var ratings []float64
	for i := range reviews {
		if r := &reviews[i]; teaches(r) {
			ratings = append(ratings, r.Rating)
		}
	}
	all := make([]mood, len(reviews))
	if len(ratings) == 0 || slices.Min(ratings) == slices.Max(ratings) {
		return all
	}
	scale := ratingscale.Find(ratings)
	for i := range reviews {
		switch r := &reviews[i]; {
		case !teaches(r):
		case r.Rating >= scale.High-topShare*(scale.High-scale.Low):
			all[i] = pleased
		case r.Rating <= (scale.Low+scale.High)/2:
			all[i] = displeased
		}
	}
	return all
}

// teaches reports whether a review has a rating that may be looked at.
func teaches(r *corpus.Review) bool { return r.Rated && r.Split == corpus.Train }

// complaintWeight is how much praise a complaint beyond doubt outweighs, praise being the commoner.
const complaintWeight = 3

// believe drops a displeased reviewer's doubtful praise, and all but the sure
// complaints of a pleased one. Where the mood is unknown it drops the doubtful
// complaints, if the other sentences are mostly praise.
func (m mood) believe(verdicts []verdict) []verdict {
	switch m {
	case displeased:
		return slices.DeleteFunc(verdicts, func(v verdict) bool { return v.Polarity > 0 && v.Certainty == parse.Doubtful })
	case pleased:
		return slices.DeleteFunc(verdicts, func(v verdict) bool { return v.Polarity < 0 && v.Certainty != parse.Sure })
	case unknown:
	}
	praise, bySentence := 0, map[int]int{}
	for _, v := range verdicts {
		weight := int(v.Polarity)
		if weight < 0 && v.Certainty != parse.Doubtful {
			weight *= complaintWeight
		}
		praise += weight
		bySentence[v.Sentence.Start] += weight
	}
	return slices.DeleteFunc(verdicts, func(v verdict) bool {
		return v.Polarity < 0 && v.Certainty == parse.Doubtful && praise > bySentence[v.Sentence.Start]
	})
}
