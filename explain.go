package seer

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/selection"
)

// Explain chooses and words the sentences that explain an item to a user.
//
// At the request's time limit or the context's deadline it returns the best
// explanation so far, which is then not Optimal. Its error is ErrInvalid or
// ErrUnknownItem if the request is at fault.
func (m *Model) Explain(ctx context.Context, request Request) (*Explanation, error) {
	result := m.ExplainAll(ctx, []Request{request})[0]
	return result.Explanation, result.Err
}

// maxWaitingSentences bounds the sentences of the items whose plans wait for one batch of
// the network. A plan may hold tables of δ of its own, which grow with their square.
const maxWaitingSentences = 2048

// Result is the answer to one of several requests.
type Result struct {
	Explanation *Explanation
	Err         error
}

// ExplainAll answers each request as Explain would, in their order, but ranks
// the opinions of all in one batch. It uses one core.
func (m *Model) ExplainAll(ctx context.Context, requests []Request) []Result {
	return m.explainAll(ctx, requests, nil)
}

// explainAll takes the user of all the requests, if the caller has them already.
func (m *Model) explainAll(ctx context.Context, requests []Request, asker *user) []Result {
	results, plans := make([]Result, len(requests)), make([]*plan, len(requests))
	done, waiting := 0, 0
	for i := range requests {
		if plans[i], results[i].Err = m.choose(ctx, &requests[i], asker); plans[i] != nil {
			waiting += len(plans[i].item.sentences)
		}
		if waiting > maxWaitingSentences || i == len(requests)-1 {
			m.finish(ctx, plans[done:i+1], results[done:i+1])
			clear(plans[done : i+1])
			done, waiting = i+1, 0
		}
	}
	return results
}

// finish words each plan that is not nil, and gives it its result.
func (m *Model) finish(ctx context.Context, plans []*plan, results []Result) {
	var slots []*slot
	for _, p := range plans {
		if p != nil {
			slots = append(slots, p.slots()...)
		}
	}
	// A selection that met its deadline is still to be worded and shown.
	ctx = context.WithoutCancel(ctx)
	rankErr := m.rank(ctx, slots)
	for i, p := range plans {
		if result := &results[i]; p != nil {
			if result.Err = cmp.Or(rankErr, p.reword(ctx)); result.Err == nil {
				result.Explanation, result.Err = p.present()
			}
		}
	}
}

// plan is the state of one request on its way to an explanation.
type plan struct {
	model   *Model
	request *Request
	item    *item
	user    *user
	// own is the index of the user's review of the item, or -1.
	own      int
	wants    []*want
	reader   wording.Reader
	groups   []*group
	solution selection.Solution
}

// group is one aspect of the selection problem: the part of a want that one pool meets.
type group struct {
	want   *want
	pool   *pool
	delta  *measure
	chosen []*slot
}

// choose carries a request as far as its selection of sentences.
func (m *Model) choose(ctx context.Context, r *Request, asker *user) (p *plan, err error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, ctx.Err()
	}
	limit := cmp.Or(r.TimeLimit, DefaultTimeLimit)
	ctx, cancel := context.WithTimeout(ctx, limit-limit/10) // the rest is for wording the answer
	defer cancel()
	p = &plan{model: m, request: r, user: asker, own: -1}
	if p.item, err = m.items.get(r.Item); err != nil {
		return nil, err
	}
	if asker == nil {
		if p.user, err = m.asker(r); err != nil {
			return nil, err
		}
	}
	if own, ok := p.item.byAuthor[r.User]; ok {
		p.own = own
	}
	p.wants = p.demand()
	settled := p.settle(ctx)
	problem, err := p.problem(ctx)
	if err != nil {
		return nil, err
	}
	solve := selection.Exact
	if r.Solver == Greedy {
		solve = selection.Greedy
	}
	if p.solution, err = solve(ctx, problem); err != nil {
		return nil, err
	}
	if !settled { // the solver's bound knows nothing of the sentences that it was not offered
		p.solution.Optimal, p.solution.Bound = false, 0
	}
	for g, group := range p.groups {
		for _, index := range p.solution.Selected[g] {
			group.chosen = append(group.chosen, &slot{plan: p, group: group, index: index, candidate: &group.pool.candidates[index]})
		}
	}
	return p, nil
}

// settle decides which sentences may meet which want. It is false if time ran
// out before all had been considered.
func (p *plan) settle(ctx context.Context) bool {
	needs := make([]wording.Need, len(p.wants))
	p.reader = wording.Reader{Voice: &p.user.voice, Aspects: make(map[string]bool, len(p.wants))}
	for i, w := range p.wants {
		needs[i] = p.need(w)
		p.reader.Aspects[w.name[strings.LastIndexByte(w.name, '_')+1:]] = !p.automatic()
		p.reader.Sentences += w.Demand
	}
	return wording.Settle(ctx, needs, ranks)
}

// problem states the choice among the sentences that were settled on.
func (p *plan) problem(ctx context.Context) (selection.Problem, error) {
	problem := selection.Problem{CoherenceWeight: p.request.CoherenceWeight}
	taste, reviews := p.model.taste(p.user.params, p.item), map[int]int{}
	for _, w := range p.wants {
		for rank, tier := range w.offers {
			if tier == nil || tier.Demand == 0 {
				continue
			}
			delta, err := p.measure(ctx, w.pools[rank])
			if err != nil {
				return problem, err
			}
			candidates := make([]selection.Candidate, len(tier.Offers))
			for i, offer := range tier.Offers {
				review := w.pools[rank].candidates[i].Review
				if _, seen := reviews[review]; !seen {
					reviews[review], problem.Theta = len(problem.Theta), append(problem.Theta, p.item.theta(review, taste))
				}
				if candidates[i] = (selection.Candidate{Review: reviews[review], Cost: offer.Cost}); !offer.Open {
					candidates[i].Cost = math.Inf(1)
				}
			}
			p.groups = append(p.groups, &group{want: w, pool: w.pools[rank], delta: delta})
			problem.Aspects = append(problem.Aspects, selection.Aspect{Demand: tier.Demand, Candidates: candidates, Distances: delta.Distances})
		}
	}
	return problem, nil
}
