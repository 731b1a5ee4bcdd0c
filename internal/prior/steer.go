package prior

import (
	"math"
	"slices"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/kernel"
)

// steerGain is how many times over steer counts the network's log-odds, at a
// sentiment of −1.
const steerGain = 2

// Combine replaces the network's log-probabilities by the scores that rank.
func (m *Model) Combine(scores []float32, q *Query) {
	penalties := m.steer(scores, q)
	m.score(scores, m.lifts(q), &m.Combined)
	if penalties != [3]float32{} {
		for k, polarity := range m.vocabulary.Polarity {
			scores[k] -= penalties[1+polarity]
		}
	}
}

// steer returns what Combine takes from the opinions of each polarity, from −1.
//
// The counts know nothing of sentiment and most of what they count is praise, so
// they would drown a wish to complain. The network does know which polarity such
// a wish calls for here: the negative one, or after "not" the positive one. So
// the more negative the sentiment, the more the other polarity loses, in
// proportion to the network's log-odds against it.
func (m *Model) steer(network []float32, q *Query) (penalties [3]float32) {
	if q.Sentiment >= 0 || m.vocabulary.Context != encode.ASC2V {
		return penalties
	}
	chances := slices.Clone(network)
	kernel.Softmax(chances)
	var shares [3]float64
	for k, polarity := range m.vocabulary.Polarity {
		shares[1+polarity] += float64(chances[k])
	}
	if shares[0] > 0 && shares[2] > 0 {
		odds := -q.Sentiment * steerGain * float32(math.Log(shares[0]/shares[2]))
		penalties[0], penalties[2] = max(-odds, 0), max(odds, 0)
	}
	return penalties
}
