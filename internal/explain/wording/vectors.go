package wording

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/seer-toolkit/seer/selection/tfidf"
)

const (
	// maxReviewWords is how many words' document frequencies a Style keeps.
	maxReviewWords = 5000
	// minReviews is how many reviews must have a word for it to be kept, so that none singles out an author.
	minReviews = 3
)

// LearnReviews counts in how many reviews each word stands, for Vector.
func (s *Style) LearnReviews(reviews map[int][]string) {
	s.Reviews = UnigramProfile{Sentences: len(reviews), Frequency: map[string]int{}}
	for _, words := range reviews {
		s.Reviews.Length += len(words)
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
			s.Reviews.Frequency[word]++
		}
	}
	for word, n := range s.Reviews.Frequency {
		if n < minReviews {
			delete(s.Reviews.Frequency, word)
		}
	}
	s.Reviews.keep(maxReviewWords)
}

// Vectoriser makes tf-idf vectors that compare across a category's items and users.
type Vectoriser struct {
	known map[string]wordStats
	rare  wordStats
}

type wordStats struct {
	idf float64
	// typical is about what the word weighs in an average review's unit vector.
	typical float64
}

// Vectoriser weighs a word by log((1 + N)/(1 + df)) over the category's N reviews. A
// model of format 1 did not count those, and has its sentences' commonest words instead.
func (s *Style) Vectoriser() *Vectoriser {
	counts := s.Reviews
	if counts.Sentences == 0 {
		counts = s.Category
	}
	n, least := float64(1+counts.Sentences), counts.Sentences
	v := &Vectoriser{known: make(map[string]wordStats, len(counts.Frequency))}
	norm := typicalIDF * math.Sqrt(float64(1+counts.Length)/n)
	for word, df := range counts.Frequency {
		idf := math.Log(n / float64(1+df))
		v.known[word], least = wordStats{idf, idf * float64(df) / n / norm}, min(least, df)
	}
	v.rare.idf = math.Log(n / (1 + float64(least)/2))
	return v
}

// typicalIDF is about the root mean square of the idf of the words in running text.
const typicalIDF = 3

// Vector returns the unit vector of some Words, and its expected cosine with a review of the category.
func (v *Vectoriser) Vector(words []string) (vector tfidf.Vector, typical float64) {
	vector = make(tfidf.Vector, len(words))
	for i, word := range words {
		stats, ok := v.known[word]
		if !ok {
			stats = v.rare
		}
		vector[i], typical = tfidf.Entry{Term: int(xxhash.Sum64String(word) >> 2), Weight: stats.idf}, typical+stats.idf*stats.typical
	}
	slices.SortFunc(vector, func(a, b tfidf.Entry) int { return a.Term - b.Term })
	merged, squares := vector[:0], 0.0
	for _, e := range vector {
		if last := len(merged) - 1; last >= 0 && merged[last].Term == e.Term {
			merged[last].Weight += e.Weight
		} else {
			merged = append(merged, e)
		}
	}
	for _, e := range merged {
		squares += e.Weight * e.Weight
	}
	if squares == 0 {
		return nil, 0
	}
	length := math.Sqrt(squares)
	for i := range merged {
		merged[i].Weight /= length
	}
	return merged, typical / length
}

// Centroid sums the vectors of one user's or one item's reviews. The zero Centroid is empty.
type Centroid struct {
	// Reviews is how many were added.
	Reviews int
	sum     map[int]float32
}

// Add adds one review's vector.
func (c *Centroid) Add(vector tfidf.Vector) {
	if c.Reviews++; c.sum == nil {
		c.sum = make(map[int]float32, 4*len(vector))
	}
	for _, e := range vector {
		c.sum[e.Term] += float32(e.Weight)
	}
}

// Dot returns the sum of a vector's cosines with the reviews.
func (c *Centroid) Dot(vector tfidf.Vector) (sum float64) {
	for _, e := range vector {
		sum += e.Weight * float64(c.sum[e.Term])
	}
	return sum
}

// Bytes estimates the memory that c holds.
func (c *Centroid) Bytes() int { return 32 * len(c.sum) }
