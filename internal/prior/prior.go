// Package prior sharpens the network's ranking with counts: which opinions this
// user, this item's reviewers and everyone have used in such places before.
//
// An opinion's score is a weighted sum of the network's log-probability, a few
// traits of the opinion, and one lift for each thing that is counted. So the
// softmax of the scores is a log-linear model, which Fit fits.
package prior

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/seer-toolkit/seer/internal/encode"
)

// Limits that keep a Model's size and the time to count it apart from the corpus's size.
const (
	maxEntries   = 120_000
	maxSentences = 400_000
)

// What is counted over the category, and for one user or item.
var (
	sharedCues   = [...]cue{byAspect, byNext, byPrevious, byNextTwo, byPreviousTwo}
	personalCues = [...]cue{byAspect, anywhere, byNext}
)

// The features, in the order of their weights.
const (
	networkFeature = iota
	// The traits of an opinion: the log of its share of the opinions, and of the
	// opinion words; its polarity; whether it has one.
	firstTrait
	firstShared = firstTrait + traitCount
	firstUser   = firstShared + len(sharedCues)
	firstItem   = firstUser + len(personalCues)
	// The opinion is elsewhere in the sentence, and is within two words of the slot.
	repeatFeature = firstItem + len(personalCues)
	nearFeature   = repeatFeature + 1
	featureCount  = nearFeature + 1

	traitCount = 4
	nearWords  = 2
)

// Weights has one for each feature.
type Weights [featureCount]float32

// Model has the counts that all queries share, and the weights. After Index or
// Fit it is read-only, and safe for concurrent use.
type Model struct {
	// Given counts each opinion as a mention's, and Written anywhere in a sentence.
	Given   []uint32 `json:"given"`
	Written []uint32 `json:"written"`
	// Counts has those of the shared cues, packed.
	Counts []byte `json:"counts"`
	// Combined are the weights beside the network, and Alone those without it.
	Combined Weights `json:"combined_weights"`
	Alone    Weights `json:"alone_weights"`

	vocabulary     *encode.Vocabulary
	shared         counts
	given, written []float32 // as shares
	traits         [traitCount][]float32
}

// Count returns a Model of the train sentences, whose slots hold their opinions.
// It has the weights that Fit starts from.
func Count(v *encode.Vocabulary, sentences []encode.Sentence) (*Model, error) {
	m := &Model{Given: make([]uint32, len(v.Polarity)), Written: make([]uint32, len(v.Polarity))}
	m.Combined, m.Alone = initialWeights()
	for _, s := range sentences {
		m.Given[s.Tokens[s.Slot]-1]++
		for _, word := range s.Tokens {
			if k, ok := v.Opinion(word); ok {
				m.Written[k]++
			}
		}
	}
	m.Counts = count(v, Spread(sentences, maxSentences), sharedCues[:]).commonest(maxEntries).pack()
	return m, m.Index(v)
}

// Spread returns items, or if there are more than limit, so many at even intervals.
func Spread[T any](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	some := make([]T, limit)
	for i := range some {
		some[i] = items[i*len(items)/limit]
	}
	return some
}

// Index checks the exported fields against the vocabulary, and prepares the model for use.
func (m *Model) Index(v *encode.Vocabulary) (err error) {
	n := len(v.Polarity)
	if max(len(v.Words), len(v.Aspects)) > maxID {
		return fmt.Errorf("%d distinct words and opinions are over the limit of %d", len(v.Words), maxID)
	}
	if len(m.Given) != n || len(m.Written) != n || slices.Min(m.Given) == 0 || slices.Min(m.Written) == 0 {
		return errors.New("the priors do not count every opinion")
	}
	if m.shared, err = unpack(m.Counts, n); err != nil {
		return err
	}
	m.vocabulary, m.given, m.written = v, sharesOf(m.Given), sharesOf(m.Written)
	m.shared.setLifts(m.shares)
	for t := range m.traits {
		m.traits[t] = make([]float32, n)
	}
	for k, polarity := range v.Polarity {
		for t, value := range [traitCount]float64{
			math.Log(float64(m.given[k])), math.Log(float64(m.written[k])), float64(polarity), math.Abs(float64(polarity)),
		} {
			m.traits[t][k] = float32(value)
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

func (m *Model) shares(c cue) []float32 {
	if c == byAspect {
		return m.given
	}
	return m.written
}

// MaxHistory is as many sentences as are worth counting for a History.
const MaxHistory = 2000

// History is what one user wrote, or what was written of one item. A nil History
// is empty. It is read-only.
type History struct{ counts counts }

// History counts sentences whose slots hold their opinions.
func (m *Model) History(sentences []encode.Sentence) *History {
	h := &History{count(m.vocabulary, sentences, personalCues[:])}
	h.counts.setLifts(m.shares)
	return h
}

// Query is a slot to fill, for a user and an item. What is in the slot is not read.
type Query struct {
	encode.Sentence
	User, Item *History
}

// lifts returns the features of q that are 0 for most opinions. The rest are nil.
func (m *Model) lifts(q *Query) (features [featureCount]counts) {
	for i, c := range sharedCues {
		features[firstShared+i] = m.shared.under(c.key(&q.Sentence, q.Slot))
	}
	for i, c := range personalCues {
		key := c.key(&q.Sentence, q.Slot)
		if q.User != nil {
			features[firstUser+i] = q.User.counts.under(key)
		}
		if q.Item != nil {
			features[firstItem+i] = q.Item.counts.under(key)
		}
	}
	note := func(feature int, k int32) {
		if e := (entry{code: uint64(k), lift: 1}); !slices.Contains(features[feature], e) {
			features[feature] = append(features[feature], e)
		}
	}
	for at, word := range q.Tokens {
		if k, ok := m.vocabulary.Opinion(word); ok && at != q.Slot {
			note(repeatFeature, k)
			if max(at-q.Slot, q.Slot-at) <= nearWords {
				note(nearFeature, k)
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
	for t, trait := range m.traits {
		gonum.Implementation{}.Saxpy(len(scores), w[firstTrait+t], trait, 1, scores, 1)
	}
	for feature, entries := range lifts {
		weight := w[feature]
		for _, e := range entries {
			scores[e.opinion()] += weight * e.lift
		}
	}
}
