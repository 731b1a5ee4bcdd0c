package explain

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/parallel"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

const (
	// The fit reads up to maxFitReviews validation reviews, and stops once their items have had maxFitSentences.
	maxFitReviews, maxFitSentences = 3000, 50_000
	// However large the items are, it reads this many.
	minFitItems   = 10
	fitCacheBytes = 16 << 20
	// ridge is added to the diagonal of the features' correlations.
	ridge = 0.05
	// defaultRequests is how many validation requests the default weights are worth.
	defaultRequests = 100
)

// FitRelevance fits the weights of relevance to a model's validation reviews, drawing on its
// train reviews alone. Under an automatic demand a sentence's target is its tf-idf cosine
// with the user's review. Under a stated one, read off that review, it is the F-measure
// of their words. It returns the weights as wording.Style stores them, and closes folder.
func FitRelevance(ctx context.Context, folder *bundle.Bundle, input []corpus.Review, runtime string) (_ map[string]map[string]float64, err error) {
	e, err := NewEngine(folder, OpenOptions{Runtime: runtime, View: bundle.TrainOnly})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	var reviews []*corpus.Review
	for i := range input {
		if r := &input[i]; r.Split == corpus.Validation && r.User != "" {
			reviews = append(reviews, r)
		}
	}
	reviews = metrics.EvenlySpaced(reviews, maxFitReviews)
	// By a hash of the item, so that those read before the limit are a random choice.
	slices.SortStableFunc(reviews, func(a, b *corpus.Review) int {
		return cmp.Compare(xxhash.Sum64String(a.Item), xxhash.Sum64String(b.Item))
	})

	// The reviews are taken an item at a time, so few need to be kept.
	e.items, e.users = newCache(fitCacheBytes, e.readItem), newCache(fitCacheBytes, e.readUser)
	var automatic, stated regression
	read, lastItem, enough := 0, "", errors.New("enough has been read")
	err = parallel.Ordered(ctx, slices.Values(reviews), e.fitCases, func(c *reviewCases) error {
		automatic.merge(&c.automatic)
		stated.merge(&c.stated)
		if c.item != lastItem {
			read, lastItem = read+min(c.itemSentences, maxFitSentences/minFitItems), c.item
		}
		if read += c.userReviews; read > maxFitSentences {
			return enough
		}
		return nil
	})
	if err != nil && !errors.Is(err, enough) {
		return nil, err
	}
	return map[string]map[string]float64{
		"automatic": automatic.fit(defaultWeights.automatic).encode(), "stated": stated.fit(defaultWeights.stated).encode(),
	}, nil
}

// reviewCases is what one validation review adds to the fit, and how much was read for it.
type reviewCases struct {
	automatic, stated          regression
	item                       string
	itemSentences, userReviews int
}

func (e *Engine) fitCases(review *corpus.Review) (*reviewCases, error) {
	q, err := e.newQuery(&Request{User: review.User, Item: review.Item}, e.userOf)
	if err != nil {
		return nil, err
	}
	all := e.folder.Store(bundle.All)
	own, err := all.Record(bundle.Users, review.User)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(own.Reviews, func(r corpus.Review) bool { return r.Item == review.Item })
	text, err := reviewText(all, own, at)
	if err != nil {
		return nil, err
	}
	c := &reviewCases{item: review.Item, itemSentences: len(q.item.sentences), userReviews: len(own.Reviews)}
	e.addAutomaticCases(&c.automatic, q, text)
	e.addStatedCases(&c.stated, q, own, at)
	return c, nil
}

func (e *Engine) addAutomaticCases(r *regression, q *query, review string) {
	written, _ := e.vectoriser.Vector(reviewWords(review))
	var cases []fitCase
	for _, mentions := range q.item.shortlist {
		for _, m := range mentions {
			if m.sentence.flaws == 0 {
				cases = append(cases, fitCase{q.features(m, &m.options[0], wording.Overlap{}), tfidf.Cosine(m.sentence.similarity.vector, written)})
			}
		}
	}
	r.add(cases)
}

func (e *Engine) addStatedCases(r *regression, q *query, own *bundle.Record, review int) {
	var demand []aspectDemand
	for _, m := range own.Mentions {
		if m.Review == review {
			demand = append(demand, aspectDemand{name: m.Aspect, sentences: 1})
		}
	}
	written, reader := reviewWords(strings.Join(sentencesOf(own, review), " ")), newReader(q, demand)
	for _, d := range demand {
		var cases []fitCase
		if at := slices.Index(q.item.aspects, d.name); at >= 0 {
			for _, m := range q.item.shortlist[at] {
				words := m.sentence.words
				overlap := e.style.Overlap(words, e.style.BaseOverlap(words, d.name), reader)
				cases = append(cases, fitCase{q.features(m, &m.options[0], overlap), wordsInCommon(words, written)})
			}
		}
		r.add(cases)
	}
}

// wordsInCommon is the F-measure of two bags of words.
func wordsInCommon(a, b []string) float64 {
	unmatched, shared := map[string]int{}, 0
	for _, word := range b {
		unmatched[word]++
	}
	for _, word := range a {
		if unmatched[word]--; unmatched[word] >= 0 {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}

type fitCase struct {
	x      features
	target float64
}

// regression sums the normal equations of a least-squares fit. Only the order of one
// request's sentences matters, so each request's features are centred on their own mean.
type regression struct {
	xx       [featureCount * featureCount]float64
	xy, mean features
	requests float64
}

// add takes the sentences of one request, which together have a weight of 1.
func (r *regression) add(cases []fitCase) {
	if len(cases) < 2 {
		return
	}
	var mean features
	weight := 1 / float64(len(cases))
	for _, c := range cases {
		floats.AddScaled(mean[:], weight, c.x[:])
	}
	for _, c := range cases {
		floats.Sub(c.x[:], mean[:])
		floats.AddScaled(r.xy[:], weight*c.target, c.x[:])
		for i, x := range c.x {
			floats.AddScaled(r.xx[i*featureCount:][:featureCount], weight*x, c.x[:])
		}
	}
	floats.Add(r.mean[:], mean[:])
	r.requests++
}

func (r *regression) merge(other *regression) {
	floats.Add(r.xx[:], other.xx[:])
	floats.Add(r.xy[:], other.xy[:])
	floats.Add(r.mean[:], other.mean[:])
	r.requests += other.requests
}

// fit returns the ridge solution, scaled to a standard deviation of 1, and blended with a default.
func (r *regression) fit(prior weights) *weights {
	xx := mat.NewSymDense(featureCount, r.xx[:])
	penalised := mat.NewSymDense(featureCount, slices.Clone(r.xx[:]))
	for i := range featureCount {
		penalised.SetSym(i, i, (1+ridge)*xx.At(i, i)+1e-9) // the last term is for a feature that never varies
	}
	var w mat.VecDense
	if err := w.SolveVec(penalised, mat.NewVecDense(featureCount, r.xy[:])); err != nil && !errors.As(err, new(mat.Condition)) {
		return &prior
	}
	deviation := math.Sqrt(mat.Inner(&w, xx, &w) / r.requests)
	if !(deviation > 0) {
		return &prior
	}
	fitted, share := new(weights), r.requests/(r.requests+defaultRequests)
	for i := range featureCount {
		fitted.features[i] = share*w.AtVec(i)/deviation + (1-share)*prior.features[i]
	}
	fitted.bias = -fitted.apply(&r.mean) / r.requests
	return fitted
}
