package explain

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// againstUserCost, times the predicted sentiment, is added to the preference of a verdict
// that goes against it, when aspects are chosen.
const againstUserCost = 8

// rankShortlist returns the item's shortlisted mentions, the best for this user first.
func (e *Engine) rankShortlist(q *query) []*mention {
	type scored struct {
		*mention
		cost float64
	}
	var all []scored
	for _, mentions := range q.item.shortlist {
		for _, m := range mentions {
			_, cost := q.preference(m, &e.weights.automatic, wording.Overlap{})
			all = append(all, scored{m, cost + againstUserCost*max(0, -float64(m.Polarity)*q.predicted(m))})
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(a.cost, b.cost) })
	ranked := make([]*mention, len(all))
	for i, s := range all {
		ranked[i] = s.mention
	}
	return ranked
}

// sameTopic reports whether two aspects are synonyms, or one a part of the other. A verdict
// on the whole item does not stand for those on its parts.
func (e *Engine) sameTopic(a, b string) bool {
	whole := e.tree.Nodes()[hierarchy.Root].Name
	return a == b || a != whole && b != whole && e.tree.Related(a, b)
}

// redundancy counts the things that a reader would be told twice, if a mention were shown
// with the leads of the aspects of an automatic demand, apart from its own.
func redundancy(m *mention, demand []aspectDemand, own int) (n float64) {
	for i, d := range demand {
		if i != own {
			n += count(m.sentence.tells(d.lead), d.lead.sentence.tells(m))
		}
	}
	return n
}
