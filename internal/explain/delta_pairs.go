package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/selection"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// A pair model's cost is quadratic in the sentences that it compares. So it compares at most
// maxLandmarks of a pool, and fewer where a request would otherwise need over maxRequestPairs.
const (
	maxLandmarks    = 64
	maxRequestPairs = 8192
)

// landmarksFor returns how many sentences a pair model may compare in each of a request's pools.
// It is a power of two, so that requests share cached tables.
func landmarksFor(pools int) int {
	n := maxLandmarks
	for pools*n*(n-1)/2 > maxRequestPairs {
		n /= 2
	}
	return n
}

// pairModel gives δ in both directions for pairs of indexes into texts.
type pairModel = func(texts []string, pairs [][2]int) ([][2]float64, error)

// pairModels holds those that a request has needed.
type pairModels struct {
	sync.Mutex
	open map[Delta]pairModel
}

func (e *Engine) pairModel(name Delta) (model pairModel, err error) {
	file := e.folder.PairModel(string(name))
	if file == nil { // the folder is not named, since a server's clients read this
		return nil, invalid(fmt.Errorf("delta %q needs a pair model, which this model lacks; `seer update --model DIR --delta %[1]s` adds it", name))
	}
	e.pairModels.Lock()
	defer e.pairModels.Unlock()
	if e.pairModels.open[name] == nil {
		e.pairModels.open[name], err = e.ranker.OpenPairs(file)
	}
	return e.pairModels.open[name], err
}

// pairDelta is δ by SSE or ESIM, which is not symmetric. It runs to its end whatever the
// deadline, so that the answer does not depend on the clock.
func (e *Engine) pairDelta(_ context.Context, key deltaKey, _ *item, sentences []*sentence) (*delta, error) {
	model, err := e.pairModel(key.name)
	if err != nil {
		return nil, err
	}
	return deltaByLandmarks(model, sentences, key.landmarks)
}

// deltaByLandmarks has a model compare up to n of the sentences, which stand in for the rest.
func deltaByLandmarks(model pairModel, sentences []*sentence, n int) (*delta, error) {
	texts, nearest := chooseLandmarks(sentences, n)
	var pairs, fromNew [][2]int
	matrix := make([][]float64, len(texts))
	for s := range texts {
		matrix[s], fromNew = make([]float64, len(texts)), append(fromNew, [2]int{len(texts), s})
		for t := range s {
			pairs = append(pairs, [2]int{s, t})
		}
	}
	deltas, err := model(texts, pairs)
	if err != nil {
		return nil, err
	}
	for k, p := range pairs {
		matrix[p[0]][p[1]], matrix[p[1]][p[0]] = deltas[k][0], deltas[k][1]
	}
	distances, err := selection.FromSubmatrix(matrix, nearest)
	return &delta{distances, func(_ context.Context, text string) ([]float64, error) {
		deltas, err := model(append(slices.Clip(texts), text), fromNew)
		if err != nil {
			return nil, err
		}
		row := make([]float64, len(nearest))
		for i, landmark := range nearest {
			row[i] = deltas[landmark][0]
		}
		return row, nil
	}}, err
}

// chooseLandmarks returns up to n of the sentences' distinct texts, the shortest first, and the index
// of the one that stands in for each sentence. That is its own text if that is among them, and
// otherwise the nearest by tf-idf, of its own polarity if any has that.
func chooseLandmarks(sentences []*sentence, n int) (texts []string, nearest []int) {
	distinct := slices.SortedStableFunc(slices.Values(sentences), func(a, b *sentence) int {
		return cmp.Or(len(a.text)-len(b.text), cmp.Compare(a.text, b.text))
	})
	landmarks := metrics.EvenlySpaced(slices.CompactFunc(distinct, func(a, b *sentence) bool { return a.text == b.text }), n)
	for _, l := range landmarks {
		texts = append(texts, l.text)
	}
	scores := make([]float64, len(landmarks))
	for _, s := range sentences {
		k := slices.Index(texts, s.text)
		if k < 0 {
			for i, l := range landmarks {
				scores[i] = tfidf.Cosine(s.vector, l.vector) + count(s.mentions[0].Polarity == l.mentions[0].Polarity)
			}
			k = floats.MaxIdx(scores)
		}
		nearest = append(nearest, k)
	}
	return texts, nearest
}
