package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// aspectDemand asks for some sentences on one aspect.
type aspectDemand struct {
	// asked is the aspect as the request spelt it, and name is its corpus.Name.
	asked, name string
	sentences   int
	// predicted is the sentiment expected of the user, from -1 to 1.
	predicted float64
	// lead is the mention for which an automatic demand took the aspect. The solver may choose another.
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
		if len(demand) < size && (!m.implied || !q.ExactAspects) && !slices.ContainsFunc(demand, func(d aspectDemand) bool {
			return d.lead.sentence.tokenSet.NearDuplicate(&m.sentence.tokenSet) || e.sameTopic(d.name, m.Aspect)
		}) {
			demand = append(demand, aspectDemand{asked: m.Aspect, name: m.Aspect, sentences: 1, lead: m})
		}
	}
	addAll := func(mentions []*mention, usable func(*mention) bool) {
		for _, m := range mentions {
			if len(demand) < size && q.mayShow(m) && usable(m) {
				add(m)
			}
		}
	}
	for _, aspect := range q.item.commonComplaints {
		complaints := slices.DeleteFunc(slices.Clone(q.item.discussed[aspect]), func(m *mention) bool { return m.Polarity >= 0 })
		if len(complaints) == 0 {
			continue // they are under another of its names
		}
		if _, negative := q.votesOn(complaints[0]); negative >= max(minCommonComplaints, q.MinSupport) {
			addAll(complaints, func(*mention) bool { return true })
			add(complaints[0]) // if none may be shown, the aspect is still listed, with its counts, as unmet
		}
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
