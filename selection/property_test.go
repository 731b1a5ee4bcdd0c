package selection

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/selection/tfidf"
)

// shape says what kind of problem to draw.
type shape struct {
	aspects, sentences, demand, reviews int // each at most
	theta                               float64
}

// randomTexts draws texts from few words, so that some are equal and some have no term.
func randomTexts(rng *rand.Rand, n, words, length int) []string {
	zipf := rand.NewZipf(rng, 1.1, 2, uint64(words))
	texts := make([]string, n)
	for i := range texts {
		var text strings.Builder
		for range rng.IntN(length + 1) {
			fmt.Fprintf(&text, "w%d ", zipf.Uint64())
		}
		texts[i] = text.String() + "a !"
	}
	return texts
}

func randomDistances(t testing.TB, rng *rand.Rand, n int) *Distances {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if rng.IntN(4) == 0 {
		cancel() // no table
	}
	kind := rng.IntN(5)
	if kind < 2 {
		_, vectors := tfidf.Fit(randomTexts(rng, n, []int{3, 40}[kind], []int{2, 9}[kind]))
		return FromTFIDF(ctx, vectors)
	}
	far := rng.IntN(4) == 0
	matrix, vectors := make([][]float64, n), make([][]float32, n)
	for s := range n {
		vectors[s] = []float32{float32(rng.IntN(5) - 2), float32(rng.IntN(5) - 2), float32(rng.IntN(3))}
		matrix[s] = make([]float64, n)
		for u := range n {
			matrix[s][u] = []float64{rng.Float64(), float64(rng.IntN(3))}[kind%2]
			if far && rng.IntN(4) == 0 {
				matrix[s][u] = 1e6
			}
		}
		matrix[s][s] = 0
	}
	d, err := FromMatrix(matrix)
	if kind == 4 {
		d, err = FromDense(ctx, vectors)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// randomProblem draws a problem that is rich in ties, duplicates and edge cases.
func randomProblem(t testing.TB, seed uint64, limits shape) Problem {
	rng := rand.New(rand.NewPCG(seed, 0))
	p := Problem{Theta: make([]float64, 1+rng.IntN(limits.reviews))}
	scale, tied := limits.theta*[]float64{0, 1e-4, 0.1, 1, 1, 10}[rng.IntN(6)], rng.IntN(3) == 0
	for r := range p.Theta {
		if p.Theta[r] = scale * rng.Float64(); tied {
			p.Theta[r] = scale * float64(1+rng.IntN(2)) / 2
		}
	}
	if rng.IntN(4) == 0 {
		p.CoherenceWeight = new(float64(rng.IntN(4)))
	}
	costs := [][]float64{{0}, {0}, {0, 0, 0.3, 0.05}, {0, 0, 1, 1e6, math.Inf(1)}}[rng.IntN(4)]
	for range 1 + rng.IntN(limits.aspects) {
		n := rng.IntN(limits.sentences + 1)
		a := Aspect{Demand: rng.IntN(limits.demand + 1), Distances: randomDistances(t, rng, n)}
		for range n {
			a.Candidates = append(a.Candidates, Candidate{rng.IntN(len(p.Theta)), costs[rng.IntN(len(costs))]})
		}
		p.Aspects = append(p.Aspects, a)
	}
	return p
}

// price is the objective, written out.
func price(p Problem, selected [][]int) (cost Cost) {
	used := make([]bool, len(p.Theta))
	for k, chosen := range selected {
		a := p.Aspects[k]
		var nearest []float64
		for _, s := range chosen {
			used[a.Candidates[s].Review] = true
			cost.Sentences += a.Candidates[s].Cost
			row := a.Distances.Row(s)
			if nearest == nil {
				nearest = slices.Clone(row)
			}
			for t, d := range row {
				nearest[t] = min(nearest[t], d)
			}
		}
		for _, d := range nearest {
			cost.Representation += d
		}
	}
	for r, theta := range p.Theta {
		if used[r] {
			cost.Coherence += theta
		}
	}
	cost.Total = p.weight()*cost.Coherence + cost.Representation + cost.Sentences
	return cost
}

// bruteForce returns the least cost. It prices every subset of every aspect,
// and keeps the cheapest way to use each set of reviews.
func bruteForce(p Problem) float64 {
	cheapest := map[uint]float64{0: 0}
	for _, a := range p.Aspects {
		own := map[uint]float64{}
		var list func(chosen []int, from int, reviews uint)
		list = func(chosen []int, from int, reviews uint) {
			if len(chosen) == a.quota() {
				cost := price(Problem{Theta: p.Theta, Aspects: []Aspect{a}}, [][]int{chosen})
				keepLeast(own, reviews, cost.Representation+cost.Sentences)
				return
			}
			for s := from; s < len(a.Candidates); s++ {
				list(append(chosen, s), s+1, reviews|1<<a.Candidates[s].Review)
			}
		}
		list(nil, 0, 0)
		next := map[uint]float64{}
		for before, x := range cheapest {
			for reviews, y := range own {
				keepLeast(next, before|reviews, x+y)
			}
		}
		cheapest = next
	}
	least := math.Inf(1)
	for reviews, cost := range cheapest {
		for r, theta := range p.Theta {
			cost += float64(reviews>>r&1) * p.weight() * theta
		}
		least = min(least, cost)
	}
	return least
}

func keepLeast(costs map[uint]float64, key uint, cost float64) {
	if old, ok := costs[key]; !ok || cost < old {
		costs[key] = cost
	}
}

func near(x, y float64) bool { return math.Abs(x-y) <= 1e-7+1e-13*math.Abs(y) }

// checkSolution checks everything that a solution claims, given the optimum.
func checkSolution(t testing.TB, name string, p Problem, s Solution, optimum float64) {
	t.Helper()
	for k, a := range p.Aspects {
		chosen := s.Selected[k]
		if len(chosen) != a.quota() || !slices.IsSorted(chosen) || len(slices.Compact(slices.Clone(chosen))) != len(chosen) {
			t.Fatalf("%s: aspect %d has %v, want %d sentences in order", name, k, chosen, a.quota())
		}
	}
	want := price(p, s.Selected)
	if !near(s.Cost.Total, want.Total) || !near(s.Cost.Coherence, want.Coherence) ||
		!near(s.Cost.Representation, want.Representation) || !near(s.Cost.Sentences, want.Sentences) {
		t.Fatalf("%s: cost %+v, but the selection costs %+v", name, s.Cost, want)
	}
	if s.Bound > optimum && !near(s.Bound, optimum) || s.Optimal && !near(s.Cost.Total, optimum) {
		t.Fatalf("%s: cost %v, bound %v, optimal %v, but the optimum is %v", name, s.Cost.Total, s.Bound, s.Optimal, optimum)
	}
}

func TestSolversAgreeWithBruteForce(t *testing.T) {
	for limits, count := range map[shape]uint64{
		{aspects: 3, sentences: 4, demand: 5, reviews: 4, theta: 1}:    2000, // demand at and above supply
		{aspects: 5, sentences: 10, demand: 4, reviews: 8, theta: 1}:   2000,
		{aspects: 2, sentences: 16, demand: 9, reviews: 9, theta: 1}:   300, // large demands
		{aspects: 12, sentences: 12, demand: 3, reviews: 10, theta: 2}: 300, // many aspects
		{aspects: 4, sentences: 40, demand: 3, reviews: 11, theta: 1}:  150, // long ascents
	} {
		for seed := range count {
			checkSolvers(t, fmt.Sprintf("%+v, seed %d", limits, seed), randomProblem(t, seed, limits))
		}
	}
}

// checkSolvers compares both solvers with brute force.
func checkSolvers(t *testing.T, name string, p Problem) {
	optimum := bruteForce(p)
	exact, err := Exact(t.Context(), p)
	if err != nil || !exact.Optimal {
		t.Fatalf("%s: %+v, %v", name, exact, err)
	}
	checkSolution(t, name, p, exact, optimum)
	greedy, err := Greedy(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	checkSolution(t, name+", greedy", p, greedy, optimum)
}
