// Package encode turns a sentence with a slot into the network's input, the same
// way in training and in use.
package encode

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

// Unknown is the id of every word and aspect outside the vocabulary.
const Unknown = 0

// Limits on the words and aspects that get an id. Every opinion gets one.
const (
	maxWords   = 20000
	maxAspects = 5000
	// Words seen fewer than minCount times become Unknown, which trains its vector.
	minCount = 2
)

// Context says what the network's start token is made from.
type Context string

// The three networks of the paper's Table 5.
const (
	ASC2V Context = "asc2v" // the aspect and its sentiment
	C2V   Context = "c2v"   // nothing
	RC2V  Context = "rc2v"  // a random aspect and sentiment
)

// Vocabulary says how sentences are encoded for one network. After Index it is
// safe for concurrent use, except for AddAspects.
type Vocabulary struct {
	// Words has the word of each id: Unknown, the opinions, and then the rest.
	Words []string `json:"words"`
	// Polarity has the commonest polarity of each opinion, negation aside.
	// Opinion k is the word of id k+1.
	Polarity []int8 `json:"polarity"`
	// Aspects has the aspect of each id, from Unknown.
	Aspects []string `json:"aspects"`
	// AddedAspects continues Aspects with those added after training. The priors count
	// them, but the network has no weights for them and reads them as Unknown.
	AddedAspects []string `json:"added_aspects,omitempty"`
	Context      Context  `json:"context"`
	// Window is how many tokens are read on each side of the slot.
	Window int `json:"window"`
	// RawZ is set if the network takes the sentiment model's own z, and not the
	// signed sentiment s. That z is typically RawZ[0] + RawZ[1]·s.
	RawZ *[2]float32 `json:"raw_z,omitempty"`

	words, aspects map[string]int32
}

// CountWords counts the tokens of the mentions' sentences. Neighbours that share a sentence count it once.
func CountWords(mentions []corpus.Mention) map[string]int {
	words := map[string]int{}
	for i, m := range mentions {
		if i == 0 || m.Text != mentions[i-1].Text {
			for _, token := range corpus.Tokens(m.Text) {
				words[token]++
			}
		}
	}
	return words
}

// Learn fills the word and aspect lists from the train mentions, commonest first, and calls Index.
// It takes over words, the CountWords of all or many of them. A word of known, which may be
// nil, is kept however rare.
func (v *Vocabulary) Learn(mentions iter.Seq[corpus.Mention], words map[string]int, known *Vocabulary) error {
	opinions, aspects, votes := map[string]int{}, map[string]int{}, map[string][3]int{}
	for m := range mentions {
		opinions[m.Opinion]++
		aspects[m.Aspect]++
		vote, polarity := votes[m.Opinion], cmp.Compare(m.Polarity, 0)
		if m.Negated {
			polarity = -polarity
		}
		vote[1+polarity]++
		votes[m.Opinion] = vote
	}
	maps.DeleteFunc(words, func(word string, count int) bool {
		return opinions[word] > 0 || count < minCount && (known == nil || known.Word(word) == Unknown)
	})
	v.Words = slices.Concat([]string{""}, Commonest(opinions, len(opinions)), Commonest(words, maxWords))
	v.Aspects = slices.Concat([]string{""}, Commonest(aspects, maxAspects))
	v.Polarity = make([]int8, len(opinions))
	for k, opinion := range v.Opinions() {
		switch vote := votes[opinion]; {
		case vote[0] > max(vote[1], vote[2]):
			v.Polarity[k] = -1
		case vote[2] > max(vote[0], vote[1]):
			v.Polarity[k] = 1
		}
	}
	return v.Index()
}

// Commonest returns up to limit of the counted names, commonest first.
func Commonest(counts map[string]int, limit int) []string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	return names[:min(limit, len(names))]
}

// Index checks the exported fields and prepares the lookups.
func (v *Vocabulary) Index() error {
	switch {
	case len(v.Polarity) == 0 || len(v.Words) <= len(v.Polarity) || len(v.Aspects) < 2:
		return errors.New("the vocabulary has no opinions or no aspects")
	case slices.Min(v.Polarity) < -1 || slices.Max(v.Polarity) > 1:
		return errors.New("a polarity is not -1, 0 or 1")
	case v.Window < 1 || v.Window > MaxWindow:
		return fmt.Errorf("the window of %d tokens is not from 1 to %d", v.Window, MaxWindow)
	case v.Context != ASC2V && v.Context != C2V && v.Context != RC2V:
		return fmt.Errorf("context %q is not one of %s, %s, %s", v.Context, ASC2V, C2V, RC2V)
	}
	v.words, v.aspects = ids(v.Words), ids(slices.Concat(v.Aspects, v.AddedAspects))
	return nil
}

// AddAspects gives the next ids to those of names that have none. No other id changes.
func (v *Vocabulary) AddAspects(names ...string) {
	for _, name := range names {
		if _, ok := v.aspects[name]; !ok {
			v.aspects[name] = int32(len(v.Aspects) + len(v.AddedAspects))
			v.AddedAspects = append(v.AddedAspects, name)
		}
	}
}

func ids(names []string) map[string]int32 {
	index := make(map[string]int32, len(names))
	for id, name := range names {
		index[name] = int32(id)
	}
	return index
}

// Opinions returns the words that the network ranks, commonest first.
func (v *Vocabulary) Opinions() []string { return v.Words[1 : 1+len(v.Polarity)] }

// Word returns the id of a token or an opinion, or Unknown.
func (v *Vocabulary) Word(word string) int32 { return v.words[word] }

// Aspect returns the id of an aspect, or Unknown.
func (v *Vocabulary) Aspect(name string) int32 { return v.aspects[name] }

// Opinion returns the index in Opinions of the word with an id, if it is one.
func (v *Vocabulary) Opinion(word int32) (k int32, ok bool) {
	return word - 1, word != Unknown && int(word) <= len(v.Polarity)
}

// Z returns the sentiment model's typical z at a signed sentiment.
func (v *Vocabulary) Z(signed float32) float32 {
	if v.RawZ == nil {
		return signed
	}
	return v.RawZ[0] + v.RawZ[1]*signed
}
