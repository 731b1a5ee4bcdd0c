// Package tagger finds mentions with a small network over a frozen sentence encoder. It tags the
// words of aspects and opinions, and then decides which opinion is of which aspect, and with what polarity.
// It also sees the grammar, the lexicon and the rules' proposals, so it learns where to trust them.
//
// It learns from model-written sentences, and then from the rules' sure mentions in the user's
// corpus, or from the user's own labels. docs/extraction.md has the method.
package tagger

import (
	"slices"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/labels"
	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Weights are all that [Fit] learns, as plain JSON data.
type Weights struct {
	Network parameters `json:"network"`
	// Labelled is set if it learnt from a user's labels. Only then may it drop a proposal, or change its polarity.
	Labelled bool `json:"labelled"`
}

// Tagger applies Weights. It is safe for concurrent use.
type Tagger struct {
	Weights
	network *network
	parser  *parse.Parser
	width   int
}

// New returns the Tagger of weights that were fitted with this parser's lexicon, over an encoder of this width.
func New(weights Weights, parser *parse.Parser, width int) (*Tagger, error) {
	n, err := newNetwork(weights.Network, width)
	if err != nil {
		return nil, err
	}
	return &Tagger{weights, n, parser, width}, nil
}

// Mention is a mention in a sentence.
type Mention struct {
	// Proposal is its place among those of the rules, or -1 if it is the tagger's own.
	Proposal        int
	Aspect, Opinion []parse.Word
	// Polarity includes the negation.
	Polarity int8
	Negated  bool
	// Probability is that these very words are a mention.
	Probability float32
}

const (
	// minProbability is what a mention needs, together with its polarity.
	minProbability = 0.6
	// Labels let the tagger overrule the rules. A proposal then stands with proposalBonus less,
	// and takes the tagger's polarity if that has the probability overrulingPolarity.
	proposalBonus, overrulingPolarity = 0.25, 0.9
)

// Tag returns the mentions of an encoded sentence: those of the rules' proposals that stand, and then its own.
func (t *Tagger) Tag(text string, encoding infer.Encoding, proposals []labels.Triplet) (mentions []Mention) {
	s, pairs := newSentence(t.parser, text, encoding, t.width), make([]pair, len(proposals))
	for i, p := range proposals {
		pairs[i] = s.pairOf(p.Aspect, p.Opinion)
	}
	if len(s.words) == 0 || slices.ContainsFunc(pairs, func(p pair) bool { return p[aspect].empty() || p[opinion].empty() }) {
		// Alone, the sentence is cut into other words than in its review.
		for i, p := range proposals {
			mentions = append(mentions, Mention{Proposal: i, Polarity: p.Polarity, Probability: minProbability})
		}
		return mentions
	}
	scored := t.network.score(s, pairs)
	candidates := make([]Mention, len(scored))
	for i, p := range scored {
		m := Mention{Proposal: -1, Aspect: s.wordsOf(p.pair[aspect]), Opinion: s.wordsOf(p.pair[opinion]), Polarity: p.polarity, Probability: p.probability}
		if i < len(proposals) {
			if m.Proposal = i; !t.Labelled || p.polarityProbability < overrulingPolarity || usersPolarity(m.Opinion) != 0 {
				m.Polarity = proposals[i].Polarity
			}
		} else if !m.setNegation(s.followsNegator(p.pair[opinion].start)) || !t.Labelled && s.doubtful(p.pair, m) {
			scored[i].probability = 0
		}
		candidates[i] = m
	}
	bonus := float32(minProbability) // so a proposal yields only to a far likelier reading of its words
	if t.Labelled {
		bonus = proposalBonus
	}
	for _, i := range choose(scored, len(proposals), bonus, minProbability) {
		mentions = append(mentions, candidates[i])
	}
	return mentions
}

// doubtful reports whether one of the tagger's own mentions is of a kind that is mostly wrong without labels.
func (s *sentence) doubtful(p pair, m Mention) bool {
	head, first := m.Aspect[len(m.Aspect)-1], m.Opinion[0]
	next := s.words[min(p[aspect].end, len(s.words)-1)]
	cutsName := next.Span != head.Span && next.InName && next.Unit == head.Unit && next.IsNoun() // the "wire" of "wire cutter"
	classifies := first.Unit == head.Unit && (first.InName || first.Is(lexicon.NonClassifying))  // "chopped salad"
	praisesByDenial := m.Negated && m.Polarity > 0 && first.Polarity >= 0                        // "not distinct"
	known := signed(lexicon.PairPolarity(first.Base, english.Singular(head.Word)), m.Negated)
	ambiguous := first.Is(lexicon.Relative) && (known == 0 && first.Polarity == 0 || known*int(m.Polarity) < 0) // "the case is cheap"
	return ambiguous || first.Is(lexicon.Comparative) || cutsName || classifies || praisesByDenial || first.Irrealis || m.Polarity == 0
}

// usersPolarity returns the sign that the user's lists give one of the words, or 0.
func usersPolarity(words []parse.Word) int8 {
	for _, w := range words {
		if w.Is(lexicon.FromUser) {
			return w.Polarity
		}
	}
	return 0
}

// setNegation sets m.Negated, and reports whether that agrees with the polarity and the lexicon.
// A negator shortly before the opinion counts where the rules do not see it, unless the polarity shows otherwise.
func (m *Mention) setNegation(followsNegator bool) bool {
	first, fixed := m.Opinion[0], int8(0)
	if first.Is(lexicon.Opinions) && !first.Is(lexicon.Relative|lexicon.FromVADER) && !slices.ContainsFunc(m.Opinion, func(w parse.Word) bool { return w.Entry != first.Entry }) {
		fixed = first.Polarity
	}
	m.Negated = !first.Is(lexicon.Negator) && (first.Negated || followsNegator && (fixed == 0 || fixed != m.Polarity))
	if own := usersPolarity(m.Opinion); own != 0 {
		m.Polarity = int8(signed(own, m.Negated))
		return true
	}
	return int(m.Polarity)*signed(fixed, m.Negated) >= 0
}
