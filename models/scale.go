package models

import (
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

// Inside a model, ratings are stars from 1 to 5.
const minStars, maxStars = 1, 5

// scale is the range of the input's ratings. The zero scale says that it has none.
type scale struct{ low, high float64 }

// One rating in strayShare may lie outside a scale, so that a slip such as 50 for 5 does not set it.
const strayShare = 100

// findScale returns the first common scale that holds all the ratings, or that is
// used up to its top and holds all but a few. Otherwise it is the range that they span.
func findScale(reviews []corpus.Review) scale {
	all := ratings(reviews)
	if len(all) == 0 {
		return scale{}
	}
	for _, s := range [...]scale{{1, 5}, {0, 1}, {0, 5}, {1, 10}, {0, 10}, {0, 100}} {
		if n := s.strays(all); n == 0 || n <= len(all)/strayShare && slices.Contains(all, s.high) {
			return s
		}
	}
	seen := scale{slices.Min(all), slices.Max(all)}
	if seen.low == seen.high {
		return scale{min(seen.low, 0), max(seen.high, 0)}
	}
	return seen
}

func ratings(reviews []corpus.Review) (all []float64) {
	for _, r := range reviews {
		if r.Rated {
			all = append(all, r.Rating)
		}
	}
	return all
}

func (s scale) strays(ratings []float64) (n int) {
	for _, rating := range ratings {
		if rating < s.low || rating > s.high {
			n++
		}
	}
	return n
}

// notices tells of any scale but the usual one, and of the ratings outside it.
func (s scale) notices(reviews []corpus.Review) []string {
	all := ratings(reviews)
	strays := s.strays(all)
	if !s.rated() || s == (scale{minStars, maxStars}) && strays == 0 {
		return nil
	}
	notice := fmt.Sprintf("the ratings run from %g to %g, and are read on a scale of %g to %g", slices.Min(all), slices.Max(all), s.low, s.high)
	if strays > 0 {
		notice += fmt.Sprintf(", with %d outside it taken as its nearer end", strays)
	}
	return []string{notice}
}

func (s scale) rated() bool { return s.low < s.high }

// toStars returns 0 where there is no rating. The halves keep huge ranges finite.
func (s scale) toStars(rating float64, rated bool) float64 {
	if !rated || !s.rated() {
		return 0
	}
	return clamp(minStars+(rating/2-s.low/2)/(s.high/2-s.low/2)*(maxStars-minStars), minStars, maxStars)
}

// fromStars returns a rating within the scale, and whether there is a scale.
func (s scale) fromStars(stars float64) (float64, bool) {
	share := (clamp(stars, minStars, maxStars) - minStars) / (maxStars - minStars)
	return (1-share)*s.low + share*s.high, s.rated()
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }
