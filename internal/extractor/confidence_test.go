package extractor

import (
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/ratingscale"
)

func firstConfidence(t *testing.T, review corpus.Review, text string) float32 {
	t.Helper()
	e := New(Learnt{Scale: ratingscale.Scale{Low: 1, High: 5}})
	parsed, _ := e.Parse([]Review{{Review: review, Text: text}})
	mentions := e.Resolve(parsed[0])
	if len(mentions) == 0 {
		t.Fatalf("%q has no mention", text)
	}
	return mentions[0].Scores.Confidence
}

func TestConfidenceFollowsTheWording(t *testing.T) {
	for surer, weaker := range map[string]string{
		"I love the tea.":                       "I love tea.",
		"The lid is very sturdy.":               "The lid is sturdy.",
		"The lid is sturdy and looks great.":    "The lid is sturdy but looks awful.",
		"The lid is flimsy. The knob is awful.": "The lid is flimsy. The knob is great.",
	} {
		if a, b := firstConfidence(t, corpus.Review{}, surer), firstConfidence(t, corpus.Review{}, weaker); a <= b {
			t.Errorf("%q has %v, and %q has %v", surer, a, weaker, b)
		}
	}
}

func TestConfidenceReadsOnlyTrainRatings(t *testing.T) {
	rated := func(rating float64, split corpus.Split) float32 {
		return firstConfidence(t, corpus.Review{Rating: rating, Rated: true, Split: split}, "The lid is flimsy.")
	}
	if low, mild, top := rated(1, corpus.Train), rated(4, corpus.Train), rated(5, corpus.Train); low <= mild || mild <= top {
		t.Errorf("a complaint with 1, 4 and 5 stars has %v, %v and %v", low, mild, top)
	}
	for _, split := range []corpus.Split{corpus.Validation, corpus.Test} {
		if rated(1, split) != rated(5, split) {
			t.Errorf("a %s rating was read", split)
		}
	}
}
