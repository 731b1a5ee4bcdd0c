package explain

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/seer-toolkit/seer/internal/explain/match"
	"github.com/seer-toolkit/seer/selection"
)

// selected is the sentences that the solver chose.
type selected struct {
	groups   []group
	solution selection.Solution
}

// group is the part of one aspect's demand that one tier meets. To the solver it is an
// aspect of its own, in which a chosen sentence represents the tier's other candidates.
type group struct {
	// aspect is an index of the request's aspectCandidates.
	aspect int
	pool   *pool
	prices []priced
	delta  *delta
	// chosen holds indexes of the pool's candidates.
	chosen []int
}

// solve is the fourth stage. The paper's objective does not stop two aspects from
// showing one sentence, so a matching first shares the sentences out among them. The
// solver then minimises coherence, representation and the sentences' own costs.
func (e *Engine) solve(ctx context.Context, q *query, aspects []aspectCandidates, costs [][][]priced) (selected, error) {
	shares, complete := share(ctx, q, aspects, costs)
	problem, groups, err := e.problem(ctx, q, aspects, costs, shares)
	if err != nil {
		return selected{}, err
	}
	solver := selection.Exact
	if q.Solver == Greedy {
		solver = selection.Greedy
	}
	solution, err := solver(ctx, problem)
	if err != nil {
		return selected{}, err
	}
	if !complete { // the solver's proof covers only the sentences that it was allowed
		solution.Optimal, solution.Bound = false, 0
	}
	for g := range groups {
		groups[g].chosen = solution.Selected[g]
	}
	return selected{groups, solution}, nil
}

// share decides how much of each aspect's demand each tier meets, and from which of its
// candidates. It takes at most half of the time that is left.
func share(ctx context.Context, q *query, aspects []aspectCandidates, costs [][][]priced) (shares [][]match.Share, complete bool) {
	requests := make([]match.Aspect, len(aspects))
	for i, a := range aspects {
		requests[i] = match.Aspect{Demand: a.sentences, Tiers: make([][]match.Candidate, len(a.tiers))}
		if a.majority() < 0 && orOne(q.SentenceWeight) > 0 {
			requests[i].ComplaintTiers = a.votingTiers
		}
		for t, tier := range a.tiers {
			requests[i].Tiers[t] = make([]match.Candidate, len(tier.candidates))
			for k, c := range tier.candidates {
				requests[i].Tiers[t][k] = match.Candidate{Tokens: &c.sentence.tokenSet, Cost: costs[i][t][k].cost, Polarity: c.polarityOnDemand(), Withheld: !q.mayShow(c.mention)}
			}
		}
	}
	deadline, _ := ctx.Deadline()
	return match.Distribute(requests, time.Now().Add(time.Until(deadline)/2))
}

// problem states the choice as a selection.Problem, with one of its aspects for each group.
func (e *Engine) problem(ctx context.Context, q *query, aspects []aspectCandidates, costs [][][]priced, shares [][]match.Share) (problem selection.Problem, groups []group, err error) {
	problem.CoherenceWeight = q.CoherenceWeight
	taste := e.taste(q.user.params, q.item)
	pools := 0
	for _, share := range slices.Concat(shares...) {
		pools += min(share.Demand, 1)
	}
	thetaIndex := map[int]int{} // by the item's review
	for i, a := range aspects {
		for t, share := range shares[i] {
			if share.Demand == 0 {
				continue
			}
			g := group{aspect: i, pool: a.tiers[t], prices: costs[i][t]}
			if g.delta, err = e.delta(ctx, q, g.pool, pools); err != nil {
				return problem, nil, err
			}
			candidates := make([]selection.Candidate, len(g.pool.candidates))
			for k, c := range g.pool.candidates {
				if _, seen := thetaIndex[c.Review]; !seen {
					thetaIndex[c.Review], problem.Theta = len(problem.Theta), append(problem.Theta, q.item.theta(c.Review, taste))
				}
				if candidates[k] = (selection.Candidate{Review: thetaIndex[c.Review], Cost: costs[i][t][k].cost}); !share.Allowed[k] {
					candidates[k].Cost = math.Inf(1)
				}
			}
			groups = append(groups, g)
			problem.Aspects = append(problem.Aspects, selection.Aspect{Demand: share.Demand, Candidates: candidates, Distances: g.delta.Distances})
		}
	}
	return problem, groups, nil
}
