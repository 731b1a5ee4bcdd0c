package models

import "slices"

// Params is all that is known of one user or one item. A nil *Params is an
// unknown one. It means something only to the Model that it was fitted with.
type Params struct {
	// index numbers an item from 1, and baseScore is its ranking score for an unknown user.
	index     int32
	baseScore float32
	// factors is the dense part, whose meaning depends on the kind of model.
	factors []float32
	// reviews counts the reviews, and mentions sums their numbers of distinct aspects.
	reviews, mentions int32
	tallies           []tally // sorted by aspect
	// links leads to an item's neighbours, or to the items that suit a user.
	links []link // sorted by item
	// cells has the z that a Table gives a user, or their means for an item.
	cells []cell // sorted by item and aspect
}

// merge sorts xs by key, and sums those with one key in the order that they had.
func merge[T any](xs []T, key func(T) int32, sum func(T, T) T) []T {
	order := make([]int64, len(xs)) // sorting plain numbers is several times faster
	for i, x := range xs {
		order[i] = int64(key(x))<<32 | int64(i)
	}
	slices.Sort(order)
	keys := 0
	for i, o := range order {
		if i == 0 || o>>32 != order[i-1]>>32 {
			keys++
		}
	}
	merged := slices.Grow([]T(nil), keys) // with no spare room, since a large corpus keeps millions
	for i, o := range order {
		if x := xs[uint32(o)]; i > 0 && o>>32 == order[i-1]>>32 {
			merged[len(merged)-1] = sum(merged[len(merged)-1], x)
		} else {
			merged = append(merged, x)
		}
	}
	return merged
}

// row returns p's factors, or fallback if p has none of that length.
func (p *Params) row(fallback []float32) []float32 {
	if p == nil || len(p.factors) != len(fallback) {
		return fallback
	}
	return p.factors
}

// tally counts the reviews that mention one aspect, and those among them that
// on balance praise it or complain of it. The rest only describe it.
type tally struct {
	aspect                        Aspect
	mentioned, positive, negative int32
}

func (t *tally) code(c *codec) {
	count(c, &t.aspect)
	count(c, &t.mentioned)
	count(c, &t.positive)
	count(c, &t.negative)
}

func (t tally) plus(o tally) tally {
	return tally{t.aspect, t.mentioned + o.mentioned, t.positive + o.positive, t.negative + o.negative}
}

func (t tally) minus(o tally) tally {
	return tally{t.aspect, t.mentioned - o.mentioned, t.positive - o.positive, t.negative - o.negative}
}

// praise returns the share of positive verdicts, with weight more verdicts at the prior share.
func (t tally) praise(prior, weight float64) float64 {
	return (float64(t.positive) + weight*prior) / (float64(t.positive) + float64(t.negative) + weight)
}

// tally returns the counts of one aspect, which are zero if p is nil.
func (p *Params) tally(a Aspect) tally {
	if p == nil {
		return tally{}
	}
	rest := p.tallies
	for len(rest) > 1 {
		half := len(rest) / 2
		if rest[half].aspect <= a {
			rest = rest[half:]
		} else {
			rest = rest[:half]
		}
	}
	if len(rest) == 1 && rest[0].aspect == a {
		return rest[0]
	}
	return tally{}
}

// volume is how much a user wrote, or was written of an item.
type volume struct{ reviews, mentions float64 }

// volume is zero if p is nil.
func (p *Params) volume() volume {
	if p == nil {
		return volume{}
	}
	return volume{float64(p.reviews), float64(p.mentions)}
}

func (v volume) without(r *review) volume {
	return volume{v.reviews - 1, v.mentions - float64(len(r.stances))}
}

func (p *Params) code(c *codec) {
	count(c, &p.index)
	c.float(&p.baseScore)
	c.floats(&p.factors)
	count(c, &p.reviews)
	count(c, &p.mentions)
	list(c, &p.tallies, func(t *tally) { t.code(c) })
	list(c, &p.links, func(l *link) { l.code(c) })
	list(c, &p.cells, func(z *cell) { z.code(c) })
}

// MarshalBinary implements encoding.BinaryMarshaler. A nil p gives an empty record.
func (p *Params) MarshalBinary() ([]byte, error) {
	if p == nil {
		p = new(Params)
	}
	var c codec
	p.code(&c)
	return c.data, nil
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler. It keeps no part of data.
func (p *Params) UnmarshalBinary(data []byte) error {
	c := codec{data: data, reading: true}
	var read Params
	read.code(&c)
	if err := c.end(); err != nil {
		return err
	}
	*p = read
	return nil
}
