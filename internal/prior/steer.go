package prior

import (
	"math"
	"slices"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/kernel"
)

// steerGain multiplies the network's log odds in the penalty, at a sentiment of −1.
const steerGain = 2

// Combine replaces the network's log-probabilities by the scores that rank.
func (m *Model) Combine(scores []float32, q *Query) {
	penalties := m.polarityPenalties(scores, q)
	m.score(scores, m.lifts(q), &m.Combined)
	if penalties != [3]float32{} {
		for k, polarity := range m.vocabulary.Polarity {
			scores[k] -= penalties[1+polarity]
		}
	}
}

// polarityPenalties returns what Combine subtracts from the scores of the negative,
// neutral and positive opinions.
//
// The counts ignore sentiment and are mostly of praise, so they would outweigh a
// negative sentiment. The network knows which polarity makes a complaint in this slot:
// the negative one, or after "not" the positive one. The other polarity is penalised
// in proportion to the network's log odds against it, and to how negative the sentiment is.
func (m *Model) polarityPenalties(network []float32, q *Query) (penalties [3]float32) {
	if q.Sentiment >= 0 || m.vocabulary.Context != encode.ASC2V {
		return penalties
	}
	probabilities := slices.Clone(network)
	kernel.Softmax(probabilities)
	var shares [3]float64
	for k, polarity := range m.vocabulary.Polarity {
		shares[1+polarity] += float64(probabilities[k])
	}
	if shares[0] > 0 && shares[2] > 0 {
		odds := -q.Sentiment * steerGain * float32(math.Log(shares[0]/shares[2]))
		penalties[0], penalties[2] = max(-odds, 0), max(odds, 0)
	}
	return penalties
}
