package explain

import (
	"slices"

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

// clearPraise is how many times more reviews must praise an aspect than complain
// of it for that to be a clear majority. For complaints, any majority is clear.
const clearPraise = 2

// majority returns the polarity that the explanation of the aspect must not hide, or 0.
func (a *aspectCandidates) majority() int8 {
	switch {
	case a.negative > a.positive:
		return -1
	case a.positive > 0 && a.positive >= clearPraise*a.negative:
		return 1
	}
	return 0
}

// candidates is the second stage. It finds the sentences on each aspect of the demand,
// and counts the reviews that praise it and that complain of it.
func (e *Engine) candidates(q *query, demand []aspectDemand) []aspectCandidates {
	total := 0
	for _, d := range demand {
		total += d.sentences
	}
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
		a.positive, a.negative, a.withheld = countVotes(a.tiers)
		// An automatic demand has only aspects with a sentence of their own. Under a stated
		// one, the other aspects might take as many sentences as they ask for.
		for !q.automatic() && len(a.tiers) < tierCount && !a.hasDistinct(total) {
			addTier()
		}
		aspects[i] = a
	}
	return aspects
}

// hasDistinct reports whether the aspect has n sentences that may be shown, of which
// no two are near-duplicates. Praise does not count where most reviews complain.
func (a *aspectCandidates) hasDistinct(n int) bool {
	var distinct []*wording.TokenSet
	for _, tier := range a.tiers {
		for _, c := range tier.candidates {
			if c.sentence.withheld || a.majority() < 0 && c.verdict() > 0 || slices.ContainsFunc(distinct, c.sentence.tokenSet.NearDuplicate) {
				continue
			}
			if distinct = append(distinct, &c.sentence.tokenSet); len(distinct) >= n {
				return true
			}
		}
	}
	return false
}

func countVotes(tiers []*pool) (positive, negative, withheld int) {
	byReview := votes{}
	for _, tier := range tiers {
		for _, c := range tier.candidates {
			if byReview[c.Review] += int(c.verdict()); c.sentence.withheld {
				withheld++
			}
		}
	}
	positive, negative = byReview.count()
	return positive, negative, withheld
}

// votes sums, for each review, the polarities of what it says of one aspect.
type votes map[int]int

// count returns how many reviews praise the aspect on balance, and how many complain of it.
func (v votes) count() (positive, negative int) {
	for _, sum := range v {
		if sum > 0 {
			positive++
		} else if sum < 0 {
			negative++
		}
	}
	return positive, negative
}
