package eval

import (
	"context"
	"time"

	"github.com/seer-toolkit/seer"
)

// sameCost is the difference under which two selections cost the same.
const sameCost = 1e-6

// SolverScores compares the greedy solver with the ILP on the paper's objective,
// before substitution, as the paper's Table 3 does.
type SolverScores struct {
	// Instances counts the requests with something to select.
	Instances int `json:"instances"`
	// Coverage is the demand that greedy meets over that which the ILP meets.
	Coverage float64 `json:"coverage"`
	// ExcessCost is greedy's total cost over the ILP's, less 1.
	ExcessCost float64 `json:"excess_cost"`
	// Proven is the share of instances whose optimum the ILP proved, and
	// GreedyOptimal the share where greedy costs no more than the ILP.
	Proven        float64 `json:"proven"`
	GreedyOptimal float64 `json:"greedy_optimal"`
	// Seconds is each solver's time for all requests, with the items already read.
	Seconds map[seer.Solver]float64 `json:"seconds"`
}

// solverRun is one solver's answers to some cases, and the time that they took.
type solverRun struct {
	answers []*seer.Explanation
	time    time.Duration
}

// timeSolvers must follow the paper's methods on the same cases, which leave δ cached.
func (e *experiment) timeSolvers(ctx context.Context, cases []Case) (map[seer.Solver]solverRun, error) {
	runs := map[seer.Solver]solverRun{}
	for _, solver := range []seer.Solver{seer.ILP, seer.Greedy} {
		start := time.Now()
		answers, err := e.ask(ctx, cases, paperOptions(solver, seer.Off))
		if err != nil {
			return nil, err
		}
		runs[solver] = solverRun{answers, time.Since(start)}
	}
	return runs, nil
}

// compareSolvers returns nil if no request had anything to select.
func compareSolvers(runs []map[seer.Solver]solverRun) *SolverScores {
	s := &SolverScores{Seconds: map[seer.Solver]float64{}}
	cost := func(e *seer.Explanation) float64 { return e.Cost.Coherence + e.Cost.Representation }
	var met, total float64
	for _, r := range runs {
		for solver, l := range r {
			s.Seconds[solver] += l.time.Seconds()
		}
		for i, exact := range r[seer.ILP].answers {
			if len(exact.Sentences) == 0 {
				continue
			}
			greedy := r[seer.Greedy].answers[i]
			s.Instances++
			s.Coverage, met = s.Coverage+float64(len(greedy.Sentences)), met+float64(len(exact.Sentences))
			s.ExcessCost, total = s.ExcessCost+cost(greedy)-cost(exact), total+cost(exact)
			if exact.Optimal {
				s.Proven++
			}
			if cost(greedy) < cost(exact)+sameCost {
				s.GreedyOptimal++
			}
		}
	}
	if s.Instances == 0 {
		return nil
	}
	n := float64(s.Instances)
	s.Coverage, s.ExcessCost = s.Coverage/met, s.ExcessCost/max(total, sameCost)
	s.Proven, s.GreedyOptimal = s.Proven/n, s.GreedyOptimal/n
	return s
}
