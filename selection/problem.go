// Package selection chooses the review sentences of an explanation, after
// section 3 of Le & Lauw, "Synthesizing Aspect-Driven Recommendation
// Explanations from Reviews", IJCAI 2020.
//
// Each aspect demands a number of its candidate sentences. A selection costs
//
//	w · Σ θ(r) over the reviews r that it draws on             (coherence)
//	  + Σ over candidates t of min δ(s, t) over the chosen s   (representation)
//	  + Σ c(s) over the chosen s                               (sentences)
//
// where a sentence represents only those of its own aspect. [Exact] minimises
// this, [Greedy] approximates it, and [WriteLP] states it for other solvers.
package selection

import (
	"fmt"
	"math"
)

// MaxCost is the largest finite θ, δ, weight or sentence cost. Beyond it,
// rounding would swallow the differences between sentences.
const MaxCost = 1e9

// Problem is one choice of sentences. The solvers only read it.
type Problem struct {
	// Theta is the cost θ ≥ 0 of drawing on each review.
	Theta   []float64
	Aspects []Aspect
	// CoherenceWeight is w ≥ 0. Nil stands for 1, as in the paper.
	CoherenceWeight *float64
}

// Aspect is a demand and the sentences that can meet it.
type Aspect struct {
	// Demand is the number of sentences to choose, or all that can be chosen
	// where those are fewer. An aspect of which none is chosen costs nothing.
	Demand     int
	Candidates []Candidate
	// Distances is δ between the Candidates, in their order.
	Distances *Distances
}

// Candidate is one sentence on one aspect.
type Candidate struct {
	// Review is an index of Problem.Theta.
	Review int
	// Cost ≥ 0 is paid if the sentence is chosen. With +Inf it is never
	// chosen, but still has to be represented.
	Cost float64
}

func (c Candidate) choosable() bool { return c.Cost <= MaxCost }

// Solution is a selection and what is known of its quality.
type Solution struct {
	// Selected has, for each aspect, the indexes of its chosen Candidates in
	// increasing order.
	Selected [][]int
	Cost     Cost
	// Bound is a Cost.Total that no selection can get below.
	Bound float64
	// Optimal says that Bound has been proven to reach Cost.Total.
	Optimal bool
	// CostIsUpperBound says that the deadline came before δ had been computed from
	// every chosen sentence, so Cost.Representation and Cost.Total may be too high.
	// That takes a large demand over thousands of candidates.
	CostIsUpperBound bool
}

// Cost is the cost of a selection, in its parts.
type Cost struct {
	// Coherence is Σθ, before the weight.
	Coherence      float64
	Representation float64
	Sentences      float64
	// Total is w·Coherence + Representation + Sentences.
	Total float64
}

// Gap returns the largest share of its cost that a better selection could save.
func (s Solution) Gap() float64 {
	if s.Cost.Total <= s.Bound {
		return 0
	}
	return (s.Cost.Total - s.Bound) / s.Cost.Total
}

func (p Problem) weight() float64 {
	if p.CoherenceWeight == nil {
		return 1
	}
	return *p.CoherenceWeight
}

// quota returns the number of sentences that a selection has of the aspect.
func (a Aspect) quota() int {
	supply := 0
	for _, c := range a.Candidates {
		if c.choosable() {
			supply++
		}
	}
	return min(a.Demand, supply)
}

func isCost(x float64) bool { return x >= 0 && x <= MaxCost }

func notCost(x float64, format string, args ...any) error {
	return fmt.Errorf("%s is %v, not a number from 0 to %g", fmt.Sprintf(format, args...), x, MaxCost)
}

// check reports the first thing that is wrong with p.
func (p Problem) check() error {
	if !isCost(p.weight()) {
		return notCost(p.weight(), "the coherence weight")
	}
	for r, theta := range p.Theta {
		if !isCost(theta) {
			return notCost(theta, "theta[%d]", r)
		}
	}
	for k, a := range p.Aspects {
		if err := a.check(len(p.Theta)); err != nil {
			return fmt.Errorf("aspect %d: %w", k, err)
		}
	}
	return nil
}

func (a Aspect) check(reviews int) error {
	if a.Demand < 0 {
		return fmt.Errorf("demand %d is negative", a.Demand)
	}
	if a.Distances.Len() != len(a.Candidates) {
		return fmt.Errorf("%d candidates, but distances between %d", len(a.Candidates), a.Distances.Len())
	}
	for s, c := range a.Candidates {
		if c.Review < 0 || c.Review >= reviews {
			return fmt.Errorf("candidate %d is from review %d, but theta has %d values", s, c.Review, reviews)
		}
		if !isCost(c.Cost) && !math.IsInf(c.Cost, 1) {
			return notCost(c.Cost, "the cost of candidate %d", s)
		}
	}
	return nil
}
