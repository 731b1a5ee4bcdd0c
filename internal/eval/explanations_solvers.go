package eval

import (
	"context"
	"time"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
)

const (
	// sameCost is the difference under which two selections cost the same.
	sameCost = 1e-6
	// minTimed is the shortest time that is compared with another.
	minTimed = 10 * time.Millisecond
)

// SolverScores compares the greedy solver with the ILP on the paper's objective,
// before substitution, as the paper's Table 3 does.
type SolverScores struct {
	// Instances counts the requests with something to select.
	Instances int `json:"instances"`
	// Coverage is the demand that greedy meets over that which the ILP meets.
	Coverage Figure `json:"coverage"`
	// ExcessCost is greedy's total cost over the ILP's, less 1.
	ExcessCost Figure `json:"excess_cost"`
	// Proven is the share of instances whose optimum the ILP proved, and
	// GreedyOptimal the share where greedy costs no more than the ILP.
	Proven        Figure `json:"proven"`
	GreedyOptimal Figure `json:"greedy_optimal"`
	// Seconds is each solver's time for all requests, with the items already read.
	Seconds map[seer.Solver]float64 `json:"seconds"`
	Reasons Reasons                 `json:"unmeasured,omitempty"`
}

// TimeRatio returns greedy's time over the ILP's, or the reason why there is none.
func (s *SolverScores) TimeRatio() (_ Figure, reason string) {
	if reason = s.Reasons["coverage"]; reason != "" {
		return Unmeasured, reason
	}
	if min(s.Seconds[seer.Greedy], s.Seconds[seer.ILP]) < minTimed.Seconds() {
		return Unmeasured, "a solver took under " + minTimed.String() + " for all requests, which is too short to time"
	}
	return Figure(s.Seconds[seer.Greedy] / s.Seconds[seer.ILP]), ""
}

// solverRun is one solver's answers to some cases, and the time that they took.
type solverRun struct {
	answers []*seer.Explanation
	time    time.Duration
}

// timeSolvers must follow the paper's methods on the same cases, which leave δ cached.
func (e *Experiment) timeSolvers(ctx context.Context, requests []baseline.Request) (map[seer.Solver]solverRun, error) {
	runs := map[seer.Solver]solverRun{}
	for _, solver := range []seer.Solver{seer.ILP, seer.Greedy} {
		start := time.Now()
		answers, err := e.ask(ctx, requests, paperOptions(solver, seer.Off))
		if err != nil {
			return nil, err
		}
		runs[solver] = solverRun{answers, time.Since(start)}
	}
	return runs, nil
}

func compareSolvers(runs []map[seer.Solver]solverRun) *SolverScores {
	s := &SolverScores{Seconds: map[seer.Solver]float64{}}
	cost := func(e *seer.Explanation) float64 { return e.Cost.Coherence + e.Cost.Representation }
	var greedyMet, met, excess, total, proven, optimal float64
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
			greedyMet, met = greedyMet+float64(len(greedy.Sentences)), met+float64(len(exact.Sentences))
			excess, total = excess+cost(greedy)-cost(exact), total+cost(exact)
			proven, optimal = proven+indicator(exact.Optimal), optimal+indicator(cost(greedy) < cost(exact)+sameCost)
		}
	}
	n, reason := float64(s.Instances), tooFew(s.Instances, "requests with a sentence to select")
	s.Coverage, s.ExcessCost = s.Reasons.figure("coverage", greedyMet/met, reason), s.Reasons.figure("excess_cost", excess/max(total, sameCost), reason)
	s.Proven, s.GreedyOptimal = s.Reasons.figure("proven", proven/n, reason), s.Reasons.figure("greedy_optimal", optimal/n, reason)
	return s
}
