package explain

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/seer-toolkit/seer/selection"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// delta is δ between some sentences: the cost of having one represent another.
type delta struct {
	*selection.Distances
	// from returns δ from a new text, such as an edited sentence, to each of them.
	from func(ctx context.Context, text string) ([]float64, error)
}

// A metric measures δ between some of an item's sentences. A new Delta needs only one of these.
type metric func(e *Engine, ctx context.Context, key deltaKey, it *item, sentences []*sentence) (*delta, error)

var metricOf = map[Delta]metric{
	TFIDF: (*Engine).tfidfDelta, Network: (*Engine).networkDelta, Encoder: (*Engine).encoderDelta, SSE: (*Engine).pairDelta, ESIM: (*Engine).pairDelta,
}

// deltaKey is all that a pool's δ depends on.
type deltaKey struct {
	name Delta
	// landmarks is the most sentences that a pair model compares, and 0 for another metric.
	landmarks int
}

// delta returns δ between a pool's candidates, by the metric that the request names.
// The request needs δ of so many pools in all.
func (e *Engine) delta(ctx context.Context, q *query, p *pool, pools int) (*delta, error) {
	key := deltaKey{name: cmp.Or(q.Delta, TFIDF)}
	if key.name.byPairModel() {
		key.landmarks = min(landmarksFor(pools), len(p.candidates))
	}
	if cached, ok := p.deltas.Load(key); ok {
		return cached.(*delta), nil
	}
	sentences := make([]*sentence, len(p.candidates))
	for i, c := range p.candidates {
		sentences[i] = c.sentence
	}
	d, err := metricOf[key.name](e, ctx, key, q.item, sentences)
	// Past the deadline its table is left unbuilt, which would slow every later request.
	if err == nil && ctx.Err() == nil {
		p.deltas.Store(key, d)
	}
	return d, err
}

func (e *Engine) tfidfDelta(ctx context.Context, _ deltaKey, it *item, sentences []*sentence) (*delta, error) {
	vectors := make([]tfidf.Vector, len(sentences))
	for i, s := range sentences {
		vectors[i] = s.vector
	}
	return &delta{selection.FromTFIDF(ctx, vectors), func(_ context.Context, text string) ([]float64, error) {
		return cosineDeltas(it.idf.VectorAsAdded(text), vectors, tfidf.Cosine), nil
	}}, nil
}

func (e *Engine) networkDelta(ctx context.Context, _ deltaKey, _ *item, sentences []*sentence) (*delta, error) {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.text
	}
	vectors, err := e.ranker.Embed(context.WithoutCancel(ctx), texts)
	if err != nil {
		return nil, err
	}
	return denseDelta(ctx, vectors, e.ranker.Embed)
}

// encoderDelta uses the vectors that were stored in training. Only an edit of the paper's
// substitution is a new text, for which the encoder must be loaded.
func (e *Engine) encoderDelta(ctx context.Context, _ deltaKey, _ *item, sentences []*sentence) (*delta, error) {
	vectors := make([][]float32, len(sentences))
	for i, s := range sentences {
		if vectors[i] = decodeVector(s.mentions[0].Vector); len(vectors[i]) == 0 {
			return nil, invalid(errors.New("delta \"encoder\" needs a model that was trained on raw reviews with an encoder; `seer setup` installs one"))
		}
	}
	return denseDelta(ctx, vectors, func(ctx context.Context, texts []string) ([][]float32, error) {
		judge, err := e.judge()
		if err != nil {
			return nil, err
		}
		vector, err := judge.Vector(ctx, texts[0])
		return [][]float32{decodeVector(vector)}, err
	})
}

// decodeVector reads a corpus.Mention.Vector.
func decodeVector(stored string) []float32 {
	vector := make([]float32, len(stored))
	for i := range vector {
		vector[i] = float32(int8(stored[i]))
	}
	return vector
}

// denseDelta makes δ of dense vectors. New texts get theirs from embed.
func denseDelta(ctx context.Context, vectors [][]float32, embed func(context.Context, []string) ([][]float32, error)) (*delta, error) {
	distances, err := selection.FromDense(ctx, vectors)
	return &delta{distances, func(ctx context.Context, text string) ([]float64, error) {
		vector, err := embed(ctx, []string{text})
		if err != nil {
			return nil, err
		}
		return cosineDeltas(vector[0], vectors, denseCosine), nil
	}}, err
}

// cosineDeltas returns (1 − cos)/2 from one vector to each of the others.
func cosineDeltas[V any](from V, to []V, cosine func(a, b V) float64) []float64 {
	row := make([]float64, len(to))
	for i := range to {
		row[i] = max(0, (1-cosine(from, to[i]))/2)
	}
	return row
}

func denseCosine(a, b []float32) float64 {
	x, y := blas32.Vector{N: len(a), Inc: 1, Data: a}, blas32.Vector{N: len(b), Inc: 1, Data: b}
	if squares := blas32.DDot(x, x) * blas32.DDot(y, y); squares > 0 {
		return blas32.DDot(x, y) / math.Sqrt(squares)
	}
	return 0
}
