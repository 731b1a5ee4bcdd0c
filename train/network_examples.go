package train

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/mentionfile"
	"github.com/seer-toolkit/seer/internal/metrics"
)

// example is an encoded mention.
type example struct {
	encode.Sentence
	review   *corpus.Review
	polarity int8
	// repeat is set where the example before is of the same sentence.
	repeat bool
}

// encode returns the examples of some mentions.
func (d *dataset) encode(mentions []corpus.Mention) ([]example, error) {
	examples := make([]example, len(mentions))
	for i, m := range mentions {
		r := &d.reviews[m.Review]
		z, signed := d.sentiment(r.User, r.Item, m.Aspect)
		if sum := float64(z + signed); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return nil, fmt.Errorf("the sentiment of user %q on the %s of item %q is %v", r.User, m.Aspect, r.Item, sum)
		}
		examples[i] = example{d.vocabulary.Mention(m, z, signed), r, m.Polarity, i > 0 && m.Text == mentions[i-1].Text}
	}
	return examples, nil
}

// read appends the examples of the chosen reviews to dst, encoding them on all processors.
func (d *dataset) read(ctx context.Context, dst []example, keep mentionfile.Filter) ([]example, error) {
	err := mentionfile.Map(ctx, d.mentions, keep, d.encode, func(examples []example) error {
		dst = append(dst, examples...)
		return nil
	})
	return dst, err
}

// readValidation returns an evenly spaced sample of the validation mentions that count in a score.
func (d *dataset) readValidation() ([]example, error) {
	// The first pass finds their places, since the mentions themselves may not fit in memory.
	mentions, place := d.mentions.Mentions(d.only(corpus.Validation)), 0
	var places []int
	for m := range mentions {
		if place++; d.scorable(m) {
			places = append(places, place)
		}
	}
	places, place = metrics.EvenlySpaced(places, maxValidation), 0
	var chosen []corpus.Mention
	for m := range mentions {
		if place++; len(chosen) < len(places) && places[len(chosen)] == place {
			chosen = append(chosen, m)
		}
	}
	return d.encode(chosen)
}

// maxHistoryReviews is how many of a user's or an item's reviews weight the priors.
const maxHistoryReviews = 100

// readHistories returns the train examples of the users and the items of some held-out ones.
func (d *dataset) readHistories(ctx context.Context, heldOut []example) ([]example, error) {
	if d.shards == 1 {
		return d.train, nil
	}
	d.train, d.incidental = nil, nil                   // to make room
	users, items := map[string]int{}, map[string]int{} // how many more reviews each may have
	for _, ex := range heldOut {
		users[ex.review.User], items[ex.review.Item] = maxHistoryReviews, maxHistoryReviews
	}
	delete(users, "")
	chosen := make([]bool, len(d.reviews))
	for i, r := range slices.Backward(d.reviews) {
		if r.Split != corpus.Train {
			continue
		}
		if users[r.User] > 0 {
			chosen[i], users[r.User] = true, users[r.User]-1
		}
		if items[r.Item] > 0 {
			chosen[i], items[r.Item] = true, items[r.Item]-1
		}
	}
	return d.read(ctx, nil, func(review int) bool { return chosen[review] })
}
