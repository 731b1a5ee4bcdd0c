package explain

import (
	"slices"
	"sync"

	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// aspectCandidates is one aspect of the demand, with the sentences that could meet it.
type aspectCandidates struct {
	aspectDemand
	// tiers holds the candidates by how directly they speak of the aspect, without the
	// user's own review. It ends at the first tier after which none can be needed.
	tiers []*pool
	// votingTiers is how many of the first tiers have verdicts that count for the aspect.
	votingTiers int
	// positive and negative count reviews, and withheld counts sentences, in those tiers.
	positive, negative, withheld int
}

func (a *aspectCandidates) majority() int8 { return majorityOf(a.positive, a.negative) }

// candidates is the second stage. It finds the sentences on each aspect of the demand,
// and counts the reviews that praise it and that complain of it.
func (e *Engine) candidates(q *query, demand []aspectDemand) []aspectCandidates {
	total := 0
	for _, d := range demand {
		total += d.sentences
	}
	fill := sync.OnceValue(func() *pool { return e.fillPool(q, demand) })
	aspects := make([]aspectCandidates, len(demand))
	for i, d := range demand {
		a, supply := aspectCandidates{aspectDemand: d}, 0
		addTier := func() {
			p := e.pool(q.item, poolKey{d.name, len(a.tiers), q.ExactAspects}).without(q.ownReview)
			a.tiers, supply = append(a.tiers, p), supply+len(p.candidates)
		}
		// Verdicts on the aspect's parts vote only if no sentence names or implies it.
		for len(a.tiers) <= impliedTier || supply == 0 && len(a.tiers) <= childTier {
			addTier()
		}
		a.votingTiers = len(a.tiers)
		a.positive, a.negative, a.withheld = countTiers(a.tiers)
		// An automatic demand has only aspects with a sentence of their own. Under a stated
		// one, the other aspects might take as many sentences as they ask for.
		for !q.automatic() && len(a.tiers) < tierCount && !a.hasDistinct(q, total) {
			addTier()
		}
		if q.Fill && len(a.tiers) == tierCount && !a.hasDistinct(q, total) {
			a.tiers = append(a.tiers, fill())
		}
		aspects[i] = a
	}
	return aspects
}

// fillPool is the last tier of every aspect under Options.Fill: the best verdict on each
// of the item's aspects that the demand does not name.
func (e *Engine) fillPool(q *query, demand []aspectDemand) *pool {
	p, seen := new(pool), map[*tally]bool{}
	for _, m := range e.rankShortlist(q) {
		demanded := func(d aspectDemand) bool { return e.sameTopic(d.name, m.Aspect) }
		if seen[m.tally] || m.Polarity == 0 || !q.mayShow(m) || q.hidesMajority(m) || slices.ContainsFunc(demand, demanded) ||
			slices.ContainsFunc(p.candidates, func(c candidate) bool { return c.sentence == m.sentence }) {
			continue
		}
		seen[m.tally] = true
		p.candidates = append(p.candidates, candidate{m, ViaFill, m.AspectSpan, e.style.BaseOverlap(m.sentence.words, m.Aspect)})
	}
	return p
}

// hasDistinct reports whether the aspect has n sentences that may be shown, of which
// no two are near-duplicates. Praise does not count where most reviews complain.
func (a *aspectCandidates) hasDistinct(q *query, n int) bool {
	var distinct []*wording.TokenSet
	for _, tier := range a.tiers {
		for _, c := range tier.candidates {
			if !q.mayShow(c.mention) || a.majority() < 0 && c.polarityOnDemand() > 0 || slices.ContainsFunc(distinct, c.sentence.tokenSet.NearDuplicate) {
				continue
			}
			if distinct = append(distinct, &c.sentence.tokenSet); len(distinct) >= n {
				return true
			}
		}
	}
	return false
}

func countTiers(tiers []*pool) (positive, negative, withheld int) {
	byReview := votes{}
	for _, tier := range tiers {
		for _, c := range tier.candidates {
			if byReview[c.Review] += int(c.polarityOnDemand()); c.withheld() {
				withheld++
			}
		}
	}
	positive, negative = byReview.count()
	return positive, negative, withheld
}
