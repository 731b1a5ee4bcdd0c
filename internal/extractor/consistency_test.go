package extractor

import (
	"reflect"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func TestDoubtfulComplaintsAreDroppedAmidPraise(t *testing.T) {
	const praise = "The finish is great. The weight is perfect. "
	for complaint, plain := range map[string]bool{
		"The lid is loose.":                                  true,
		"It has a flimsy lid.":                               true,
		"The lids and knobs are flimsy.":                     true,
		"Flimsy lid.":                                        true,
		"The lid is a bit heavy.":                            true,
		"My one gripe is that the lid is heavy.":             true,
		"I used it for a week, but the lid broke.":           true,
		"It hides the awful smell.":                          false,
		"The lid is not perfect.":                            false,
		"The lid on my stove is loose.":                      false,
		"Glass lids are fragile.":                            false,
		"The lid is heavy.":                                  false,
		"The lid is more fragile.":                           false,
		"Use a towel when the lid is loose.":                 false,
		"The Acme lid was flimsy.":                           false,
		"I went camping last year and the stove was flimsy.": false,
		"The cord was loose, but this one is snug.":          false,
	} {
		complains := func(text string) (found bool) {
			for _, m := range New(Learnt{}).Mentions(text) {
				found = found || m.Polarity < 0
			}
			return found
		}
		if alone, amid := complains(complaint), complains(praise+complaint); !alone || amid != plain {
			t.Errorf("%q is a complaint by itself: %v; amid praise: %v", complaint, alone, amid)
		}
	}
}

func TestOnlyTrainRatingsDecideDoubtfulComplaints(t *testing.T) {
	const doubtful, amidPraise = "Glass lids are fragile.", "The finish is great. Glass lids are fragile."
	complaints := func(heldOut float64) (counts []int) {
		var s sample
		s.add(1, rated(1, corpus.Train), amidPraise)
		s.add(1, rated(5, corpus.Train), doubtful)
		for _, r := range []corpus.Review{rated(4, corpus.Train), rated(heldOut, corpus.Validation), rated(heldOut, corpus.Test)} {
			s.add(1, r, amidPraise)
			s.add(1, r, doubtful)
		}
		_, counts = s.polarities()
		return counts
	}
	for _, heldOut := range []float64{-10, 1, 5, 10} {
		if got, want := complaints(heldOut), []int{1, 0, 0, 1, 0, 1, 0, 1}; !reflect.DeepEqual(got, want) {
			t.Errorf("with held-out ratings of %v: got %v, want %v", heldOut, got, want)
		}
	}
}

func TestVerdictsAgainstTheRatingNeedPlainWords(t *testing.T) {
	for text, want := range map[string][3]int{ // the summed polarity at 1, 4 and 5 stars
		"The lid is sturdy.":            {1, 1, 1},
		"The Acme lid is sturdier.":     {0, 1, 1},
		"The lid is loose.":             {-1, -1, -1},
		"Flimsy lid.":                   {-1, -1, -1},
		"The lid was a bit loose.":      {-1, -1, -1},
		"It boils, but the lid broke.":  {-1, -1, -1},
		"Unfortunately the lid broke.":  {-1, -1, -1},
		"The lid was loose.":            {-1, -1, 0},
		"I had trouble with the spout.": {-1, -1, 0},
	} {
		var s sample
		for _, rating := range []float64{1, 4, 5} {
			s.add(1, rated(rating, corpus.Train), text)
		}
		praise, complaints := s.polarities()
		if got := [3]int{praise[0] - complaints[0], praise[1] - complaints[1], praise[2] - complaints[2]}; got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestOneOutlyingRatingChangesNoOtherReview(t *testing.T) {
	for _, outlier := range []float64{5, 50, -50} {
		var s sample
		s.add(100, rated(5, corpus.Train), "The Acme lid is sturdier.")
		s.add(100, rated(2, corpus.Train), "The Acme lid is sturdier.")
		s.add(1, rated(outlier, corpus.Train), "It came on Monday.")
		if praise, _ := s.polarities(); praise[0] != 1 || praise[100] != 0 {
			t.Errorf("beside a rating of %v: %d praises at five stars, and %d at two", outlier, praise[0], praise[100])
		}
	}
}
