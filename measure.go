package seer

import (
	"context"
	"math"

	"github.com/seer-toolkit/seer/selection"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// measure is δ between the candidates of a pool.
type measure struct {
	*selection.Distances
	// from returns δ from a new text to each candidate.
	from func(ctx context.Context, text string) ([]float64, error)
}

// measure returns δ of a pool, in the way that the request asks for.
func (p *plan) measure(ctx context.Context, pool *pool) (delta *measure, err error) {
	kept := &pool.byTFIDF
	if p.request.Delta == Network {
		kept = &pool.byNetwork
	}
	if delta = kept.Load(); delta != nil {
		return delta, nil
	}
	if p.request.Delta == Network {
		delta, err = p.model.measureByNetwork(ctx, pool.candidates)
	} else {
		delta = measureByTFIDF(ctx, p.item.idf, pool.candidates)
	}
	// One that was built in a hurry is slow to solve with.
	if err == nil && ctx.Err() == nil {
		kept.Store(delta)
	}
	return delta, err
}

func measureByTFIDF(ctx context.Context, idf *tfidf.Model, candidates []candidate) *measure {
	vectors := make([]tfidf.Vector, len(candidates))
	for i, c := range candidates {
		vectors[i] = c.sentence.vector
	}
	return &measure{selection.FromTFIDF(ctx, vectors), func(_ context.Context, text string) ([]float64, error) {
		return deltas(idf.VectorAsAdded(text), vectors, tfidf.Cosine), nil
	}}
}

func (m *Model) measureByNetwork(ctx context.Context, candidates []candidate) (*measure, error) {
	texts := make([]string, len(candidates))
	for i, c := range candidates {
		texts[i] = c.Text
	}
	vectors, err := m.ranker.Embed(context.WithoutCancel(ctx), texts)
	if err != nil {
		return nil, err
	}
	distances, err := selection.FromDense(ctx, vectors)
	return &measure{distances, func(ctx context.Context, text string) ([]float64, error) {
		vector, err := m.ranker.Embed(ctx, []string{text})
		if err != nil {
			return nil, err
		}
		return deltas(vector[0], vectors, denseCosine), nil
	}}, err
}

func deltas[V any](from V, to []V, cosine func(a, b V) float64) []float64 {
	row := make([]float64, len(to))
	for i := range to {
		row[i] = max(0, (1-cosine(from, to[i]))/2)
	}
	return row
}

func denseCosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	if aa == 0 || bb == 0 {
		return 0
	}
	return ab / math.Sqrt(aa*bb)
}
