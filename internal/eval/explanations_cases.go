package eval

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/metrics"
)

// MinItemReviews is how many train reviews an item needs for its Automatic explanations to be scored.
const MinItemReviews = 5

// Case is a held-out review as a request, with each method's answer.
type Case struct {
	// Request's Length is the sum of its Demand, or seer.DefaultSentences if it has none.
	baseline.Request
	// Reference is what the user wrote: the review's scored sentences under a Stated
	// demand, and all of it under an Automatic one.
	Reference string
	// Discussed counts the reference's sentences on each aspect. It is the Stated demand.
	Discussed map[string]int
	// Exact says that train has a sentence of the item on some demanded aspect.
	Exact bool
	// OtherUser is a random user who has no train review of the item. It is set under
	// an Automatic demand, for a User who has a train review.
	OtherUser string
	// Answers are in the order of ExplanationScores.Names.
	Answers []Answer

	// verdicts holds the reference's summed polarity of each aspect.
	verdicts map[string]int
}

func newCase(review corpus.Review, reference string, sentences []baseline.Sentence) Case {
	c := Case{Request: baseline.Request{User: review.User, Item: review.Item}, Reference: reference, Discussed: map[string]int{}, verdicts: map[string]int{}}
	for _, s := range sentences {
		for aspect, polarity := range s.Polarities {
			c.Discussed[aspect]++
			c.verdicts[aspect] += polarity
		}
	}
	return c
}

// statedCases returns the split's reviews that have a scored sentence.
func (e *Experiment) statedCases(split corpus.Split) (cases []Case) {
	for r, sentences := range baseline.Reviews(e.Corpus, e.sample.scored(e.Corpus, split)) {
		if len(sentences) == 0 {
			continue
		}
		c := newCase(e.Corpus.Reviews[r], paragraph(sentences), sentences)
		c.Demand = c.Discussed
		for aspect, n := range c.Demand {
			c.Length += n
			c.Exact = c.Exact || e.library.Candidates(c.Item, aspect) > 0
		}
		cases = append(cases, c)
	}
	return cases
}

// automaticCases returns the split's reviews whose item has MinItemReviews in train.
func (e *Experiment) automaticCases(split corpus.Split) (cases []Case) {
	trainReviews := map[string]int{}
	for _, review := range e.Corpus.Reviews {
		if review.Split == corpus.Train {
			trainReviews[review.Item]++
		}
	}
	for r, review := range e.Corpus.Reviews {
		if review.Split == split && trainReviews[review.Item] >= MinItemReviews {
			c := newCase(review, e.texts[r], e.sentences[r])
			c.Length = seer.DefaultSentences
			cases = append(cases, c)
		}
	}
	return cases
}

// samplePerItem sorts the cases by item, keeps up to n of each, evenly spaced, and counts the others.
func samplePerItem(cases []Case, n int) (kept []Case, leftOut int) {
	slices.SortStableFunc(cases, func(a, b Case) int { return strings.Compare(a.Item, b.Item) })
	start := 0
	for i := range cases {
		if i+1 == len(cases) || cases[i+1].Item != cases[i].Item {
			kept, start = append(kept, metrics.EvenlySpaced(cases[start:i+1], n)...), i+1
		}
	}
	return kept, len(cases) - len(kept)
}

// drawOtherUsers sets each case's OtherUser, with the same chance for all who can be it.
func (e *Experiment) drawOtherUsers(cases []Case, seed uint64) {
	var users []string
	indexes, reviewers := map[string]int{}, map[string][]int{}
	for _, review := range e.Corpus.Reviews {
		if review.Split != corpus.Train || review.User == "" || !e.sample.hasHistory(review.User) {
			continue
		}
		if _, seen := indexes[review.User]; !seen {
			indexes[review.User], users = len(users), append(users, review.User)
		}
		reviewers[review.Item] = append(reviewers[review.Item], indexes[review.User])
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range cases {
		own, known := indexes[cases[i].User]
		excluded := append([]int{own}, reviewers[cases[i].Item]...)
		if !known || len(excluded) >= len(users) {
			continue
		}
		slices.Sort(excluded)
		drawn := random.IntN(len(users) - len(excluded))
		for _, index := range excluded { // step over them
			if index <= drawn {
				drawn++
			}
		}
		cases[i].OtherUser = users[drawn]
	}
}
