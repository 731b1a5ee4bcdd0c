package baseline

import (
	"math"
	"sync"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

const (
	// userWeight is λ, the weight of the user's reviews beside the item's.
	userWeight = 0.5
	// Profile takes sentences of this many words.
	minProfileWords, maxProfileWords = 4, 18
)

// Profile adds sentences one at a time, each the one that gives the whole the highest cosine
// with the mean of the item's train reviews plus λ times the mean of the user's. It does
// not know the demand. texts has one for each of c.Reviews.
func (l *Library) Profile(c *corpus.Corpus, texts []string, v *Vectoriser) Method {
	itemMeans := v.means(c, texts, func(r corpus.Review) string { return r.Item })
	userMeans := v.means(c, texts, func(r corpus.Review) string { return r.User })
	candidates := map[*item]func() []profileCandidate{}
	for _, it := range l.items {
		candidates[it] = sync.OnceValue(func() []profileCandidate { return it.profileCandidates(v) })
	}
	return l.selecting(func(it *item, r Request) []int {
		free, itemMean, userMean := candidates[it](), itemMeans(r.Item), userMeans(r.User)
		toTarget := make([]float64, len(free))
		for i, c := range free {
			toTarget[i] = itemMean.dot(c.weights) + userWeight*userMean.dot(c.weights)
		}
		return nearestSum(free, toTarget, r.Length)
	})
}

type profileCandidate struct {
	sentence int
	weights  tfidf.Vector
	squares  float64
}

// profileCandidates has each text of a fitting length once.
func (it *item) profileCandidates(v *Vectoriser) (candidates []profileCandidate) {
	seen := map[string]bool{}
	for i, s := range it.sentences {
		if words := len(metrics.Words(s.Text)); words >= minProfileWords && words <= maxProfileWords && !seen[s.Text] {
			weights, squares := v.weights(s.Text)
			seen[s.Text], candidates = true, append(candidates, profileCandidate{i, weights, squares})
		}
	}
	return candidates
}

// nearestSum greedily picks up to n sentences whose summed vector has the highest cosine
// with a target. toTarget has each candidate's dot product with that.
func nearestSum(candidates []profileCandidate, toTarget []float64, n int) (chosen []int) {
	sum, taken := vectorSum{}, make([]bool, len(candidates))
	var product, squares float64 // of sum with the target, and with itself
	for range min(n, len(candidates)) {
		best, highest, bestSquares := 0, math.Inf(-1), 0.0
		for i, c := range candidates {
			if taken[i] {
				continue
			}
			with := squares + 2*sum.dot(c.weights) + c.squares
			if cosine := (product + toTarget[i]) / math.Sqrt(max(with, math.SmallestNonzeroFloat64)); cosine > highest {
				best, highest, bestSquares = i, cosine, with
			}
		}
		sum.add(1, candidates[best].weights)
		product, squares = product+toTarget[best], bestSquares
		taken[best], chosen = true, append(chosen, candidates[best].sentence)
	}
	return chosen
}

// vectorSum holds weights by term.
type vectorSum map[int]float64

func (s vectorSum) add(scale float64, v tfidf.Vector) {
	for _, e := range v {
		s[e.Term] += scale * e.Weight
	}
}

func (s vectorSum) dot(v tfidf.Vector) (product float64) {
	for _, e := range v {
		product += s[e.Term] * e.Weight
	}
	return product
}

// means gives the mean unit vector of the train reviews with some id, and computes each once.
func (v *Vectoriser) means(c *corpus.Corpus, texts []string, idOf func(corpus.Review) string) func(id string) vectorSum {
	grouped, means := map[string][]string{}, map[string]func() vectorSum{}
	for r, review := range c.Reviews {
		if id := idOf(review); id != "" && review.Split == corpus.Train {
			grouped[id] = append(grouped[id], texts[r])
		}
	}
	for id, own := range grouped {
		means[id] = sync.OnceValue(func() vectorSum {
			mean := vectorSum{}
			for _, text := range own {
				mean.add(1/float64(len(own)), v.Vector(text))
			}
			return mean
		})
	}
	return func(id string) vectorSum {
		if mean := means[id]; mean != nil {
			return mean()
		}
		return nil
	}
}
