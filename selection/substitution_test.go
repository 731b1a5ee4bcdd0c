package selection

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// The algorithm as printed recomputes the whole cost for every word.
func TestSubstitutionFollowsAlgorithm2(t *testing.T) {
	const candidates = 7
	random := rand.New(rand.NewPCG(1, 1))
	randomRows := func(n int) (rows [][]float64) {
		for s := range n {
			rows = append(rows, make([]float64, candidates))
			for j := range candidates {
				if j != s {
					rows[s][j] = random.Float64() / 2
				}
			}
		}
		return rows
	}
	for range 200 {
		matrix, chosen := randomRows(candidates), random.Perm(candidates)[:1+random.IntN(4)]
		d, err := FromMatrix(matrix)
		if err != nil {
			t.Fatal(err)
		}
		cost := func() (sum float64) {
			for j := range candidates {
				if !slices.Contains(chosen, j) {
					sum += matrix[slices.MinFunc(chosen, func(a, b int) int { return int(math.Copysign(1, matrix[a][j]-matrix[b][j])) })][j]
				}
			}
			return sum
		}
		substitution := NewSubstitution(d, chosen, time.Now().Add(time.Hour))
		for _, s := range chosen {
			rewordings, want, before := randomRows(3), -1, cost()
			least, kept := before, matrix[s]
			for i, row := range rewordings {
				if matrix[s] = row; cost() < least {
					least, kept, want = cost(), row, i
				}
			}
			matrix[s] = kept
			if got, saved := substitution.Next(rewordings); got != want || math.Abs(saved-(before-least)) > 1e-9 {
				t.Fatalf("rewording %d saves %g, want %d and %g", got, saved, want, before-least)
			}
		}
	}
}
