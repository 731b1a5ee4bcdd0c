package selection

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Exact finds a selection of least cost, and proves it so.
//
// After limit, unless that is 0, or at the deadline of ctx, it returns the best
// selection so far with the bound that it has reached. It fails only if p is not
// valid or ctx is cancelled.
func Exact(ctx context.Context, p Problem, limit time.Duration) (Solution, error) {
	return solve(ctx, p, limit, func(m *model) ([][]int, float64) {
		best := m.emptySelection()
		m.complete(best)
		m.swap(best)
		upper := m.cost(best).Total
		type subset struct {
			chosen []int
			cost   float64
		}
		subsets := make([][]subset, len(m.aspects))
		rest := make([]float64, len(m.aspects)+1)
		for k := len(m.aspects) - 1; k >= 0; k-- {
			a := &m.aspects[k]
			var list func(chosen, from []int, cost float64)
			list = func(chosen, from []int, cost float64) {
				if len(chosen) == a.quota {
					subsets[k] = append(subsets[k], subset{slices.Clone(chosen), cost + m.representation(a, chosen)})
					return
				}
				m.stopped = m.stopped || len(subsets[k]) > 1<<20
				for i := 0; i+a.quota-len(chosen) <= len(from) && !m.expired(); i++ {
					list(append(chosen, from[i]), from[i+1:], cost+a.Candidates[from[i]].Cost)
				}
			}
			if list(nil, a.choosable, 0); m.expired() {
				return best, m.looseBound()
			}
			slices.SortStableFunc(subsets[k], func(x, y subset) int { return cmp.Compare(x.cost, y.cost) })
			rest[k] = rest[k+1] + subsets[k][0].cost
		}
		uses, path := make([]int, len(m.theta)), make([][]int, len(m.aspects))
		var visit func(k int, cost float64)
		visit = func(k int, cost float64) {
			if k == len(path) {
				if cost < upper-tolerance(upper) {
					best, upper = slices.Clone(path), cost
				}
				return
			}
			for _, x := range subsets[k] {
				next := cost + x.cost
				if m.work++; next+rest[k+1] >= upper || m.expired() {
					return
				}
				for _, s := range x.chosen {
					r := m.aspects[k].Candidates[s].Review
					if uses[r]++; uses[r] == 1 {
						next += m.theta[r]
					}
				}
				path[k] = x.chosen
				visit(k+1, next)
				for _, s := range x.chosen {
					uses[m.aspects[k].Candidates[s].Review]--
				}
			}
		}
		if visit(0, 0); m.stopped {
			return best, m.looseBound()
		}
		return best, upper
	})
}
