package selection

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestAlgorithm1TakesTheLowestPrice(t *testing.T) {
	// Sentence 0 covers itself and 1 at (0.3 + 0.1)/2, which beats the 0.45/2 at which 3
	// covers itself and 0. Then 2 covers the rest for 0.4 + 0.2, and 3 for 0.45 + 0.5.
	d, err := FromMatrix([][]float64{
		{0, 0.1, 0.5, 0.5},
		{0.5, 0, 0.5, 0.5},
		{0.5, 0.5, 0, 0.2},
		{0, 0.5, 0.5, 0},
	})
	if err != nil {
		t.Fatal(err)
	}
	p := Problem{
		Theta:   []float64{0.3, 0.9, 0.4, 0.45},
		Aspects: []Aspect{{Demand: 2, Distances: d, Candidates: []Candidate{{Review: 0}, {Review: 1}, {Review: 2}, {Review: 3}}}},
	}
	s, err := solve(t.Context(), p, func(m *model) ([][]int, float64) { return m.cover(), 0 })
	if want := [][]int{{0, 2}}; err != nil || !reflect.DeepEqual(s.Selected, want) {
		t.Errorf("selected %v, %v, want %v", s.Selected, err, want)
	}
}

func TestLowestMeanAgreesWithSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		cost, count, values := float64(rng.IntN(3))/7, rng.IntN(3), make([]float64, 1+rng.IntN(9))
		for i := range values {
			values[i] = float64(rng.IntN(5)) / 10
		}
		want, sum := math.Inf(1), cost
		if count > 0 {
			want = cost / float64(count)
		}
		for i, x := range slices.Sorted(slices.Values(values)) {
			sum += x
			want = min(want, sum/float64(count+i+1))
		}
		if got := lowestMean(cost, count, slices.Clone(values)); !near(got, want) {
			t.Fatalf("lowestMean(%v, %d, %v) = %v, want %v", cost, count, values, got, want)
		}
	}
}

func TestNoSwapImprovesGreedy(t *testing.T) {
	for seed := range uint64(300) {
		p := randomProblem(t, seed, shape{aspects: 4, sentences: 20, demand: 7, reviews: 15, theta: 1})
		s, err := Greedy(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		for k, chosen := range s.Selected {
			for j, old := range chosen {
				for in := range p.Aspects[k].Candidates {
					if slices.Contains(chosen, in) {
						continue
					}
					chosen[j] = in
					if cost := price(p, s.Selected).Total; cost < s.Cost.Total-1e-6 {
						t.Fatalf("seed %d: %v costs %v, less than %v", seed, s.Selected, cost, s.Cost.Total)
					}
					chosen[j] = old
				}
			}
		}
	}
}
