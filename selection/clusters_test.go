package selection

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestSentencesThatShareTheRowsOfAnAsymmetricMatrix(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		p := randomProblem(t, seed, shape{aspects: 3, sentences: 12, demand: 4, reviews: 6, theta: 1})
		for k, a := range p.Aspects {
			matrix, members := make([][]float64, 1+random.IntN(6)), make([]int, len(a.Candidates))
			for s := range matrix {
				for range matrix {
					matrix[s] = append(matrix[s], random.Float64())
				}
				matrix[s][s] = 0
			}
			for s := range members {
				members[s] = random.IntN(len(matrix))
			}
			d, err := FromSubmatrix(matrix, members)
			if err != nil || len(d.table) > len(matrix)*len(matrix) {
				t.Fatalf("seed %d: error %v, or a table larger than the matrix", seed, err)
			}
			checkDistances(t, d, func(s, u int) float64 { return 1 - 2*matrix[members[s]][members[u]] })
			p.Aspects[k].Distances = d
		}
		checkSolvers(t, fmt.Sprint("seed ", seed), p)
	}
}
