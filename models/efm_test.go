package models

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEFMRanksByTheMostCaredAspectsAndTheRating(t *testing.T) {
	const explicit, latent = 3, 2
	random := rand.New(rand.NewPCG(1, 2))
	row := func(n int) (xs []float32) {
		for range n {
			xs = append(xs, random.Float32())
		}
		return xs
	}
	m := &efmModel{factored{meanUser: row(explicit + latent), meanItem: row(explicit + latent), aspects: [][]float32{nil}}}
	for range 3 * caredAspects {
		m.aspects = append(m.aspects, row(explicit))
	}
	user, item := row(explicit+latent), row(explicit+latent)
	byAttention := slices.Clone(m.aspects[1:])
	slices.SortFunc(byAttention, func(a, b []float32) int { return int(math.Copysign(1, exactDot(b, user)-exactDot(a, user))) })
	want := 0.15 * exactDot(user, item)
	for _, aspect := range byAttention[:15] {
		want += 0.85 * efmZ(user, item, aspect) / (15 * 5)
	}
	var got [1]float64
	if m.Scores(got[:], &Params{factors: user}, []*Params{{factors: item}}); math.Abs(got[0]-want) > 1e-5 {
		t.Errorf("the score is %v, want %v", got[0], want)
	}
}
