// Package prior sharpens the network's ranking with counts: which opinions this
// user, this item's reviewers and everyone have used in such places before.
//
// An opinion's score is a weighted sum of the network's log-probability, a few
// properties of the opinion, and the log lift of each of its counts. So the
// softmax of the scores is a log-linear model, which Fit fits.
package prior

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/internal/metrics"
)

// Limits on the size of a Model and of a History, however large the corpus.
const (
	maxEntries = 120_000
	// MaxHistory is the most sentences that are counted for a History.
	MaxHistory = 2000
)

// The conditions that are counted over the category, and for one user or item.
var (
	sharedConditions   = [...]condition{byAspect, byNext, byPrevious, byNextTwo, byPreviousTwo}
	personalConditions = [...]condition{byAspect, anywhere, byNext}
)

// The features, in the order of their weights.
const (
	networkFeature = iota
	// An opinion's properties: the logs of its shares of AsOpinion and of AsWord, its
	// polarity, and whether that is not 0.
	firstProperty
	firstShared = firstProperty + propertyCount
	firstUser   = firstShared + len(sharedConditions)
	firstItem   = firstUser + len(personalConditions)
	// Whether the opinion is elsewhere in the sentence, and whether within nearWords of the slot.
	repeatFeature = firstItem + len(personalConditions)
	nearFeature   = repeatFeature + 1
	featureCount  = nearFeature + 1

	propertyCount = 4
	nearWords     = 2
)

// Weights has one for each feature.
type Weights [featureCount]float32

// Model has the counts that all queries share, and the weights. After Index or
// Fit it is read-only, and safe for concurrent use.
type Model struct {
	// AsOpinion counts each opinion in the slot of a mention, and AsWord anywhere in a sentence.
	AsOpinion []uint32 `json:"given"`
	AsWord    []uint32 `json:"written"`
	// Counts has the category's counts under each condition, packed.
	Counts []byte `json:"counts"`
	// Combined are the weights beside the network, and Alone those without it.
	Combined Weights `json:"combined_weights"`
	Alone    Weights `json:"alone_weights"`

	vocabulary                *encode.Vocabulary
	shared                    counts
	opinionShares, wordShares []float32 // as shares
	properties                [propertyCount][]float32
}

// Count returns a Model of the train sentences or of a sample of them, whose slots hold their opinions.
// It has the weights that Fit starts from.
func Count(v *encode.Vocabulary, sentences []encode.Sentence) (*Model, error) {
	m := &Model{AsOpinion: make([]uint32, len(v.Polarity)), AsWord: make([]uint32, len(v.Polarity))}
	m.Combined, m.Alone = initialWeights()
	for _, s := range sentences {
		m.AsOpinion[s.Tokens[s.Slot]-1]++
		for _, word := range s.Tokens {
			if k, ok := v.Opinion(word); ok {
				m.AsWord[k]++
			}
		}
	}
	for k := range m.AsOpinion { // sentences may be a sample, which lacks the rarest
		m.AsOpinion[k], m.AsWord[k] = max(1, m.AsOpinion[k]), max(1, m.AsWord[k])
	}
	m.Counts = count(v, sentences, sharedConditions[:]).commonest(maxEntries).pack()
	return m, m.Index(v)
}

// Index checks the exported fields against the vocabulary, and prepares the model for use.
func (m *Model) Index(v *encode.Vocabulary) (err error) {
	n := len(v.Polarity)
	if max(len(v.Words), len(v.Aspects)+len(v.AddedAspects)) > maxID {
		return fmt.Errorf("%d distinct words and opinions are over the limit of %d", len(v.Words), maxID)
	}
	if len(m.AsOpinion) != n || len(m.AsWord) != n || slices.Min(m.AsOpinion) == 0 || slices.Min(m.AsWord) == 0 {
		return errors.New("the priors do not count every opinion")
	}
	if m.shared, err = unpack(m.Counts, n); err != nil {
		return err
	}
	m.vocabulary, m.opinionShares, m.wordShares = v, sharesOf(m.AsOpinion), sharesOf(m.AsWord)
	m.shared.setLifts(m.shares)
	for t := range m.properties {
		m.properties[t] = make([]float32, n)
	}
	for k, polarity := range v.Polarity {
		for t, value := range [propertyCount]float64{
			math.Log(float64(m.opinionShares[k])), math.Log(float64(m.wordShares[k])), float64(polarity), math.Abs(float64(polarity)),
		} {
			m.properties[t][k] = float32(value)
		}
	}
	return nil
}

