// Package explain answers a request. It first reads the item (item.go) and the user
// (user.go). All that does not depend on the pair is done then, and cached: screening the
// sentences, counting votes, finding edits and running the network. Six stages follow,
// each in the file of its name:
//
//	demand      which aspects to speak of, and how many sentences on each
//	candidates  which of the item's sentences could speak of each
//	costs       how undesirable each candidate is for this user, as written or with another opinion
//	solve       the cheapest selection in which no two sentences say the same
//	reword      which of the chosen sentences are edited
//	present     the Explanation that the caller gets
//
// A stage takes the values of earlier stages and returns a new one. It never calls another
// stage, and writes only to the item's caches. preference.go and ranking.go hold the
// pure functions by which several stages judge a sentence.
package explain

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// Result is the answer to one of several requests.
type Result struct {
	Explanation *Explanation
	Err         error
}

// draft is a request whose sentences are chosen, and not yet reworded.
type draft struct {
	query     *query
	aspects   []aspectCandidates
	selection selected
	// timeLeft is how much of the request's time limit remains for rewording.
	timeLeft time.Duration
}

// maxWaitingSentences bounds the sentences of the items whose drafts wait for one run of
// the network. A draft may hold tables of δ of its own, which grow with their square.
const maxWaitingSentences = 2048

// ExplainAll answers each request, in order.
func (e *Engine) ExplainAll(ctx context.Context, requests []Request) []Result {
	return e.explainAll(ctx, requests, e.userOf)
}

// explainAll chooses sentences for one request after another, and finishes them in
// batches: the paper's substitution asks the network about each chosen sentence, which is
// several times faster for many at once.
func (e *Engine) explainAll(ctx context.Context, requests []Request, userOf func(*Request) (*user, error)) []Result {
	results := make([]Result, len(requests))
	var drafts []draft
	var destinations []*Result
	waiting := 0
	for i := range requests {
		if d, err := e.choose(ctx, &requests[i], userOf); err != nil {
			results[i].Err = err
		} else {
			drafts, destinations = append(drafts, d), append(destinations, &results[i])
			waiting += len(d.query.item.sentences)
		}
		if waiting > maxWaitingSentences || i == len(requests)-1 {
			for k, result := range e.finish(ctx, drafts) {
				*destinations[k] = result
			}
			drafts, destinations, waiting = nil, nil, 0
		}
	}
	return results
}

// choose runs the first four stages.
func (e *Engine) choose(ctx context.Context, r *Request, userOf func(*Request) (*user, error)) (draft, error) {
	if errors.Is(ctx.Err(), context.Canceled) { // a deadline that has passed still gets an answer
		return draft{}, cmp.Or(r.Validate(), ctx.Err())
	}
	limit, start := cmp.Or(r.TimeLimit, DefaultTimeLimit), time.Now()
	reserve := limit / 10 // for rewording
	ctx, cancel := context.WithTimeout(ctx, limit-reserve)
	defer cancel()
	q, err := e.newQuery(r, userOf)
	if err != nil {
		return draft{}, err
	}

	demand := e.demand(q)
	aspects := e.candidates(q, demand)
	costs := e.costs(q, demand, aspects)
	selection, err := e.solve(ctx, q, aspects, costs)
	return draft{q, aspects, selection, max(reserve, limit-time.Since(start))}, err
}

// finish runs the last two stages on each draft.
func (e *Engine) finish(ctx context.Context, drafts []draft) []Result {
	ctx = context.WithoutCancel(ctx) // a selection that ran up to its deadline is still to be shown
	results := make([]Result, len(drafts))
	edits, proposeErr := e.proposePaperEdits(ctx, drafts)
	for i, d := range drafts {
		if results[i].Err = proposeErr; proposeErr != nil {
			continue
		}
		reworded, err := reword(ctx, d, edits[i])
		if err == nil {
			results[i].Explanation, err = e.present(d, reworded)
		}
		results[i].Err = err
	}
	return results
}
