package implicit

import (
	"maps"
	"math"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

// Centroids is the method of Yu, Zha, Wang, Wang and Chua (2011). A mention is
// the vector of its opinion's words, an aspect is the mean of its mentions, and
// an opinion goes to the aspect with the greatest cosine.
type Centroids struct {
	aspects []string
	// byWord has each word's coordinate in each aspect's centroid, scaled to length 1.
	byWord map[string]map[int]float64
}

// FitCentroids averages the mentions of each aspect of train.
func FitCentroids(train *corpus.Corpus) *Centroids {
	counts := map[string]map[string]int{}
	for _, m := range train.Mentions {
		if counts[m.Aspect] == nil {
			counts[m.Aspect] = map[string]int{}
		}
		for _, word := range corpus.Tokens(corpus.Spoken(m.Opinion)) {
			counts[m.Aspect][word]++
		}
	}
	c := &Centroids{slices.Sorted(maps.Keys(counts)), map[string]map[int]float64{}}
	for i, aspect := range c.aspects {
		squares := 0
		for _, n := range counts[aspect] {
			squares += n * n
		}
		for word, n := range counts[aspect] {
			if c.byWord[word] == nil {
				c.byWord[word] = map[int]float64{}
			}
			c.byWord[word][i] = float64(n) / math.Sqrt(float64(squares))
		}
	}
	return c
}

// Assign returns the nearest aspect, if any has a word in common with the opinion.
func (c *Centroids) Assign(m corpus.Mention) (aspect string, ok bool) {
	cosines := make([]float64, len(c.aspects))
	for _, word := range corpus.Tokens(corpus.Spoken(m.Opinion)) {
		for i, value := range c.byWord[word] {
			cosines[i], ok = cosines[i]+value, true
		}
	}
	if !ok {
		return "", false
	}
	return c.aspects[slices.Index(cosines, slices.Max(cosines))], true
}
