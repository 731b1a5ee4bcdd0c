package explain

import "github.com/seer-toolkit/seer/aspects/hierarchy"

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

// clearPraise is how many times more reviews must praise an aspect than complain
// of it for that to be a clear majority. For complaints, any majority is clear.
const clearPraise = 2

// majorityOf returns the polarity that the explanation of an aspect must not hide, or 0.
func majorityOf(positive, negative int) int8 {
	switch {
	case negative > positive:
		return -1
	case positive > 0 && positive >= clearPraise*negative:
		return 1
	}
	return 0
}

// tally is what an item's reviews say of one aspect, under any of its names.
type tally struct {
	mentions []*mention
	// wholeItem is set for the root of the tree.
	wholeItem          bool
	byReview           votes
	positive, negative int
}

// minCommonComplaints is how many reviews must complain of an aspect for it to be
// told unasked. Fewer could all be misread.
const minCommonComplaints = 3

// countVotes gives each mention the tally of its node in the tree. It then finds the
// aspects of which more than half of the reviews that give any opinion complain.
func (e *Engine) countVotes(it *item) {
	byNode, byAspect, withOpinion := map[int]*tally{}, map[string]*tally{}, map[int]bool{}
	for aspect := range it.discussed {
		node, known := e.tree.Find(aspect)
		if byAspect[aspect] = byNode[node]; byAspect[aspect] == nil || !known {
			byAspect[aspect] = &tally{byReview: votes{}, wholeItem: known && node == hierarchy.Root}
		}
		if known {
			byNode[node] = byAspect[aspect]
		}
	}
	for _, s := range it.sentences {
		withOpinion[s.review] = true
		for _, m := range s.mentions {
			m.tally = byAspect[m.Aspect]
			m.tally.mentions = append(m.tally.mentions, m)
			m.tally.byReview[m.Review] += int(m.Polarity)
		}
	}
	for _, t := range byAspect {
		t.positive, t.negative = t.byReview.count()
	}
	for _, aspect := range it.aspects {
		if t := byAspect[aspect]; t.negative >= minCommonComplaints && 2*t.negative > len(withOpinion) {
			it.commonComplaints = append(it.commonComplaints, aspect)
		}
	}
}
