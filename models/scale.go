package models

import (
	"fmt"
	"math"

	"github.com/seer-toolkit/seer/corpus"
)

// Inside a model, ratings are stars from 1 to 5.
const minStars, maxStars = 1, 5

// scale is the range of the input's ratings. The zero scale says that it has none.
type scale struct{ low, high float64 }

// ratingRange returns the lowest and the highest rating. Without any, low is above high.
func ratingRange(reviews []corpus.Review) scale {
	seen := scale{math.Inf(1), math.Inf(-1)}
	for _, r := range reviews {
		if r.Rated {
			seen = scale{min(seen.low, r.Rating), max(seen.high, r.Rating)}
		}
	}
	return seen
}

// scaleNotices tells of any scale but the usual one, since one stray rating can set it.
func scaleNotices(reviews []corpus.Review) []string {
	seen, s := ratingRange(reviews), findScale(reviews)
	if !s.rated() || s == (scale{minStars, maxStars}) {
		return nil
	}
	return []string{fmt.Sprintf("the ratings run from %g to %g, and are read on a scale of %g to %g", seen.low, seen.high, s.low, s.high)}
}

// findScale returns the first common scale that holds all the ratings, and
// otherwise the range that they span.
func findScale(reviews []corpus.Review) scale {
	seen := ratingRange(reviews)
	if seen.low > seen.high {
		return scale{}
	}
	for _, s := range [...]scale{{1, 5}, {0, 1}, {0, 5}, {1, 10}, {0, 10}, {0, 100}} {
		if s.low <= seen.low && seen.high <= s.high {
			return s
		}
	}
	if seen.low == seen.high {
		return scale{min(seen.low, 0), max(seen.high, 0)}
	}
	return seen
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
