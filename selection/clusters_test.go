package selection

import (
	"math/rand/v2"
	"testing"
)

func TestManySentencesShareTheRowsOfAnAsymmetricMatrix(t *testing.T) {
	const rows = 7
	random := rand.New(rand.NewPCG(1, 1))
	matrix, members := make([][]float64, rows), make([]int, maxTabulated+1)
	for s := range matrix {
		for range rows {
			matrix[s] = append(matrix[s], random.Float64())
		}
		matrix[s][s] = 0
	}
	p := Problem{Theta: []float64{0.5, 30, 2}, Aspects: []Aspect{{Demand: 2}}}
	for s := range members {
		members[s] = 1 + random.IntN(rows-1) // one row is unused
		p.Aspects[0].Candidates = append(p.Aspects[0].Candidates, Candidate{Review: members[s] % 3})
	}
	d, err := FromSubmatrix(matrix, members)
	if err != nil || d.table != nil {
		t.Fatalf("error %v, or a table of all sentences", err)
	}
	checkDistances(t, d, func(s, u int) float64 { return 1 - 2*matrix[members[s]][members[u]] })

	p.Aspects[0].Distances = d
	const enough = 30 // of the first sentences, to have each row twice
	optimum := price(p, [][]int{{0, 1}}).Total
	for s := range enough {
		for u := range s {
			optimum = min(optimum, price(p, [][]int{{u, s}}).Total)
		}
	}
	exact, err := Exact(t.Context(), p)
	if err != nil || !exact.Optimal {
		t.Fatalf("%+v, %v", exact, err)
	}
	checkSolution(t, "exact", p, exact, optimum)
	greedy, err := Greedy(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	checkSolution(t, "greedy", p, greedy, optimum)
}
