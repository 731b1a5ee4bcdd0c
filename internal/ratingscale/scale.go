// Package ratingscale finds the scale that ratings were given on.
package ratingscale

import "slices"

// Scale is a range of ratings. The zero Scale says that there are none.
type Scale struct{ Low, High float64 }

// One rating in outlierShare may lie outside a scale, so that a slip such as 50 for 5 does not set it.
const outlierShare = 100

// Find returns the first common scale that holds all the ratings, or that is
// used up to its top and holds all but a few. Otherwise it is the range that they span.
func Find(ratings []float64) Scale {
	if len(ratings) == 0 {
		return Scale{}
	}
	for _, s := range [...]Scale{{1, 5}, {0, 1}, {0, 5}, {1, 10}, {0, 10}, {0, 100}} {
		if n := s.Outliers(ratings); n == 0 || n <= len(ratings)/outlierShare && slices.Contains(ratings, s.High) {
			return s
		}
	}
	seen := Scale{slices.Min(ratings), slices.Max(ratings)}
	if seen.Low == seen.High {
		return Scale{min(seen.Low, 0), max(seen.High, 0)}
	}
	return seen
}

// Outliers counts the ratings outside s.
func (s Scale) Outliers(ratings []float64) (n int) {
	for _, rating := range ratings {
		if rating < s.Low || rating > s.High {
			n++
		}
	}
	return n
}
