package tagger

import (
	"cmp"
	"math"
	"slices"

	"github.com/seer-toolkit/seer/nn"
)

const (
	// A span has at most maxWords words, and is considered from this probability on.
	maxWords, minSpanProbability = 5, 0.05
	// maxSpans bounds the spans of each kind, and so the work on a long list of them.
	maxSpans = 12
)

// scoredPair is a pair with the probability that it is a mention, and its likeliest polarity.
type scoredPair struct {
	pair
	probability float32
	polarity    int8
	// polarityProbability is that of the polarity, if it is a mention.
	polarityProbability float32
}

// spanProbability returns the probability that exactly these words are a span of a kind.
func spanProbability(tags nn.Matrix, kind int, s span) float32 {
	of := func(word, tag int) float32 {
		if word < 0 || word >= tags.Rows {
			return 0
		}
		return tags.Row(word)[kind*tagCount+tag]
	}
	// A word that is inside also begins a span, if the word before it is in none.
	p := of(s.start, begins) + of(s.start, inside)*(1-of(s.start-1, begins)-of(s.start-1, inside))
	for word := s.start + 1; word < s.end; word++ {
		p *= of(word, inside)
	}
	return max(0, p*(1-of(s.end, inside)))
}

// likelySpans returns the spans of a kind that are worth pairing, the likeliest first.
func likelySpans(tags nn.Matrix, words, kind int) (spans []span) {
	for start := range words {
		for end := start + 1; end <= min(words, start+maxWords); end++ {
			if s := (span{start, end}); spanProbability(tags, kind, s) >= minSpanProbability {
				spans = append(spans, s)
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int {
		return cmp.Compare(spanProbability(tags, kind, b), spanProbability(tags, kind, a))
	})
	return spans[:min(len(spans), maxSpans)]
}

// score returns the given pairs, and then the other pairs of likely spans, with their scores.
func (n *network) score(s *sentence, pairs []pair) []scoredPair {
	states, tags := n.tag(s)
	opinions := likelySpans(tags, len(s.words), opinion)
	for _, a := range likelySpans(tags, len(s.words), aspect) {
		for _, o := range opinions {
			if p := (pair{a, o}); !a.overlaps(o) && !slices.Contains(pairs, p) {
				pairs = append(pairs, p)
			}
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	outputs, scored := n.relate(s, states, pairs), make([]scoredPair, len(pairs))
	for i, p := range pairs {
		polarities := outputs.Row(i)[negative:]
		best := slices.Max(polarities)
		// The two spans are right or wrong mostly together, so their probabilities are not multiplied but averaged.
		spans := math.Sqrt(float64(spanProbability(tags, aspect, p[aspect]) * spanProbability(tags, opinion, p[opinion])))
		scored[i] = scoredPair{p, float32(spans) * outputs.Row(i)[related], int8(slices.Index(polarities, best) - 1), best}
	}
	return scored
}

// conflicts reports whether p and q cannot both be mentions, since they cut the same words in different ways.
func (p pair) conflicts(q pair) bool {
	for kind, part := range p {
		if part.overlaps(q[1-kind]) || part.overlaps(q[kind]) && part != q[kind] {
			return true
		}
	}
	return p == q
}

// choose returns the places of the pairs to keep, in order. It takes them by falling probability, down to
// a threshold, unless they conflict with one that it has. The first so many are the rules', and get a bonus.
func choose(scored []scoredPair, proposed int, bonus, threshold float32) (kept []int) {
	merit := func(i int) float32 {
		return scored[i].probability*float32(math.Sqrt(float64(scored[i].polarityProbability))) + bonus*float32(bit(i < proposed))
	}
	var order []int
	for i := range scored {
		if merit(i) >= threshold {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(merit(j), merit(i)) })
	for _, i := range order {
		if !slices.ContainsFunc(kept, func(k int) bool { return max(i, k) >= proposed && scored[i].conflicts(scored[k].pair) }) {
			kept = append(kept, i)
		}
	}
	slices.Sort(kept)
	return kept
}
