package selection

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/seer-toolkit/seer/selection/tfidf"
)

// textProblem draws a problem with aspects of the given sizes, and texts that are
// as far apart as real sentences. Its δ is built under ctx.
func textProblem(ctx context.Context, seed uint64, demand int, theta float64, sizes ...int) Problem {
	rng := rand.New(rand.NewPCG(seed, 1))
	p := Problem{Theta: make([]float64, 1+sizes[0]*3/2)}
	for r := range p.Theta {
		p.Theta[r] = theta * rng.Float64()
	}
	for _, n := range sizes {
		_, vectors := tfidf.Fit(randomTexts(rng, n, 5000, 30))
		a := Aspect{Demand: demand, Distances: FromTFIDF(ctx, vectors)}
		for range n {
			a.Candidates = append(a.Candidates, Candidate{Review: rng.IntN(len(p.Theta))})
		}
		p.Aspects = append(p.Aspects, a)
	}
	return p
}

// countdown is a context whose deadline passes after a number of looks at it.
type countdown struct {
	context.Context
	looks int
}

func (c *countdown) Err() error {
	if c.looks--; c.looks < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func mustBeExact(t testing.TB, p Problem) Solution {
	t.Helper()
	s, err := Exact(t.Context(), p)
	if err != nil || !s.Optimal || s.Gap() != 0 {
		t.Fatalf("Exact: %+v, %v", s, err)
	}
	return s
}

func TestEveryDeadlineGivesAnHonestAnswer(t *testing.T) {
	for name, p := range map[string]Problem{
		"large demand": textProblem(t.Context(), 1, 8, 0.2, 120, 90),
		"large theta":  textProblem(t.Context(), 2, 3, 5, 60, 60, 60, 50, 50, 50, 40, 40),
		"no table":     textProblem(&countdown{t.Context(), 0}, 3, 4, 0.5, 700, 100),
	} {
		optimum, cut := mustBeExact(t, p).Cost.Total, 0
		for looks, done := 0, false; !done; looks += 1 + looks/4 {
			s, err := Exact(&countdown{t.Context(), looks}, p)
			if err != nil {
				t.Fatal(err)
			}
			checkSolution(t, fmt.Sprint(name, ", look ", looks), p, s, optimum)
			if done = s.Optimal; !done && s.Gap() > 0 {
				cut++
			}
			if s, err = Greedy(&countdown{t.Context(), looks}, p); err != nil {
				t.Fatal(err)
			}
			checkSolution(t, fmt.Sprint(name, ", greedy, look ", looks), p, s, optimum)
		}
		if cut < 3 {
			t.Errorf("%s: only %d searches were cut short", name, cut)
		}
	}
}

func TestLimitAndCancellation(t *testing.T) {
	p := textProblem(t.Context(), 1, 10, 0.2, 400)
	if s, err := Exact(&countdown{t.Context(), 0}, p); err != nil || s.Optimal || len(s.Selected[0]) != 10 {
		t.Errorf("at the limit: %+v, %v", s, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Exact(ctx, p); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestOptimumIsTheSameWithoutATable(t *testing.T) {
	for seed := range uint64(12) {
		demand, theta := 1+int(seed%4), []float64{0, 0.5, 20}[seed%3]
		with := textProblem(t.Context(), seed, demand, theta, 800, 30)
		without := textProblem(&countdown{t.Context(), 0}, seed, demand, theta, 800, 30)
		if with.Aspects[0].Distances.table == nil || without.Aspects[0].Distances.table != nil {
			t.Fatal("only the first should have a table")
		}
		checkSolution(t, fmt.Sprint("seed ", seed), with, mustBeExact(t, without), mustBeExact(t, with).Cost.Total)
	}
}

// Points on a line need a close bound, which only the search's second start has.
func TestEvenlySpacedPoints(t *testing.T) {
	const groups, width = 9, 11 // so the best choice is the middle of each group
	matrix, a := make([][]float64, groups*width), Aspect{Demand: groups}
	for s := range matrix {
		for u := range matrix {
			matrix[s] = append(matrix[s], math.Abs(float64(s-u)))
		}
		a.Candidates = append(a.Candidates, Candidate{})
	}
	var err error
	if a.Distances, err = FromMatrix(matrix); err != nil {
		t.Fatal(err)
	}
	s := mustBeExact(t, Problem{Theta: []float64{0}, Aspects: []Aspect{a}})
	if want := groups * 2.0 * (1 + 2 + 3 + 4 + 5); !near(s.Cost.Total, want) {
		t.Errorf("cost %v, want %v", s.Cost.Total, want)
	}
}

func TestTwentyThousandCandidates(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	p := textProblem(t.Context(), 1, 3, 0.5, 20000)
	s, err := Exact(&countdown{t.Context(), 3000}, p)
	if err != nil {
		t.Fatal(err)
	}
	greedy, err := Greedy(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	checkSolution(t, "exact", p, s, min(s.Cost.Total, greedy.Cost.Total))
	if s.Cost.Total > 1.005*greedy.Cost.Total {
		t.Errorf("cost %v, but greedy reaches %v", s.Cost.Total, greedy.Cost.Total)
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 500<<20 {
		t.Errorf("allocated %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

func TestConcurrentSolvesShareDistancesAndBreakTiesAlike(t *testing.T) {
	for seed := range uint64(60) {
		p := randomProblem(t, seed, shape{aspects: 5, sentences: 25, demand: 4, reviews: 20, theta: 1})
		want := mustBeExact(t, p)
		var solvers sync.WaitGroup
		for range 4 {
			solvers.Go(func() {
				if got, err := Exact(t.Context(), p); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("seed %d: %+v, %v, want %+v", seed, got, err, want)
				}
			})
		}
		solvers.Wait()
	}
}

func TestInvalidProblemsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*Problem){
		"theta[1] is NaN":               func(p *Problem) { p.Theta[1] = math.NaN() },
		"theta[0] is -1":                func(p *Problem) { p.Theta[0] = -1 },
		"coherence weight is +Inf":      func(p *Problem) { p.CoherenceWeight = new(math.Inf(1)) },
		"demand -1 is negative":         func(p *Problem) { p.Aspects[0].Demand = -1 },
		"but distances between 0":       func(p *Problem) { p.Aspects[0].Distances = nil },
		"candidate 2 is from review 99": func(p *Problem) { p.Aspects[0].Candidates[2].Review = 99 },
		"cost of candidate 1 is -0.5":   func(p *Problem) { p.Aspects[0].Candidates[1].Cost = -0.5 },
	} {
		p := textProblem(t.Context(), 1, 1, 1, 3)
		spoil(&p)
		if _, err := Exact(t.Context(), p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkRequest solves problems of the size that one explanation has.
func BenchmarkRequest(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	problems := make([]Problem, 100)
	for i := range problems {
		sizes := []int{60, 2 + rng.IntN(59), 2 + rng.IntN(59), 2 + rng.IntN(59), 2 + rng.IntN(59)}
		p := textProblem(b.Context(), uint64(i), 1, 0.5, sizes...)
		p.Aspects = p.Aspects[1:] // it was there to set the number of reviews
		for k := range p.Aspects {
			p.Aspects[k].Demand = 1 + rng.IntN(2)
		}
		problems[i] = p
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if s, err := Exact(b.Context(), problems[i%len(problems)]); err != nil || !s.Optimal {
			b.Fatal(s, err)
		}
	}
}

// BenchmarkTwentyThousand builds δ for one aspect and solves it, within 10 s.
func BenchmarkTwentyThousand(b *testing.B) {
	for b.Loop() {
		p := textProblem(b.Context(), 1, 3, 0.5, 20000)
		ctx, cancel := context.WithTimeout(b.Context(), 10*time.Second)
		s, err := Exact(ctx, p)
		cancel()
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(100*s.Gap(), "gap-%")
	}
}

// The work is counted and not timed: it is the rows of δ computed once time is up.
func TestALargeDemandStopsSoonAfterTheDeadline(t *testing.T) {
	const candidates, demand = 20000, 1000
	p := textProblem(t.Context(), 1, demand, 0.5, candidates)
	delta := p.Aspects[0].Distances
	counter := &rowCounter{vectors: delta.vectors}
	delta.vectors = counter
	for name, solver := range map[string]func(context.Context, Problem) (Solution, error){"exact": Exact, "greedy": Greedy} {
		for _, looks := range []int{0, 1500} {
			counter.deadline, counter.late = &countdown{t.Context(), looks}, 0
			s, err := solver(counter.deadline, p)
			if err != nil || len(s.Selected[0]) != demand || s.Optimal || looks == 0 && !s.CostIsUpperBound {
				t.Fatalf("%s: %d sentences, %+v, %v", name, len(s.Selected[0]), s.Cost, err)
			}
			if most := 2 * overtimeWork / (candidates * computedRowWork); counter.late > most {
				t.Errorf("%s computed %d rows after the deadline, want at most %d", name, counter.late, most)
			}
			if looks > 0 {
				continue
			}
			nearest := delta.Row(s.Selected[0][0])
			for _, chosen := range s.Selected[0] {
				lowerTo(nearest, delta.Row(chosen))
			}
			if want := sumMin(nearest, nearest); s.Cost.Representation < want {
				t.Errorf("%s: the upper bound %v is below the cost %v", name, s.Cost.Representation, want)
			}
		}
	}
}

type rowCounter struct {
	vectors
	deadline *countdown
	late     int
}

func (c *rowCounter) cosines(s int, row []float64) {
	if c.deadline.looks < 0 {
		c.late++
	}
	c.vectors.cosines(s, row)
}

// Each operation should take about its one second.
func BenchmarkDeadlineWithALargeDemand(b *testing.B) {
	p := textProblem(b.Context(), 1, 1000, 0.5, 100000)
	for name, solver := range map[string]func(context.Context, Problem) (Solution, error){"exact": Exact, "greedy": Greedy} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ctx, cancel := context.WithTimeout(b.Context(), time.Second)
				if _, err := solver(ctx, p); err != nil {
					b.Fatal(err)
				}
				cancel()
			}
		})
	}
}
