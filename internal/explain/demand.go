package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/models"
)

// againstUserCost, times the predicted sentiment, is added to the preference of a verdict
// that goes against it, when aspects are chosen.
const againstUserCost = 8

// aspectDemand asks for some sentences on one aspect.
type aspectDemand struct {
	// asked is the aspect as the request spelt it, and name is its corpus.Name.
	asked, name string
	sentences   int
	// predicted is the sentiment expected of the user, from -1 to 1.
	predicted float64
	// lead is the mention for which an automatic demand took the aspect.
	lead *mention
}

// demand is the first stage. It returns the aspects to speak of, the most important first.
func (e *Engine) demand(q *query) (demand []aspectDemand) {
	if q.automatic() {
		demand = e.automaticDemand(q)
	} else {
		demand = e.statedDemand(q)
	}
	predictions := make([]models.Prediction, len(demand))
	e.sentiment.Predict(predictions, q.user.params, q.item.record.Params, e.aspectIDs(demand))
	for i := range demand {
		demand[i].predicted = predictions[i].Sentiment
	}
	return demand
}

func (e *Engine) aspectIDs(demand []aspectDemand) []models.Aspect {
	ids := make([]models.Aspect, len(demand))
	for i, d := range demand {
		ids[i] = e.sentiment.Aspect(e.spelling(d.name))
	}
	return ids
}

// statedDemand orders the request's own demand by how much the user cares.
func (e *Engine) statedDemand(q *query) (demand []aspectDemand) {
	var stated []aspectDemand
	for _, asked := range slices.Sorted(maps.Keys(q.Demand)) {
		if n := q.Demand[asked]; n > 0 {
			stated = append(stated, aspectDemand{asked: asked, name: corpus.Name(asked), sentences: n})
		}
	}
	for _, i := range e.orderByCare(q, e.aspectIDs(stated)) {
		demand = append(demand, stated[i])
	}
	return demand
}

// automaticDemand takes, in this order, what most reviewers complain of, what a new user's
// own reviews judge, and the aspects that have the best sentences for this user. No two are
// synonyms, or one a part of the other. Only an item that has no well-formed verdict gets
// the aspects of its other sentences.
func (e *Engine) automaticDemand(q *query) (demand []aspectDemand) {
	size := cmp.Or(q.Sentences, DefaultSentences)
	add := func(m *mention) {
		if len(demand) == size || !q.mayShow(m) || m.implied && q.ExactAspects {
			return
		}
		if !slices.ContainsFunc(demand, func(d aspectDemand) bool {
			return d.lead.sentence.tokenSet.NearDuplicate(&m.sentence.tokenSet) || e.sameTopic(d.name, m.Aspect)
		}) {
			demand = append(demand, aspectDemand{asked: m.Aspect, name: m.Aspect, sentences: 1, lead: m})
		}
	}
	addAll := func(mentions []*mention, usable func(*mention) bool) {
		for _, m := range mentions {
			if len(demand) < size && usable(m) {
				add(m)
			}
		}
	}
	for _, aspect := range q.item.commonComplaints {
		addAll(q.item.discussed[aspect], func(m *mention) bool { return m.Polarity < 0 })
	}
	verdict := func(m *mention) bool { return m.Polarity != 0 && !q.hidesMajority(m) }
	for _, i := range e.understoodAspects(q) {
		addAll(q.item.discussed[q.item.aspects[i]], verdict)
	}
	ranked := e.rankShortlist(q)
	wellFormed := func(m *mention) bool { return verdict(m) && m.sentence.flaws == 0 }
	addAll(ranked, func(m *mention) bool { return wellFormed(m) && redundancy(m, demand, -1) == 0 })
	addAll(ranked, wellFormed)
	for _, usable := range []func(*mention) bool{verdict, func(m *mention) bool { return !q.hidesMajority(m) }} {
		if len(demand) == 0 {
			addAll(ranked, usable)
		}
	}
	return demand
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

// understoodAspects returns the indexes of those of the item's aspects that the request's
// Reviews judge, under any name, with what the user cares about most first.
func (e *Engine) understoodAspects(q *query) (indexes []int) {
	if len(q.user.understood) == 0 {
		return nil
	}
	named := map[string]bool{}
	for _, aspect := range q.user.understood {
		for _, name := range slices.Concat(e.tree.Forms(aspect), e.tree.Synonyms(aspect)) {
			named[name] = true
		}
	}
	for _, i := range e.orderByCare(q, q.item.aspectIDs) {
		if named[q.item.aspects[i]] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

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

// orderByCare returns the indexes of aspects, with what the user cares about most first.
func (e *Engine) orderByCare(q *query, aspects []models.Aspect) []int {
	care, order := make([]float64, len(aspects)), make([]int, len(aspects))
	e.sentiment.Care(care, q.user.params, q.item.record.Params, aspects)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(care[b], care[a]), a-b) })
	return order
}
