package mter

import "slices"

// Praise is the part of a model that words its explanations: O, G₂ and G₃.
type Praise struct {
	opinions       [][OpinionRank]float32
	byUser, byItem []float32
}

// Praise returns a copy of the current factors, or nil if the data has no praise.
func (t *Trainer) Praise() *Praise {
	if len(t.tensors) < 3 {
		return nil
	}
	p := &Praise{byUser: slices.Clone(t.tensors[1].core[:]), byItem: slices.Clone(t.tensors[2].core[:])}
	for i := range t.opinions.rows {
		p.opinions = append(p.opinions, [OpinionRank]float32(t.opinions.rows[i].value[:]))
	}
	return p
}

// Scorer takes rows of U, I and A, and returns what gives an opinion its score
// userPraise[u, a, o] · itemPraise[i, a, o].
func (p *Praise) Scorer(user, item, aspect []float32) func(opinion int32) float64 {
	contract := func(core, owner []float32) (sums [OpinionRank]float32) {
		for r := range sums {
			for q, a := range aspect {
				for l, x := range owner {
					sums[r] += core[r*slab+q*width+l] * a * x
				}
			}
		}
		return sums
	}
	ofUser, ofItem := contract(p.byUser, user), contract(p.byItem, item)
	return func(opinion int32) float64 {
		var x, y float32
		for r, o := range p.opinions[opinion] {
			x, y = x+o*ofUser[r], y+o*ofItem[r]
		}
		return float64(x) * float64(y)
	}
}
