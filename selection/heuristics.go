package selection

import (
	"cmp"
	"math"
	"slices"
)

// shortlistLength is how many sentences of an aspect without a table the
// heuristics try, beyond its demand.
const shortlistLength = 256

// shortlists returns the shortlist of each aspect.
func (m *model) shortlists() [][]int {
	lists := m.lists.take(len(m.aspects))
	for k, a := range m.aspects {
		lists[k] = a.shortlist
	}
	return lists
}

// bestAlone returns the count sentences that would cost least if chosen alone.
// A duplicate of a cheaper sentence comes last.
func (m *model) bestAlone(a *aspect, count int) []int {
	costs, bestDuplicates := m.floats.take(len(a.Candidates)), m.ints.take(len(a.Distances.originals))
	for _, s := range a.choosable {
		c := a.Candidates[s]
		costs[s] = a.Distances.sums[s] + c.Cost + m.theta[c.Review]
	}
	for i := 0; i < len(a.choosable) && len(bestDuplicates) > 0; i++ {
		s := a.choosable[i]
		bestDuplicate := &bestDuplicates[a.Distances.originals[s]] // 1 + the best of its duplicates so far
		if *bestDuplicate == 0 {
			*bestDuplicate = s + 1
			continue
		}
		if old := *bestDuplicate - 1; costs[s] < costs[old] {
			*bestDuplicate, s = s+1, old
		}
		costs[s] += a.Distances.ceiling * float64(len(costs))
	}
	// Keep up to twice count, and drop the worse half whenever that is reached.
	best, limit := m.ints.take(2 * count)[:0], math.Inf(1)
	byCost := func(s, t int) int { return cmp.Compare(costs[s], costs[t]) }
	for _, s := range a.choosable {
		if costs[s] >= limit {
			continue
		}
		if best = append(best, s); len(best) == 2*count {
			slices.SortStableFunc(best, byCost)
			best, limit = best[:count], costs[best[count-1]]
		}
	}
	slices.SortStableFunc(best, byCost)
	return best[:min(count, len(best))]
}

// emptySelection returns a selection with room for each aspect's quota.
func (m *model) emptySelection() [][]int {
	chosen := m.lists.take(len(m.aspects))
	for k, a := range m.aspects {
		chosen[k] = m.ints.take(a.quota)[:0]
	}
	return chosen
}

// complete fills a selection with the sentences that cost least alone. It reads no
// distances, so it can run after the deadline.
func (m *model) complete(chosen [][]int) {
	defer m.release(m.checkpoint())
	for k := range m.aspects {
		a := &m.aspects[k]
		if len(chosen[k]) == a.quota {
			continue
		}
		taken := m.flags(len(a.Candidates), chosen[k])
		for _, s := range m.bestAlone(a, a.quota) {
			if len(chosen[k]) < a.quota && taken[s] == 0 {
				chosen[k] = append(chosen[k], s)
			}
		}
	}
}

// looseBound returns a lower bound that reads no distances. Starting from every sentence at
// the greatest δ, a set of sentences saves at most the sum of what each saves alone.
// The coherence is at least the θ of any aspect's cheapest review.
func (m *model) looseBound() float64 {
	defer m.release(m.checkpoint())
	var bound, coherence float64
	for _, a := range m.aspects {
		worst := a.Distances.ceiling * float64(len(a.Candidates))
		values, cheapest := m.floats.take(len(a.choosable)), math.Inf(1)
		for i, s := range a.choosable {
			values[i] = a.Distances.sums[s] + a.Candidates[s].Cost
			cheapest = min(cheapest, m.theta[a.Candidates[s].Review])
		}
		slices.Sort(values)
		sum := values[0]
		for _, value := range values[1:a.quota] {
			sum += value - worst
		}
		bound, coherence = bound+max(0, sum), max(coherence, cheapest)
	}
	return bound + coherence
}
