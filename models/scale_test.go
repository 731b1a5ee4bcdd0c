package models

import (
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func TestAFewStrayRatingsDoNotSetTheScale(t *testing.T) {
	for name, c := range map[string]struct {
		usual, odd []float64
		want       scale
		notice     string
	}{
		"stars":           {[]float64{1, 3, 5}, nil, scale{1, 5}, ""},
		"a slip":          {[]float64{1, 3, 5}, []float64{50, -1}, scale{1, 5}, "with 2 outside it"},
		"marks of ten":    {[]float64{2, 5, 10}, []float64{99}, scale{1, 10}, "with 1 outside it"},
		"one dislike":     {[]float64{1, 1, 1}, []float64{0}, scale{0, 1}, "a scale of 0 to 1"},
		"many above five": {[]float64{1, 3, 5}, []float64{6, 7, 8, 9}, scale{1, 10}, "a scale of 1 to 10"},
	} {
		var reviews []corpus.Review
		for _, rating := range append(slices.Repeat(c.usual, 100), c.odd...) {
			reviews = append(reviews, corpus.Review{Rating: rating, Rated: true})
		}
		got := findScale(reviews)
		if notice := strings.Join(got.notices(reviews), ""); got != c.want || !strings.Contains(notice, c.notice) || (notice == "") != (c.notice == "") {
			t.Errorf("%s: got %v and %q", name, got, notice)
		}
	}
}
