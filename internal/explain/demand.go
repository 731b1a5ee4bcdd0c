package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// minMentionsIfHedged is how many mentions an aspect needs for an automatic demand to
// take it when all of its well-formed sentences are hedged.
const minMentionsIfHedged = 3

// aspectDemand asks for some sentences on one aspect.
type aspectDemand struct {
	// asked is the aspect as the request spelt it, and name is its corpus.Name.
	asked, name string
	sentences   int
	// predicted is the sentiment expected of the user, from -1 to 1.
	predicted float64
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

// automaticDemand takes what most reviewers complain of, and then the aspects that the
// user cares about most, among those on which another reviewer has a well-formed verdict.
// No two are synonyms, or one a part of the other. Only an item that has no such aspect
// gets those of its other sentences.
func (e *Engine) automaticDemand(q *query) (demand []aspectDemand) {
	size, byAspect := cmp.Or(q.Sentences, DefaultSentences), q.item.discussed
	if q.ExactAspects {
		byAspect = q.item.stated
	}
	var reserved []*sentence // one for each aspect so far, so that each can have a sentence of its own
	add := func(aspect string, usable func(*mention) bool) {
		if len(demand) == size {
			return
		}
		at := slices.IndexFunc(byAspect[aspect], func(m *mention) bool {
			return m.Review != q.ownReview && !m.sentence.withheld && usable(m) &&
				!slices.ContainsFunc(reserved, func(s *sentence) bool { return s.tokenSet.NearDuplicate(&m.sentence.tokenSet) })
		})
		if at >= 0 && !slices.ContainsFunc(demand, func(d aspectDemand) bool { return e.tree.Related(d.name, aspect) }) {
			reserved = append(reserved, byAspect[aspect][at].sentence)
			demand = append(demand, aspectDemand{asked: aspect, name: aspect, sentences: 1})
		}
	}
	for _, aspect := range q.item.commonComplaints {
		add(aspect, func(m *mention) bool { return m.Polarity < 0 })
	}
	order := e.orderByCare(q, q.item.aspectIDs)
	for _, usable := range []func(*mention) bool{
		func(m *mention) bool {
			return m.Polarity != 0 && m.sentence.flaws == 0 && (!m.sentence.hedged || len(byAspect[m.Aspect]) >= minMentionsIfHedged)
		},
		func(m *mention) bool { return m.Polarity != 0 },
		func(*mention) bool { return true },
	} {
		for _, i := range order {
			add(q.item.aspects[i], usable)
		}
		if len(demand) > 0 {
			break
		}
	}
	return demand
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