func sharesOf(counts []uint32) []float32 {
	var total float64
	for _, count := range counts {
		total += float64(count)
	}
	shares := make([]float32, len(counts))
	for k, count := range counts {
		shares[k] = float32(float64(count) / total)
	}
	return shares
}

func (m *Model) shares(c condition) []float32 {
	if c == byAspect {
		return m.opinionShares
	}
	return m.wordShares
}

// History is what one user wrote, or what was written of one item. A nil History
// is empty. It is read-only.
type History struct{ counts counts }

// History counts sentences whose slots hold their opinions.
func (m *Model) History(sentences []encode.Sentence) *History {
	h := &History{count(m.vocabulary, sentences, personalConditions[:])}
	h.counts.setLifts(m.shares)
	return h
}

// Histories groups n sentences by their owner, a user or an item, and returns a function
// that gives an owner's History. It counts each when first asked, and is for one goroutine.
// An unknown or anonymous ("") owner has an empty History, as has everyone if m is nil.
func (m *Model) Histories(n int, owner func(i int) string, sentence func(i int) encode.Sentence) func(owner string) *History {
	indexes, histories := map[string][]int32{}, map[string]*History{}
	for i := range n {
		indexes[owner(i)] = append(indexes[owner(i)], int32(i))
	}
	return func(id string) *History {
		if histories[id] == nil && id != "" && m != nil {
			var sentences []encode.Sentence
			for _, i := range metrics.EvenlySpaced(indexes[id], MaxHistory) {
				sentences = append(sentences, sentence(int(i)))
			}
			histories[id] = m.History(sentences)
		}
		return histories[id]
	}
}

// Query is a slot to fill, for a user and an item. What is in the slot is not read.
type Query struct {
	encode.Sentence
	User, Item *History
}

// lifts returns the features of q that are 0 for most opinions. The rest are nil.
func (m *Model) lifts(q *Query) (features [featureCount]counts) {
	for i, c := range sharedConditions {
		features[firstShared+i] = m.shared.withKey(c.key(&q.Sentence, q.Slot))
	}
	for i, c := range personalConditions {
		key := c.key(&q.Sentence, q.Slot)
		if q.User != nil {
			features[firstUser+i] = q.User.counts.withKey(key)
		}
		if q.Item != nil {
			features[firstItem+i] = q.Item.counts.withKey(key)
		}
	}
	mark := func(feature int, k int32) {
		if e := (entry{code: uint64(k), lift: 1}); !slices.Contains(features[feature], e) {
			features[feature] = append(features[feature], e)
		}
	}
	for at, word := range q.Tokens {
		if k, ok := m.vocabulary.Opinion(word); ok && at != q.Slot {
			mark(repeatFeature, k)
			if max(at-q.Slot, q.Slot-at) <= nearWords {
				mark(nearFeature, k)
			}
		}
	}
	return features
}

// ScoreAlone sets scores to those of the priors without the network.
func (m *Model) ScoreAlone(scores []float32, q *Query) {
	clear(scores)
	m.score(scores, m.lifts(q), &m.Alone)
}

// score replaces the network's log-probabilities by the weighted sums of the features.
func (m *Model) score(scores []float32, lifts [featureCount]counts, w *Weights) {
	vek32.MulNumber_Inplace(scores, w[networkFeature])
	for t, property := range m.properties {
		kernel.AddScaled(scores, property, w[firstProperty+t])
	}
	for feature, entries := range lifts {
		weight := w[feature]
		for _, e := range entries {
			scores[e.opinion()] += weight * e.lift
		}
	}
}

// Share returns how many of the train mentions have opinion k, as a fraction.
func (m *Model) Share(k int32) float32 { return m.opinionShares[k] }
