package models

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/models/internal/mter"
)

// maxRank bounds the ranks of an MTER model, so that predictions need no heap.
const maxRank = 128

// mterModel predicts with MTER's sentiment tensor: z = G₁ × U[u] × I[i] × A[a].
type mterModel struct {
	factored
	rating, core []float32
	praise       praise
}

// fibre returns G₁[p, q, ·].
func (m *mterModel) fibre(p, q int) []float32 {
	return m.core[(p*len(m.meanItem)+q)*len(m.rating):][:len(m.rating)]
}

// contract returns G₁ × U[u] × I[i], whose product with a row of A is z.
func (m *mterModel) contract(user, item *Params) (sums [maxRank]float64) {
	for p, x := range user.row(m.meanUser) {
		for q, y := range item.row(m.meanItem) {
			fibre, weight := m.fibre(p, q), float64(x)*float64(y)
			for r := range sums[:len(fibre)] {
				sums[r] += weight * float64(fibre[r])
			}
		}
	}
	return sums
}

func mterZ(contracted *[maxRank]float64, aspect []float32) (z float64) {
	for r, x := range aspect {
		z += contracted[r] * float64(x)
	}
	return z
}

func (m *mterModel) raw(user, item *Params, a Aspect) (float64, bool) {
	contracted := m.contract(user, item)
	return mterZ(&contracted, m.aspect(a)), m.covers(item, a)
}

func (m *mterModel) Predict(dst []Prediction, user, item *Params, aspects []Aspect) {
	contracted := m.contract(user, item)
	for k, a := range aspects {
		dst[k] = m.predict(mterZ(&contracted, m.aspect(a)), item, a)
	}
}

func (m *mterModel) Taste(dst []float64, user, item *Params, aspects []Aspect) {
	contracted := m.contract(user, item)
	for k, a := range aspects {
		dst[k] = mterZ(&contracted, m.aspect(a))
	}
}

func (m *mterModel) Rating(user, item *Params) (float64, bool) {
	contracted := m.contract(user, item)
	return m.scale.fromStars(mterZ(&contracted, m.rating))
}

// Scores are the predicted ratings, unclipped.
func (m *mterModel) Scores(dst []float64, user *Params, items []*Params) {
	var byItem [maxRank]float32
	for p, x := range user.row(m.meanUser) {
		for q := range m.meanItem {
			byItem[q] += x * kernel.Dot(m.fibre(p, q), m.rating)
		}
	}
	for k, item := range items {
		dst[k] = float64(kernel.Dot(byItem[:], item.row(m.meanItem)))
	}
}

func (m *mterModel) FoldIn(reviews []Review) *Params { return foldIn(m, reviews) }

// revise fits the reviews' cells of the sentiment tensor. Trained factors cannot unlearn a review.
func (m *mterModel) revise(side int, owner *Params, own []*review, others []*Params, sign int32) {
	if sign < 0 {
		return
	}
	var equations []equation
	require := func(other *Params, aspect []float32, target float64) {
		coefficients := make([]float32, len(m.mean(side)))
		for k := range coefficients {
			for j, y := range other.row(m.mean(1 - side)) {
				p, q := k, j
				if side == itemSide {
					p, q = j, k
				}
				coefficients[k] += y * kernel.Dot(m.fibre(p, q), aspect)
			}
		}
		equations = append(equations, equation{coefficients, target})
	}
	for k, r := range own {
		if r.rating > 0 {
			require(others[k], m.rating, r.rating)
		}
		for _, s := range r.stances {
			require(others[k], m.aspect(s.aspect), float64(quality(s.polarity)))
		}
	}
	m.refine(side, owner, own, equations)
}

func (m *mterModel) code(c *codec) {
	m.factored.code(c)
	c.floats(&m.rating)
	c.floats(&m.core)
	c.require(max(len(m.meanUser), len(m.meanItem), len(m.rating)) <= maxRank && len(m.meanAspect) <= len(m.rating) &&
		len(m.core) == len(m.meanUser)*len(m.meanItem)*len(m.rating))
}

// mterTraining starts MTER on d's three tensors.
func mterTraining(d *dataset, seed uint64) training {
	data := mter.Data{Users: len(d.users), Items: len(d.items), Aspects: len(d.names)}
	for _, r := range d.reviews {
		if r.rating > 0 {
			data.Sentiment = append(data.Sentiment, mter.Cell{Outer: r.user, Inner: r.item, Aspect: int32(data.Aspects), Value: float32(r.rating)})
		}
		for _, s := range r.stances {
			data.Sentiment = append(data.Sentiment, mter.Cell{Outer: r.user, Inner: r.item, Aspect: int32(s.aspect), Value: quality(s.polarity)})
		}
	}
	opinions := numbering{}
	for m := range d.source.mentions {
		if m.Polarity > 0 {
			r, aspect, opinion := d.reviews[m.Review], d.aspects[m.Aspect], opinions.add(m.Opinion)
			data.UserPraise = append(data.UserPraise, mter.Cell{Outer: opinion, Aspect: aspect, Inner: r.user})
			data.ItemPraise = append(data.ItemPraise, mter.Cell{Outer: opinion, Aspect: aspect, Inner: r.item})
		}
	}
	data.Opinions, data.UserPraise, data.ItemPraise = len(opinions), mergeCells(data.UserPraise), mergeCells(data.ItemPraise)
	t := mter.New(data, seed)
	return training{
		step: t.Step,
		factors: func() *factors {
			return &factors{rows(data.Users, t.User), rows(data.Items, t.Item), rows(data.Aspects, t.Aspect), t.Aspect(data.Aspects), t.Core(), praise{t.Praise(), opinions}}
		},
		firstCheck: 250, defaultSteps: 2000, maxSteps: 100_000, patience: 2,
	}
}

// mergeCells merges equal cells into one, whose value is the attention of their count.
func mergeCells(cells []mter.Cell) (merged []mter.Cell) {
	slices.SortFunc(cells, func(a, b mter.Cell) int {
		return int(cmp.Or(a.Inner-b.Inner, a.Aspect-b.Aspect, a.Outer-b.Outer))
	})
	var n int32
	for k, c := range cells {
		if n++; k+1 == len(cells) || cells[k+1] != c {
			c.Value, n = attention(n), 0
			merged = append(merged, c)
		}
	}
	return merged
}
