package selection

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seer-toolkit/seer/selection/tfidf"
)

// FromTFIDF makes δ = (1 − cos)/2 of the tf-idf vectors of an aspect's sentences.
//
// It tabulates δ unless there are too many vectors or ctx ends first. The result
// is as valid then, but slower to solve with, since it computes rows on demand.
func FromTFIDF(ctx context.Context, sentences []tfidf.Vector) *Distances {
	const orthogonal = 0.5 // tf-idf has no negative weights
	return fromVectors(ctx, newSparse(sentences), len(sentences), orthogonal, computedRowWork)
}

// FromDense is [FromTFIDF] for dense vectors, such as a network's. They need not
// have unit length, and a zero vector has cosine 0.
func FromDense(ctx context.Context, sentences [][]float32) (*Distances, error) {
	units := make(dense, len(sentences))
	for s, vector := range sentences {
		if len(vector) != len(sentences[0]) {
			return nil, fmt.Errorf("vector %d has %d values, but vector 0 has %d", s, len(vector), len(sentences[0]))
		}
		units[s] = make([]float64, len(vector))
		for i, x := range vector {
			units[s][i] = float64(x)
		}
		length := math.Sqrt(floats.Dot(units[s], units[s]))
		if math.IsNaN(length) || math.IsInf(length, 0) {
			return nil, fmt.Errorf("vector %d has a value that is not a finite number", s)
		}
		if length > 0 {
			floats.Scale(1/length, units[s])
		}
	}
	const opposite = 1
	rowWork := computedRowWork
	if len(units) > 0 {
		rowWork += len(units[0]) / 2
	}
	return fromVectors(ctx, units, len(units), opposite, rowWork), nil
}

type dense [][]float64

func (v dense) cosines(s int, row []float64) {
	for t := range row {
		row[t] = floats.Dot(v[s], v[t])
	}
}

func (v dense) cosineSums() []float64 {
	total := make([]float64, len(v[0]))
	for _, vector := range v {
		floats.Add(total, vector)
	}
	sums := make([]float64, len(v))
	for s, vector := range v {
		sums[s] = floats.Dot(vector, total) - floats.Dot(vector, vector)
	}
	return sums
}

func (v dense) compare(s, t int) int {
	if order := slices.Compare(v[s], v[t]); order != 0 || floats.Dot(v[s], v[s]) > 0 {
		return order
	}
	return s - t
}

// sparse holds vectors twice: by sentence, and by term as an inverted index.
type sparse struct{ bySentence, byTerm [][]entry }

type entry struct {
	index  int
	weight float64
}

func newSparse(sentences []tfidf.Vector) sparse {
	size := 0
	for _, vector := range sentences {
		size += len(vector)
	}
	const usualTerms = 4096
	local := make(map[int]int, min(size/2, usualTerms))
	var frequencies []int
	entries := make([]entry, 2*size)
	v := sparse{bySentence: make([][]entry, len(sentences))}
	for s, vector := range sentences {
		v.bySentence[s], entries = entries[:len(vector)], entries[len(vector):]
		for i, e := range vector {
			term, known := local[e.Term]
			if !known {
				term = len(frequencies)
				local[e.Term] = term
				frequencies = append(frequencies, 0)
			}
			frequencies[term]++
			v.bySentence[s][i] = entry{term, e.Weight}
		}
	}
	v.byTerm = make([][]entry, len(frequencies))
	for term, frequency := range frequencies {
		v.byTerm[term], entries = entries[:0], entries[frequency:]
	}
	for s, vector := range v.bySentence {
		for _, e := range vector {
			v.byTerm[e.index] = append(v.byTerm[e.index], entry{s, e.weight})
		}
	}
	return v
}

func (v sparse) cosines(s int, row []float64) {
	clear(row)
	for _, term := range v.bySentence[s] {
		for _, other := range v.byTerm[term.index] {
			row[other.index] += term.weight * other.weight
		}
	}
}

func (v sparse) cosineSums() []float64 {
	sums := make([]float64, len(v.bySentence))
	for _, holders := range v.byTerm {
		var total float64
		for _, e := range holders {
			total += e.weight
		}
		for _, e := range holders {
			sums[e.index] += e.weight * (total - e.weight)
		}
	}
	return sums
}

func (v sparse) compare(s, t int) int {
	if len(v.bySentence[s])+len(v.bySentence[t]) == 0 {
		return s - t
	}
	return slices.CompareFunc(v.bySentence[s], v.bySentence[t], func(x, y entry) int {
		return cmp.Or(x.index-y.index, cmp.Compare(x.weight, y.weight))
	})
}
