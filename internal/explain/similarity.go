package explain

import (
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

const (
	// maxCentroidReviews is how many of a user's or an item's reviews, evenly spaced, stand for all.
	maxCentroidReviews = 64
	// maxCentroidBytes is how much of one review is read for that.
	maxCentroidBytes = 8 << 10
)

// similarity says how much a sentence has in common with whole reviews, by tf-idf cosine.
type similarity struct {
	vector tfidf.Vector
	// toItem is its mean with the item's other reviews, and toCategory that expected with any review.
	toItem, toCategory float64
}

// reviewVectors holds the tf-idf vectors of one user's or one item's reviews.
type reviewVectors struct {
	vectoriser *wording.Vectoriser
	byReview   map[int]tfidf.Vector
	centroid   wording.Centroid
}

func (e *Engine) readReviewVectors(record *bundle.Record) (*reviewVectors, error) {
	v, reviews := &reviewVectors{vectoriser: e.vectoriser, byReview: map[int]tfidf.Vector{}}, make([]int, len(record.Reviews))
	for i := range reviews {
		reviews[i] = i
	}
	for _, review := range metrics.EvenlySpaced(reviews, maxCentroidReviews) {
		text, err := reviewText(e.store, record, review)
		if err != nil {
			return nil, err
		}
		v.byReview[review], _ = e.vectoriser.Vector(reviewWords(text))
		v.centroid.Add(v.byReview[review])
	}
	return v, nil
}

// reviewText returns the text of one of a record's reviews. A profile has only the sentences with a mention.
func reviewText(store bundle.Store, record *bundle.Record, review int) (string, error) {
	if text, err := store.Text(record.ReviewIDs[review]); text != "" || err != nil {
		return text, err
	}
	return strings.Join(sentencesOf(record, review), " "), nil
}

// sentencesOf returns the sentences of a review that have a stated mention.
func sentencesOf(record *bundle.Record, review int) (sentences []string) {
	for _, m := range record.Mentions {
		if m.Review == review && (len(sentences) == 0 || sentences[len(sentences)-1] != m.Text) {
			sentences = append(sentences, m.Text)
		}
	}
	return sentences
}

func reviewWords(text string) []string {
	return wording.Words(corpus.Tokens(firstBytes(text, maxCentroidBytes)))
}

// similarity compares the words of a sentence with the reviews, leaving out its own.
func (v *reviewVectors) similarity(words []string, ownReview int) (s similarity) {
	s.vector, s.toCategory = v.vectoriser.Vector(words)
	sum, n := v.centroid.Dot(s.vector), v.centroid.Reviews
	if own, ok := v.byReview[ownReview]; ok {
		sum, n = sum-tfidf.Cosine(s.vector, own), n-1
	}
	s.toItem = smoothedMean(sum, n, s.toCategory)
	return s
}

// smoothedMean is the mean of n cosines that add up to sum, and of two more at the prior.
func smoothedMean(sum float64, n int, prior float64) float64 { return (sum + 2*prior) / float64(n+2) }
