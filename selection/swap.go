package selection

import (
	"math"
	"slices"
)

// swap improves a full selection in place, until no exchange of one sentence for
// one of its aspect's pool lowers its cost, or time is up.
func (m *model) swap(chosen, pools [][]int) {
	defer m.release(m.checkpoint())
	uses := m.ints.take(len(m.theta))
	for k, sentences := range chosen {
		for _, s := range sentences {
			uses[m.aspects[k].Candidates[s].Review]++
		}
	}
	for k, unchanged := 0, 0; unchanged < len(chosen); k = (k + 1) % len(chosen) {
		if m.swapWithin(&m.aspects[k], chosen[k], pools[k], uses) {
			unchanged = 0
		}
		unchanged++
	}
}

// swapWithin is swap for one aspect, trying the sentences of pool, and reports
// whether it changed anything. uses counts the chosen sentences of each review.
//
// It is Whitaker's fast interchange: knowing each sentence's two nearest chosen
// ones, a single pass over a newcomer's row finds the best one to drop for it.
func (m *model) swapWithin(a *aspect, chosen, pool []int, uses []int) (changed bool) {
	defer m.release(m.checkpoint())
	near := m.newNearestChosen(a)
	near.find(m, a, chosen)
	losses, keep := m.floats.take(len(chosen)), a.fits(len(pool))
	for i, tried := 0, 0; tried < len(pool) && !m.expired(); i, tried = (i+1)%len(pool), tried+1 {
		s := pool[i]
		if slices.Contains(chosen, s) {
			continue
		}
		m.work += optionWork
		in := a.Candidates[s]
		saving := a.Distances.sums[chosen[0]] - a.Distances.sums[s]
		if len(chosen) > 1 {
			saving = near.exchange(m.fetch(a, s, keep), losses)
		}
		added := in.Cost
		if uses[in.Review] == 0 {
			added += m.theta[in.Review]
		}
		out, best := -1, 0.0
		for j, loss := range losses {
			old := a.Candidates[chosen[j]]
			released := old.Cost
			if uses[old.Review] == 1 && old.Review != in.Review {
				released += m.theta[old.Review]
			}
			if gain := saving + released - loss - added; gain > best+tolerance(a.Distances.sums[s]+released) {
				out, best = j, gain
			}
		}
		if out >= 0 {
			uses[a.Candidates[chosen[out]].Review]--
			uses[in.Review]++
			near.replace(m, a, chosen, out, s)
			changed, tried = true, 0
		}
	}
	return changed
}

// nearestChosen has, for each sentence, δ from the nearest chosen sentence and from
// the next nearest, and the position of the nearest among the chosen.
type nearestChosen struct {
	first, second []float64
	owner         []int
}

func (m *model) newNearestChosen(a *aspect) nearestChosen {
	n := len(a.Candidates)
	return nearestChosen{m.floats.take(n), m.floats.take(n), m.ints.take(n)}
}

// exchange returns what adding a sentence with this row would save, and writes
// to losses what dropping each chosen sentence would then cost.
func (n *nearestChosen) exchange(row, losses []float64) (saving float64) {
	clear(losses)
	first, second, owner := n.first[:len(row)], n.second[:len(row)], n.owner[:len(row)]
	for t, d := range row {
		kept := min(d, first[t])
		saving += first[t] - kept
		losses[owner[t]] += min(d, second[t]) - kept
	}
	return saving
}

// find sets n for the chosen sentences. It skips a single one, whose cost is its row sum.
func (n *nearestChosen) find(m *model, a *aspect, chosen []int) {
	for t := range n.first {
		n.reset(t)
	}
	for j := 0; j < len(chosen) && len(chosen) > 1 && !m.expired(); j++ {
		for t, d := range m.row(a, chosen[j]) {
			n.update(t, j, d)
		}
	}
}

// replace puts s at chosen[out], and updates n.
func (n *nearestChosen) replace(m *model, a *aspect, chosen []int, out, s int) {
	old := chosen[out]
	if chosen[out] = s; len(chosen) == 1 {
		return
	}
	defer m.release(m.checkpoint())
	affected := m.ints.take(len(n.first))[:0]
	for t, d := range m.row(a, old) {
		if d <= n.second[t] {
			n.reset(t)
			affected = append(affected, t)
		}
	}
	for j := 0; j < len(chosen) && !m.expired(); j++ {
		row := m.row(a, chosen[j])
		if j == out {
			for t, d := range row {
				n.update(t, j, d)
			}
			continue
		}
		for _, t := range affected {
			n.update(t, j, row[t])
		}
	}
}

func (n *nearestChosen) reset(t int) { n.first[t], n.second[t] = math.Inf(1), math.Inf(1) }

// update records that the chosen sentence at position j is at distance d from t.
func (n *nearestChosen) update(t, j int, d float64) {
	n.second[t] = min(n.second[t], max(d, n.first[t]))
	if d < n.first[t] {
		n.first[t], n.owner[t] = d, j
	}
}
