package treebuild

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// entry is one coordinate of a sparse vector.
type entry struct {
	at    int32
	value float32
}

// dotProducts gives the dot products of one concept's sparse vector with those of all
// concepts, through an inverted index.
type dotProducts struct {
	// rows has each concept's vector as the left factor. columns has, for each
	// coordinate, the concepts' values as right factors, in order of concept.
	rows, columns [][]entry
}

func newDotProducts(left, right [][]entry, dimensions int) dotProducts {
	p := dotProducts{left, make([][]entry, dimensions)}
	for concept, vector := range right {
		for _, e := range vector {
			p.columns[e.at] = append(p.columns[e.at], entry{int32(concept), e.value})
		}
	}
	return p
}

// add adds left[a]·right[b] to out[b] for every b.
func (p dotProducts) add(out []float32, a int) {
	for _, e := range p.rows[a] {
		for _, other := range p.columns[e.at] {
			out[other.at] += e.value * other.value
		}
	}
}

// maxContextWords is how many words of a concept's contexts are kept.
const maxContextWords = 200

// contexts is the words seen around each concept.
type contexts struct {
	// each calls yield with every word around a concept, as often as it is there.
	each     func(concept int, yield func(word int32))
	concepts int
	// background is each word's share of all contexts.
	background []float64
}

func newContexts(concepts, dimensions int, each func(concept int, yield func(word int32))) *contexts {
	c, sum := &contexts{each, concepts, make([]float64, dimensions)}, 0.0
	for concept := range concepts {
		each(concept, func(word int32) { c.background[word]++; sum++ })
	}
	floats.Scale(1/max(sum, 1), c.background)
	return c
}

// vectors returns, for each concept, the n words of its contexts with the highest weights.
// weigh gets a word's probability p in the concept's contexts, and q in all contexts.
func (c *contexts) vectors(n int, weigh func(p, q float64) float64) [][]entry {
	all, counts := make([][]entry, c.concepts), make([]float64, len(c.background))
	var vector []entry
	for concept := range all {
		vector = vector[:0]
		total := 0.0
		c.each(concept, func(word int32) {
			if counts[word] == 0 {
				vector = append(vector, entry{at: word})
			}
			counts[word]++
			total++
		})
		for i, e := range vector {
			vector[i].value = float32(weigh(counts[e.at]/total, c.background[e.at]))
			counts[e.at] = 0
		}
		vector = slices.DeleteFunc(vector, func(e entry) bool { return e.value <= 0 })
		if len(vector) > n {
			slices.SortFunc(vector, func(a, b entry) int {
				if a.value != b.value {
					return cmp.Compare(b.value, a.value)
				}
				return int(a.at - b.at)
			})
		}
		all[concept] = slices.Clone(vector[:min(n, len(vector))])
	}
	return all
}

// divergences prepares the contextual feature. Let Pₐ be the unigram model of
// a's contexts, Q that of all contexts, and P̃ᵦ = (Pᵦ + Q)/2 the smoothed model of b's. Then
//
//	KL(Pₐ‖Q) − KL(Pₐ‖P̃ᵦ) + log 2 = Σ Pₐ(w) log(1 + Pᵦ(w)/Q(w))
//
// which is a sparse dot product. Taking off KL(Pₐ‖Q) leaves the order of a's
// neighbours alone, and keeps a rare a from being far from everything.
func (c *contexts) divergences() dotProducts {
	left := c.vectors(maxContextWords, func(p, _ float64) float64 { return p })
	right := make([][]entry, len(left))
	for concept, vector := range left {
		for _, e := range vector {
			right[concept] = append(right[concept], entry{e.at, float32(math.Log1p(float64(e.value) / c.background[e.at]))})
		}
	}
	return newDotProducts(left, right, len(c.background))
}

// definitionWords is the length of the definition that stands in for a dictionary's.
const definitionWords = 50

// definitions prepares the cosine of two concepts' definitions: the words that
// add most to KL(Pₐ‖Q), each weighted by the root of what it adds.
func (c *contexts) definitions() dotProducts {
	vectors := c.vectors(definitionWords, func(p, q float64) float64 { return math.Sqrt(max(0, p*math.Log(p/q))) })
	for _, vector := range vectors {
		var squares float64
		for _, e := range vector {
			squares += float64(e.value * e.value)
		}
		for i := range vector {
			vector[i].value /= float32(math.Sqrt(squares))
		}
	}
	return newDotProducts(vectors, vectors, len(c.background))
}
