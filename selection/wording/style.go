package wording

import (
	"cmp"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

const (
	// commonWords and aspectWords are how many words a Style keeps for the
	// category and for each aspect that has minSentences.
	commonWords, aspectWords, minSentences = 300, 24, 10
	// styleSample is the most sentences that a Style is learnt from.
	styleSample = 200_000
	// The category's wording counts as this many of an aspect's sentences, and
	// the aspect's as this many of a user's.
	categoryWeight, aspectWeight = 10.0, 20.0
)

// Voice is how some sentences are worded: those of a category, an aspect or a user.
type Voice struct {
	Sentences int `json:"sentences"`
	// Length counts their words, and With the sentences that have each word.
	Length int            `json:"length"`
	With   map[string]int `json:"with"`
}

// Add counts one sentence's Words.
func (v *Voice) Add(words []string) {
	if v.With == nil {
		v.With = map[string]int{}
	}
	v.Sentences, v.Length = v.Sentences+1, v.Length+len(words)
	for i, word := range words {
		if !slices.Contains(words[:i], word) {
			v.With[word]++
		}
	}
}

// keep drops all but the n most frequent words.
func (v *Voice) keep(n int) {
	words := slices.SortedFunc(maps.Keys(v.With), func(a, b string) int { return cmp.Or(v.With[b]-v.With[a], cmp.Compare(a, b)) })
	for _, word := range words[min(n, len(words)):] {
		delete(v.With, word)
	}
}

// Style is how a category's reviewers usually word each aspect. It is saved as JSON.
type Style struct {
	Category Voice             `json:"category"`
	Aspects  map[string]*Voice `json:"aspects"`
}

// Learn finds the Style of some mentions.
func Learn(mentions []corpus.Mention) *Style {
	s := &Style{Aspects: map[string]*Voice{}}
	for i := 0; i < len(mentions); i += 1 + len(mentions)/styleSample {
		m := &mentions[i]
		words := Words(corpus.Tokens(m.Text))
		if s.Aspects[m.Aspect] == nil {
			s.Aspects[m.Aspect] = new(Voice)
		}
		s.Category.Add(words)
		s.Aspects[m.Aspect].Add(words)
	}
	s.Category.keep(commonWords)
	for aspect, voice := range s.Aspects {
		if voice.keep(aspectWords); voice.Sentences < minSentences {
			delete(s.Aspects, aspect)
		}
	}
	return s
}

// Usual returns how many of a sentence's words one would expect to find in a
// reviewer's sentence on an aspect.
func (s *Style) Usual(words []string, aspect string) (shared float64) {
	voice := s.Aspects[aspect]
	for i, word := range words {
		if slices.Contains(words[:i], word) {
			continue
		}
		rate := float64(s.Category.With[word]) / float64(max(s.Category.Sentences, 1))
		if voice != nil && voice.With[word] > 0 {
			rate = (float64(voice.With[word]) + categoryWeight*rate) / (float64(voice.Sentences) + categoryWeight)
		}
		shared += rate
	}
	return shared
}

// Likeness returns the F-measure, from 0 to 1, that one would expect between a
// sentence's words and those that a user would write, given its Usual.
func (s *Style) Likeness(words []string, usual float64, user *Voice) float64 {
	shared := aspectWeight * usual
	for i, word := range words {
		if n := user.With[word]; n > 0 && !slices.Contains(words[:i], word) {
			shared += float64(n)
		}
	}
	sentences := float64(user.Sentences) + aspectWeight
	length := float64(user.Length) + aspectWeight*float64(s.Category.Length)/float64(max(s.Category.Sentences, 1))
	return min(1, 2*shared/max(1, length+sentences*float64(len(words))))
}
