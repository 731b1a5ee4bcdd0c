package selection

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Greedy runs Algorithm 1 of the paper, and then swaps one sentence for another
// for as long as that lowers the cost. Its Bound is a cheap and loose one.
//
// At the deadline of ctx it returns the best selection so far. It fails only if
// p is not valid or ctx is cancelled.
func Greedy(ctx context.Context, p Problem) (Solution, error) {
	return solve(ctx, p, func(m *model) ([][]int, float64) {
		chosen := m.cover()
		m.swap(chosen, m.shortlists())
		return chosen, m.looseBound()
	})
}

// covering is the state of Algorithm 1.
type covering struct {
	*model
	chosen    [][]int
	uncovered [][]int // for each aspect
}

// candidateID identifies a candidate by its aspect and its index there.
type candidateID struct{ aspect, sentence int }

// reviewSubset is the sentences that one review would add to a selection.
type reviewSubset struct {
	sentences []candidateID
	// costPerCovered is θ, the sentences' costs and Σδ, divided by the number of sentences
	// covered. Those are the ones within this distance, and all that remain of an aspect
	// whose demand the subset completes.
	costPerCovered float64
}

// cover is Algorithm 1, SEER-Greedy: each round finds the best subset of every unused
// review, and chooses the one with the lowest cost per sentence covered.
func (m *model) cover() [][]int {
	c := covering{m, m.emptySelection(), m.lists.take(len(m.aspects))}
	for k, a := range m.aspects {
		c.uncovered[k] = upTo(len(a.Candidates))
	}
	reviews := m.byReview()
	var best, next reviewSubset
	for !m.expired() {
		winner := -1
		for r := 0; r < len(reviews) && !m.expired(); r++ {
			c.bestSubset(reviews[r], &next)
			if len(next.sentences) > 0 && (winner < 0 || next.costPerCovered < best.costPerCovered) {
				winner, best, next = r, next, best
			}
		}
		if winner < 0 {
			break
		}
		c.choose(best)
		reviews = slices.Delete(reviews, winner, winner+1)
	}
	m.complete(c.chosen)
	return c.chosen
}

// byReview lists the shortlisted sentences of each review, by aspect.
func (m *model) byReview() (reviews [][]candidateID) {
	var ids []candidateID
	for k, a := range m.aspects {
		for _, s := range a.shortlist {
			ids = append(ids, candidateID{k, s})
		}
	}
	slices.SortStableFunc(ids, func(p, q candidateID) int { return cmp.Compare(m.candidate(p).Review, m.candidate(q).Review) })
	start := 0
	for i, p := range ids {
		if i+1 == len(ids) || m.candidate(ids[i+1]).Review != m.candidate(p).Review {
			reviews, start = append(reviews, ids[start:i+1]), i+1
		}
	}
	return reviews
}

func (m *model) candidate(p candidateID) Candidate { return m.aspects[p.aspect].Candidates[p.sentence] }

// bestSubset writes a review's subset to o: as many of its sentences as the unmet
// demand allows, covering those that minimise the cost per sentence covered.
func (c *covering) bestSubset(review []candidateID, o *reviewSubset) {
	defer c.release(c.checkpoint())
	o.sentences = o.sentences[:0]
	cost, covered := c.theta[c.candidate(review[0]).Review], 0
	size := 0
	for _, uncovered := range c.uncovered {
		size += len(uncovered)
	}
	optional := c.floats.take(size)[:0]
	for len(review) > 0 {
		k, count := review[0].aspect, 1
		for count < len(review) && review[count].aspect == k {
			count++
		}
		own, unmet := review[:count], c.aspects[k].quota-len(c.chosen[k])
		review = review[count:]
		if unmet == 0 {
			continue
		}
		nearest := c.bestOfAspect(own, min(unmet, count))
		for _, p := range own[:min(unmet, count)] {
			o.sentences = append(o.sentences, p)
			cost += c.candidate(p).Cost
		}
		for _, t := range c.uncovered[k] {
			if unmet <= count {
				cost, covered = cost+nearest[t], covered+1
			} else {
				optional = append(optional, nearest[t])
			}
		}
	}
	o.costPerCovered = lowestMean(cost, covered, optional)
}

// bestOfAspect moves to the front of own, a review's sentences on one aspect, the count
// that best represent the uncovered sentences. It returns δ from the nearest of those.
func (c *covering) bestOfAspect(own []candidateID, count int) []float64 {
	a := &c.aspects[own[0].aspect]
	nearest := c.floats.repeat(math.Inf(1), len(a.Candidates))
	for i := 0; i < count && (i == 0 || !c.expired()); i++ {
		best, lowest := i, math.Inf(1)
		for j := i; count < len(own) && j < len(own) && !c.expired(); j++ {
			cost, row := c.candidate(own[j]).Cost, c.row(a, own[j].sentence)
			for _, t := range c.uncovered[own[j].aspect] {
				cost += min(nearest[t], row[t])
			}
			if cost < lowest {
				best, lowest = j, cost
			}
		}
		own[i], own[best] = own[best], own[i]
		lowerTo(nearest, c.row(a, own[i].sentence))
	}
	return nearest
}

// lowestMean returns the least (cost + Σ S)/(count + |S|) over the subsets S of
// optional, which it overwrites. The best S holds just the values up to that
// mean, so dropping those above the mean until none is finds it without sorting.
func lowestMean(cost float64, count int, optional []float64) float64 {
	mean := math.Inf(1)
	for before := -1; before != len(optional); {
		kept, sum := optional[:0], cost
		for _, x := range optional {
			if x <= mean {
				kept, sum = append(kept, x), sum+x
			}
		}
		if count+len(kept) == 0 && len(optional) > 0 {
			break // they were equal, and their mean was rounded down
		}
		if !math.IsInf(mean, 1) {
			before = len(optional)
		}
		optional, mean = kept, sum/float64(max(1, count+len(kept)))
	}
	return mean
}

func (c *covering) choose(o reviewSubset) {
	for _, p := range o.sentences {
		k := p.aspect
		if c.chosen[k] = append(c.chosen[k], p.sentence); c.expired() {
			continue
		}
		row, met := c.row(&c.aspects[k], p.sentence), len(c.chosen[k]) == c.aspects[k].quota
		c.uncovered[k] = slices.DeleteFunc(c.uncovered[k], func(t int) bool { return met || row[t] <= o.costPerCovered })
	}
}
