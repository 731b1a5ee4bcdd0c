package models

import (
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func TestAnonymousReviewsCountOnlyForTheirItem(t *testing.T) {
	c := &corpus.Corpus{}
	for i, r := range []corpus.Review{{Item: "bad", Rating: 1}, {Item: "bad", Rating: 1}, {Item: "good", Rating: 5}, {User: "ann", Item: "good", Rating: 5}} {
		r.Rated = true
		c.Reviews = append(c.Reviews, r)
		c.Mentions = append(c.Mentions, corpus.Mention{Review: i, Aspect: "lid", Opinion: r.Item, Polarity: int8(r.Rating-3) / 2})
	}
	for _, kind := range []Kind{Calibrated, EFM, MTER} {
		f, err := Fit(t.Context(), c, Options{Kind: kind, Iterations: 200})
		if err != nil {
			t.Fatal(err)
		}
		bad, _ := f.Z("ann", "bad", "lid")
		good, _ := f.Z("ann", "good", "lid")
		if len(f.Users) != 1 || len(f.Items) != 2 || kind == Calibrated && bad >= good {
			t.Errorf("%s has the users %v, and z of %v and %v", kind, f.Users, bad, good)
		}
	}
}
