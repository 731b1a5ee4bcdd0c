package baseline

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// Vectoriser weighs each of a text's metrics.Words by count × log((1 + N)/(1 + df)), over N
// train reviews. It shares nothing with the product's own, so tuning that cannot move a measure.
type Vectoriser struct {
	reviews     int
	frequencies map[int]int
}

// NewVectoriser counts the words of the train reviews. texts has one for each of c.Reviews.
func NewVectoriser(c *corpus.Corpus, texts []string) *Vectoriser {
	v := &Vectoriser{frequencies: map[int]int{}}
	for r, review := range c.Reviews {
		if review.Split == corpus.Train {
			v.reviews++
			for _, term := range slices.Compact(sortedTerms(texts[r])) {
				v.frequencies[term]++
			}
		}
	}
	return v
}

func sortedTerms(text string) []int {
	words := metrics.Words(text)
	terms := make([]int, len(words))
	for i, word := range words {
		terms[i] = int(xxhash.Sum64String(word))
	}
	slices.Sort(terms)
	return terms
}

// weights returns a text's vector before it is scaled, and its squared length.
func (v *Vectoriser) weights(text string) (vector tfidf.Vector, squares float64) {
	for i, term := range sortedTerms(text) {
		if i == 0 || term != vector[len(vector)-1].Term {
			vector = append(vector, tfidf.Entry{Term: term})
		}
		vector[len(vector)-1].Weight++
	}
	for i, e := range vector {
		vector[i].Weight *= math.Log(float64(1+v.reviews) / float64(1+v.frequencies[e.Term]))
		squares += vector[i].Weight * vector[i].Weight
	}
	return vector, squares
}

// Vector returns a text's unit vector, or nil if none of its words has any weight.
func (v *Vectoriser) Vector(text string) tfidf.Vector {
	vector, squares := v.weights(text)
	if squares == 0 {
		return nil
	}
	for i := range vector {
		vector[i].Weight /= math.Sqrt(squares)
	}
	return vector
}
