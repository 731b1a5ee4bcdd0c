package models

import (
	"math"
	"reflect"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func TestUpdateCountsAsFittingDoes(t *testing.T) {
	c := synthetic(100, 24)
	whole, err := Refit(t.Context(), c, mustFit(t, c, Options{}))
	if err != nil {
		t.Fatal(err)
	}
	f, none := mustFit(t, c, Options{}), new(corpus.Corpus)
	before := predictOne(f.Model, f.Users["u3"], f.Items["i4"], "a1")
	for _, split := range []corpus.Split{corpus.Validation, corpus.Test} {
		if err := f.Update(c.Only(split), none); err != nil {
			t.Fatal(err)
		}
	}
	for side, want := range [...]map[string]*Params{whole.Users, whole.Items} {
		for id, p := range want {
			got := [...]map[string]*Params{f.Users, f.Items}[side][id]
			if got.volume() != p.volume() || !reflect.DeepEqual(got.tallies, p.tallies) || math.Abs(got.stats().bias()-p.stats().bias()) > 0.2 {
				t.Fatalf("%s: updated to %+v, fitted %+v", id, got, p)
			}
		}
	}
	for _, split := range []corpus.Split{corpus.Test, corpus.Validation} {
		if err := f.Update(none, c.Only(split)); err != nil {
			t.Fatal(err)
		}
	}
	if after := predictOne(f.Model, f.Users["u3"], f.Items["i4"], "a1"); math.Abs(after.Probability-before.Probability) > 0.01 {
		t.Errorf("predicted %+v at first, and %+v once the same reviews had come and gone", before, after)
	}
}

func TestUpdateFoldsInItems(t *testing.T) {
	c := synthetic(100, 24)
	eachKind(t, c, func(t *testing.T, opts Options) {
		f, added := mustFit(t, c, opts), new(corpus.Corpus)
		for i, user := range []string{"u0", "u1", "u2", "u3", "", "newcomer"} {
			added.Reviews = append(added.Reviews, corpus.Review{User: user, Item: "good", Rating: 5, Rated: true}, corpus.Review{User: user, Item: "bad", Rating: 1, Rated: true})
			for _, aspect := range []string{"a1", "never_seen"} {
				added.Mentions = append(added.Mentions, corpus.Mention{Review: 2 * i, Aspect: aspect, Polarity: 1}, corpus.Mention{Review: 2*i + 1, Aspect: aspect, Polarity: -1})
			}
		}
		if err := f.Update(added, new(corpus.Corpus)); err != nil {
			t.Fatal(err)
		}
		user, good, bad := f.Users["u7"], f.Items["good"], f.Items["bad"]
		for _, aspect := range []string{"a1", "never_seen"} {
			if a, b := predictOne(f.Model, user, good, aspect), predictOne(f.Model, user, bad, aspect); a.Sentiment <= b.Sentiment {
				t.Errorf("%s: the praised item gets %+v, and the other %+v", aspect, a, b)
			}
		}
		scores := make([]float64, 2)
		if f.Model.Scores(scores, user, []*Params{good, bad}); scores[0] <= scores[1] {
			t.Errorf("the praised item and the other score %v", scores)
		}
		if err := f.Update(new(corpus.Corpus), added); err != nil || f.Items["good"] != nil || f.Users["newcomer"] != nil || f.Users["u0"] == nil {
			t.Errorf("after removing the reviews: %v", err)
		}
	})
}
