package seer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/models"
)

const (
	// suggestions is how many names an unknown aspect is answered with.
	suggestions = 3
	// wellDiscussed is how many mentions an aspect needs for an automatic demand
	// to take it on the word of hedged sentences alone, or as a grievance.
	wellDiscussed = 3
)

// want is one aspect of a request's demand.
type want struct {
	Aspect
	// name is the corpus.Name of Aspect.Name.
	name string
	// pools are without the user's own review. Each, and its offers, is made when first needed.
	pools  [ranks]*pool
	offers [ranks]*wording.Tier
	// counted is how many of the first pools gave Positive and Negative.
	counted int
	// spared counts the offers that were let stand against a majority.
	spared int
}

// automatic reports whether the request leaves its demand to the model.
func (p *plan) automatic() bool { return len(p.request.Demand) == 0 }

// demand returns what the request wants, with what the user cares about most first.
func (p *plan) demand() []*want {
	var wants []*want
	if p.automatic() {
		wants = p.automaticDemand()
	} else {
		wants = p.statedDemand()
	}
	ids := make([]models.Aspect, len(wants))
	for i, w := range wants {
		ids[i] = p.model.sentiment.Aspect(p.model.spelling(w.name))
	}
	predictions := make([]models.Prediction, len(wants))
	p.model.sentiment.Predict(predictions, p.user.params, p.item.record.Params, ids)
	for i, w := range wants {
		w.Predicted = predictions[i].Sentiment
		p.count(w)
	}
	return wants
}

// count counts the reviews that, on balance, praise a want or complain of it.
// Its parts speak for it only if no sentence names or implies it.
func (p *plan) count(w *want) {
	first := 0
	for first < childRank && len(p.pool(w, first).candidates) == 0 {
		first++
	}
	w.counted = max(first, impliedRank) + 1
	verdicts := balance{}
	for rank := range w.counted {
		for _, c := range p.pool(w, rank).candidates {
			if verdicts[c.Review] += int(c.verdict()); c.sentence.withheld {
				w.Withheld++
			}
		}
	}
	w.Positive, w.Negative = verdicts.count()
}

// balance sums, for each review, what it says of one aspect.
type balance map[int]int

// count returns how many reviews praise the aspect, and how many complain of it.
func (b balance) count() (positive, negative int) {
	for _, sum := range b {
		if sum > 0 {
			positive++
		} else if sum < 0 {
			negative++
		}
	}
	return positive, negative
}

func (p *plan) statedDemand() (wants []*want) {
	names := slices.Sorted(maps.Keys(p.request.Demand))
	ids := make([]models.Aspect, len(names))
	for i, name := range names {
		ids[i] = p.model.sentiment.Aspect(p.model.spelling(corpus.Name(name)))
	}
	for _, i := range p.byCare(ids) {
		if n := p.request.Demand[names[i]]; n > 0 {
			wants = append(wants, &want{Aspect: Aspect{Name: names[i], Demand: n}, name: corpus.Name(names[i])})
		}
	}
	return wants
}

// automaticDemand takes what most reviewers complain of, and then the aspects that
// the user cares about most, among those on which another reviewer has a verdict that
// reads well. No two are one thing or part of each other. Only an item that has no
// such aspect gets the next best.
func (p *plan) automaticDemand() (wants []*want) {
	size, byAspect := cmp.Or(p.request.Sentences, DefaultSentences), p.item.discussed
	if p.request.ExactAspects {
		byAspect = p.item.stated
	}
	var spokenFor []*sentence // by the aspects so far
	take := func(aspect string, worth func(*mention) bool) {
		if len(wants) == size {
			return
		}
		at := slices.IndexFunc(byAspect[aspect], func(m *mention) bool {
			return m.Review != p.own && !m.sentence.withheld && worth(m) &&
				!slices.ContainsFunc(spokenFor, func(s *sentence) bool { return s.gist.Repeats(&m.sentence.gist) })
		})
		if at >= 0 && !slices.ContainsFunc(wants, func(w *want) bool { return p.model.tree.Related(w.name, aspect) }) {
			spokenFor = append(spokenFor, byAspect[aspect][at].sentence)
			wants = append(wants, &want{Aspect: Aspect{Name: aspect, Demand: 1}, name: aspect})
		}
	}
	for _, aspect := range p.item.grievances {
		take(aspect, func(m *mention) bool { return m.Polarity < 0 })
	}
	order := p.byCare(p.item.aspectIDs)
	for _, worth := range []func(*mention) bool{
		func(m *mention) bool {
			return m.Polarity != 0 && m.sentence.flaws == 0 && (!m.sentence.hedged || len(byAspect[m.Aspect]) >= wellDiscussed)
		},
		func(m *mention) bool { return m.Polarity != 0 },
		func(*mention) bool { return true },
	} {
		for _, i := range order {
			take(p.item.aspects[i], worth)
		}
		if len(wants) > 0 {
			break
		}
	}
	return wants
}

// byCare returns the indexes of aspects, with what the user cares about most first.
func (p *plan) byCare(aspects []models.Aspect) []int {
	care, order := make([]float64, len(aspects)), make([]int, len(aspects))
	p.model.sentiment.Care(care, p.user.params, p.item.record.Params, aspects)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(care[b], care[a]), a-b) })
	return order
}

// pool returns a want's candidates of one rank.
func (p *plan) pool(w *want, rank int) *pool {
	if w.pools[rank] == nil {
		w.pools[rank] = new(pool)
		if rank == aspectRank || !p.request.ExactAspects {
			w.pools[rank] = p.item.pool(p.model, poolKey{w.name, rank, p.request.ExactAspects}).without(p.own)
		}
	}
	return w.pools[rank]
}

// unknownAspect returns a notice if the model has no aspect of some name.
func (m *Model) unknownAspect(name string, suggest bool) (notice string, unknown bool) {
	if _, known := m.tree.Find(name); known {
		return "", false
	}
	notice = fmt.Sprintf("aspect %q is not in this model", name)
	if !suggest {
		return notice, true
	}
	if near := m.tree.Suggest(name, suggestions); len(near) > 0 {
		notice += "; the nearest names: " + strings.Join(near, ", ")
	}
	return notice, true
}
