package models

import (
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/ratingscale"
)

// Inside a model, ratings are stars from 1 to 5.
const minStars, maxStars = 1, 5

// scale is the range of the input's ratings. The zero scale says that it has none.
type scale ratingscale.Scale

func findScale(reviews []corpus.Review) scale { return scale(ratingscale.Find(ratings(reviews))) }

func ratings(reviews []corpus.Review) (all []float64) {
	for _, r := range reviews {
		if r.Rated {
			all = append(all, r.Rating)
		}
	}
	return all
}

// notices tells of any scale but the usual one, and of the ratings outside it.
func (s scale) notices(reviews []corpus.Review) []string {
	all, strays := ratings(reviews), s.outliers(reviews)
	if !s.rated() || s == (scale{minStars, maxStars}) && strays == 0 {
		return nil
	}
	notice := fmt.Sprintf("the ratings run from %g to %g, and are read on a scale of %g to %g", slices.Min(all), slices.Max(all), s.Low, s.High)
	if strays > 0 {
		notice += fmt.Sprintf(", with %d outside it taken as its nearer end", strays)
	}
	return []string{notice}
}

func (s scale) outliers(reviews []corpus.Review) int {
	return ratingscale.Scale(s).Outliers(ratings(reviews))
}

func (s scale) rated() bool { return s.Low < s.High }

// toStars returns 0 where there is no rating. The halves keep huge ranges finite.
func (s scale) toStars(rating float64, rated bool) float64 {
	if !rated || !s.rated() {
		return 0
	}
	return clamp(minStars+(rating/2-s.Low/2)/(s.High/2-s.Low/2)*(maxStars-minStars), minStars, maxStars)
}

// fromStars returns a rating within the scale, and whether there is a scale.
func (s scale) fromStars(stars float64) (float64, bool) {
	share := (clamp(stars, minStars, maxStars) - minStars) / (maxStars - minStars)
	return (1-share)*s.Low + share*s.High, s.rated()
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }
