// Package prior sharpens the network's ranking with counts: which opinions this
// user, this item's reviewers and everyone used in such places before.
package prior

import (
	"errors"
	"math"
	"slices"

	"github.com/seer-toolkit/seer/asc2v/encode"
)

// History is what one user wrote, or what was written of one item. A nil History
// is empty. It is read-only.
type History struct{ uses [][2]int32 }

// NewHistory counts sentences whose slots hold their opinions.
func NewHistory(v *encode.Vocabulary, sentences []encode.Sentence) *History {
	h := new(History)
	for _, s := range sentences {
		if k, ok := v.Opinion(s.Tokens[s.Slot]); ok {
			h.uses = append(h.uses, [2]int32{s.Aspect, k})
		}
	}
	slices.SortFunc(h.uses, func(a, b [2]int32) int { return slices.Compare(a[:], b[:]) })
	h.uses = slices.Compact(h.uses)
	return h
}

// Query is a slot to fill, for a user and an item.
type Query struct {
	encode.Sentence
	User, Item *History
}

// Model has the counts that all queries share.
type Model struct {
	Frequency []int32 `json:"frequency"`
}

// Count returns the Model of the train sentences.
func Count(v *encode.Vocabulary, sentences []encode.Sentence) *Model {
	m := &Model{Frequency: make([]int32, len(v.Polarity))}
	for _, s := range sentences {
		m.Frequency[s.Tokens[s.Slot]-1]++
	}
	return m
}

// Index checks the model against its vocabulary.
func (m *Model) Index(v *encode.Vocabulary) error {
	if len(m.Frequency) != len(v.Polarity) {
		return errors.New("the priors do not fit the opinions")
	}
	return nil
}

// Combine turns the network's log-probabilities into the joint scores.
func (m *Model) Combine(scores []float32, q Query) {
	for _, h := range []*History{q.User, q.Item} {
		if h != nil {
			for _, use := range h.uses {
				if use[0] == q.Aspect {
					scores[use[1]]++
				}
			}
		}
	}
}

// Alone sets scores to those of the priors without the network.
func (m *Model) Alone(scores []float32, q Query) {
	for k, count := range m.Frequency {
		scores[k] = float32(math.Log(float64(count)))
	}
	m.Combine(scores, q)
}

// LogSumExp returns log Σ exp(score).
func LogSumExp(scores []float32) float32 {
	top, sum := slices.Max(scores), 0.0
	for _, score := range scores {
		sum += math.Exp(float64(score - top))
	}
	return top + float32(math.Log(sum))
}
