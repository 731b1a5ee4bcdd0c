package explain

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// Relevance estimates how close a sentence comes to what the user will write of the
// item. It is a weighted sum of these features.
const (
	itemFeature         = iota // its tf-idf cosine with the item's other reviews
	userFeature                // that with the user's reviews, above what anyone's would give
	categoryFeature            // that with any review
	careFeature                // the chance that the user mentions its aspect
	personalCareFeature        // the log of that over an unknown user's
	supportFeature             // the log of how many reviews give its verdict
	networkFeature             // the log of how much likelier the network finds its opinion, here and for this user, than anywhere
	habitFeature               // the log of 1 + how often the user has given that opinion
	// The rest are those of a wording.Overlap, and are 0 under an automatic demand.
	usualWordsFeature
	ownWordsFeature
	namedAspectsFeature
	brevityFeature
	featureCount
)

// featureNames are the keys under which a model stores its weights.
var featureNames = [featureCount]string{"item", "user", "category", "care", "personal_care", "support", "network", "habit", "usual_words", "own_words", "named_aspects", "brevity"}

// maxNetworkScore bounds networkFeature on both sides, since a rare word's share is noisy.
const maxNetworkScore = 3

type features [featureCount]float64

func (q *query) features(m *mention, o *option, overlap wording.Overlap) features {
	s, user := o.similarity, &q.user.centroid
	x := features{
		itemFeature:     s.toItem,
		userFeature:     smoothedMean(user.Dot(s.vector), user.Reviews, s.toCategory) - s.toCategory,
		categoryFeature: s.toCategory,
		supportFeature:  math.Log(float64(q.support(m))),
		habitFeature:    math.Log1p(float64(q.user.opinions[o.opinion])),

		usualWordsFeature: overlap.Usual, ownWordsFeature: overlap.Own, namedAspectsFeature: overlap.Named, brevityFeature: overlap.Brevity,
	}
	if m.aspectIndex >= 0 {
		x[careFeature], x[personalCareFeature] = q.care[m.aspectIndex], math.Log(q.care[m.aspectIndex]/q.item.generalCare[m.aspectIndex])
	}
	if share := o.likelihood[0].Share; share > 0 {
		x[networkFeature] = within(math.Log(q.probability(m, o)/float64(share)), maxNetworkScore)
	}
	return x
}

// weights turn features into relevance, of mean about 0 and standard deviation about 1.
type weights struct {
	features
	bias float64
}

func (w *weights) apply(x *features) float64 { return w.bias + floats.Dot(w.features[:], x[:]) }

// relevanceWeights has one set for each kind of demand.
type relevanceWeights struct{ automatic, stated weights }

// defaultWeights are round guesses, for a model of format 1 or with few validation reviews.
var defaultWeights = relevanceWeights{
	automatic: weights{features{itemFeature: 25, userFeature: 25, careFeature: 2, habitFeature: 0.1}, -1.5},
	stated:    weights{features{itemFeature: 5, userFeature: 5, usualWordsFeature: 15, ownWordsFeature: 20, namedAspectsFeature: 20, brevityFeature: 30}, -3},
}

// decode takes the weights that a model has stored, if any.
func (w *weights) decode(stored map[string]float64) {
	if stored != nil {
		for i, name := range featureNames {
			w.features[i] = stored[name]
		}
		w.bias = stored["bias"]
	}
}

func (w *weights) encode() map[string]float64 {
	stored := map[string]float64{"bias": w.bias}
	for i, name := range featureNames {
		stored[name] = w.features[i]
	}
	return stored
}
