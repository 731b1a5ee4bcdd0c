package models

import (
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/models/internal/efm"
)

// efmModel predicts with EFM's factors. A user's row is U₁ and then H₁, an item's
// U₂ and then H₂, and an aspect's V.
type efmModel struct{ factored }

// efmZ returns X̂[u, a]·Ŷ[i, a].
func efmZ(user, item, aspect []float32) float64 {
	var attention, quality float64
	user, item = user[:len(aspect)], item[:len(aspect)]
	for k, v := range aspect {
		attention += float64(user[k]) * float64(v)
		quality += float64(item[k]) * float64(v)
	}
	return attention * quality
}

func (m *efmModel) raw(user, item *Params, a Aspect) (float64, bool) {
	return efmZ(user.row(m.meanUser), item.row(m.meanItem), m.aspect(a)), m.covers(item, a)
}

func (m *efmModel) Predict(dst []Prediction, user, item *Params, aspects []Aspect) {
	for k, a := range aspects {
		z, _ := m.raw(user, item, a)
		dst[k] = m.predict(z, item, a)
	}
}

func (m *efmModel) Taste(dst []float64, user, item *Params, aspects []Aspect) {
	for k, a := range aspects {
		dst[k], _ = m.raw(user, item, a)
	}
}

func (m *efmModel) Rating(user, item *Params) (float64, bool) {
	return m.scale.fromStars(exactDot(user.row(m.meanUser), item.row(m.meanItem)))
}

// The settings of EFM's ranking, as in cornac: how many of the user's most cared aspects
// count, and their weight α beside the rating.
const (
	caredAspects = 15
	caredWeight  = 0.85
)

// Scores are α·Σ X̂[u, a]·Ŷ[i, a] / (k·5) + (1 − α)·R̂[u, i], over the k aspects of highest X̂[u, a].
// That is linear in the item's row, so the user's part is computed once.
func (m *efmModel) Scores(dst []float64, user *Params, items []*Params) {
	own := user.row(m.meanUser)
	var buffer [maxRank]float32
	query := append(buffer[:0], own...)
	for k := range query {
		query[k] *= 1 - caredWeight
	}
	cared, n := m.mostCared(own)
	for _, c := range cared[:n] {
		kernel.AddScaled(query[:len(c.row)], c.row, caredWeight*c.attention/(caredAspects*maxStars))
	}
	for k, item := range items {
		dst[k] = float64(kernel.Dot(query, item.row(m.meanItem)))
	}
}

// caredAspect is an aspect's row of V, with a user's X̂ for it.
type caredAspect struct {
	row       []float32
	attention float32
}

// mostCared returns the n aspects of highest X̂ for a user's row, highest first.
func (m *efmModel) mostCared(user []float32) (top [caredAspects]caredAspect, n int) {
	for _, row := range m.aspects {
		c := caredAspect{row, kernel.Dot(row, user)}
		if len(row) == 0 || n == len(top) && c.attention <= top[n-1].attention {
			continue
		}
		n = min(n+1, len(top))
		at := n - 1
		for ; at > 0 && top[at-1].attention < c.attention; at-- {
			top[at] = top[at-1]
		}
		top[at] = c
	}
	return top, n
}

func (m *efmModel) FoldIn(reviews []Review) *Params { return foldIn(m, reviews) }

// revise fits the ratings, and a user's attention or an item's quality. Trained factors cannot unlearn a review.
func (m *efmModel) revise(side int, p *Params, own []*review, others []*Params, sign int32) {
	if sign < 0 {
		return
	}
	var equations []equation
	for k, r := range own {
		if r.rating > 0 {
			equations = append(equations, equation{others[k].row(m.mean(1 - side)), r.rating})
		}
	}
	for _, s := range sumStances(own) {
		target := [...]float32{userSide: attention(s.mentions), itemSide: quality(s.polarity)}[side]
		equations = append(equations, equation{m.aspect(s.aspect), float64(target)})
	}
	m.refine(side, p, own, equations)
}

func (m *efmModel) code(c *codec) {
	m.factored.code(c)
	c.require(len(m.meanUser) == len(m.meanItem) && len(m.meanAspect) <= len(m.meanUser))
}

// efmTraining starts EFM on d's ratings, attention and quality.
func efmTraining(d *dataset, seed uint64) training {
	data := efm.Data{Users: len(d.users), Items: len(d.items), Aspects: len(d.names)}
	for _, own := range d.byUser {
		for _, r := range own {
			if r.rating > 0 {
				data.Ratings.Add(r.item, float32(r.rating))
			}
		}
		for _, s := range sumStances(own) {
			data.Attention.Add(int32(s.aspect), attention(s.mentions))
		}
		data.Ratings.EndRow()
		data.Attention.EndRow()
	}
	for _, own := range d.byItem {
		for _, s := range sumStances(own) {
			data.Quality.Add(int32(s.aspect), quality(s.polarity))
		}
		data.Quality.EndRow()
	}
	t := efm.New(data, seed)
	return training{
		step: t.Step,
		factors: func() *factors {
			return &factors{users: rows(data.Users, t.User), items: rows(data.Items, t.Item), aspects: rows(data.Aspects, t.Aspect)}
		},
		firstCheck: 2, defaultSteps: 10, maxSteps: 1000,
		patience: 8, // it can rest on a plateau before its factors diverge from one another
	}
}
