package models

import (
	"fmt"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func TestPraiseFollowsHowOftenAnOpinionIsUsed(t *testing.T) {
	c := new(corpus.Corpus)
	for r := range 40 {
		c.Reviews = append(c.Reviews, corpus.Review{User: fmt.Sprint(r), Item: fmt.Sprint(r), Rating: float64(1 + r%5), Rated: true})
		for _, opinion := range []string{"rare", "usual", "usual", "usual", "usual"} {
			c.Mentions = append(c.Mentions, corpus.Mention{Review: r, Aspect: "zip", Opinion: opinion, Polarity: 1})
		}
	}
	f, err := Fit(t.Context(), c, Options{Kind: MTER, Iterations: 500})
	if err != nil {
		t.Fatal(err)
	}
	got := f.Praise("3", "3", "zip", []string{"rare", "usual", "unseen"})
	for k, mentions := range []int32{1, 4, 0} {
		want := float64(attention(mentions) * attention(mentions) * float32(min(mentions, 1)))
		if got[k] < 0.8*want || got[k] > 1.2*want {
			t.Errorf("an opinion used %d times scores %.2f, want about %.2f", mentions, got[k], want)
		}
	}
}
