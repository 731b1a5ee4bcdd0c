package wording

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

const (
	// commonWords and aspectWords are how many words a Style keeps for the
	// category and for each aspect that has minSentences.
	commonWords, aspectWords, minSentences = 300, 24, 10
	// styleSample is the most sentences that a Style is learnt from.
	styleSample = 200_000
	// weighedWords is how many of a sentence's first words count, which bounds the
	// work on a whole review that was written without a full stop.
	weighedWords = 256
	// An aspect's and a user's word frequencies, and a user's sentence length, are smoothed
	// towards the category's by adding this many average sentences.
	aspectPrior, userPrior, lengthPrior = 10.0, 20.0, 5.0
)

// UnigramProfile counts the words of some sentences: those of a category, an aspect or a user.
type UnigramProfile struct {
	Sentences int `json:"sentences"`
	// Length counts their words, and Frequency the sentences that have each word.
	Length    int            `json:"length"`
	Frequency map[string]int `json:"with"`
}

// Add counts one sentence's Words.
func (v *UnigramProfile) Add(words []string) {
	if v.Frequency == nil {
		v.Frequency = map[string]int{}
	}
	v.Sentences, v.Length = v.Sentences+1, v.Length+len(words)
	for word := range distinct(words) {
		v.Frequency[word]++
	}
}

// distinct yields each of a sentence's weighed words once.
func distinct(words []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, word := range words[:min(len(words), weighedWords)] {
			if !slices.Contains(words[:i], word) && !yield(word) {
				return
			}
		}
	}
}

// keep drops all but the n most frequent words.
func (v *UnigramProfile) keep(n int) {
	words := slices.SortedFunc(maps.Keys(v.Frequency), func(a, b string) int { return cmp.Or(v.Frequency[b]-v.Frequency[a], cmp.Compare(a, b)) })
	for _, word := range words[min(n, len(words)):] {
		delete(v.Frequency, word)
	}
}

// Style is how a category's reviewers usually word each aspect. It is saved as JSON.
type Style struct {
	Category UnigramProfile             `json:"category"`
	Aspects  map[string]*UnigramProfile `json:"aspects"`
	// Reviews counts whole reviews in place of sentences. It is empty in format 1.
	Reviews UnigramProfile `json:"reviews,omitzero"`
	// Weights are those of relevance, by kind of demand and by feature. They are nil in format 1.
	Weights map[string]map[string]float64 `json:"weights,omitempty"`
}

// Learn finds the Style of some mentions.
func Learn(mentions []corpus.Mention) *Style {
	s := &Style{Aspects: map[string]*UnigramProfile{}}
	for i := 0; i < len(mentions); i += 1 + len(mentions)/styleSample {
		m := &mentions[i]
		words := Words(corpus.Tokens(m.Text))
		if s.Aspects[m.Aspect] == nil {
			s.Aspects[m.Aspect] = new(UnigramProfile)
		}
		s.Category.Add(words)
		s.Aspects[m.Aspect].Add(words)
	}
	s.Category.keep(commonWords)
	for aspect, profile := range s.Aspects {
		if profile.keep(aspectWords); profile.Sentences < minSentences {
			delete(s.Aspects, aspect)
		}
	}
	return s
}

// BaseOverlap is how many of a sentence's words one would expect to find in another
// sentence of the category, and in one on the same aspect.
type BaseOverlap struct{ Category, Aspect float64 }

// BaseOverlap returns the part of an Overlap that does not depend on the user.
func (s *Style) BaseOverlap(words []string, aspect string) (base BaseOverlap) {
	profile := s.Aspects[aspect]
	for word := range distinct(words) {
		rate := float64(s.Category.Frequency[word]) / float64(max(s.Category.Sentences, 1))
		base.Category += rate
		if profile != nil && profile.Frequency[word] > 0 && word != aspect {
			rate = (float64(profile.Frequency[word]) + aspectPrior*rate) / (float64(profile.Sentences) + aspectPrior)
		}
		base.Aspect += rate
	}
	return base
}

// Reader is the user for whom sentences are weighed, and what they asked for.
type Reader struct {
	Unigrams *UnigramProfile
	// Aspects is true of the last word of each aspect that they named, as they spelt it.
	Aspects map[string]bool
	// Sentences is the size of the demand.
	Sentences int
}

// Overlap holds the terms of an estimate of the F-measure between a sentence's words and
// what the reader would write. Each is a number of shared words, over the two lengths together.
type Overlap struct {
	// Usual counts words that are usual for the aspect, Own those that the reader uses more
	// than others do, and Named the aspects that they asked about. Brevity counts one word.
	Usual, Own, Named, Brevity float64
}

// Overlap compares the Words of a sentence with what a reader would write.
func (s *Style) Overlap(words []string, base BaseOverlap, reader Reader) Overlap {
	own, named := 0, 0
	for word := range distinct(words) {
		if own += reader.Unigrams.Frequency[word]; reader.Aspects[word] {
			named++
		}
	}
	written, size := float64(reader.Unigrams.Sentences), float64(max(reader.Sentences, 1))
	personal := (float64(own)+userPrior*base.Category)/(written+userPrior) - base.Category
	meanLength := float64(s.Category.Length) / float64(max(s.Category.Sentences, 1))
	length := (float64(reader.Unigrams.Length) + lengthPrior*meanLength) / (written + lengthPrior)
	word := 1 / (1 + float64(len(words)) + size*length)
	return Overlap{word * math.Sqrt(size) * base.Aspect, word * math.Sqrt(size) * personal, word * float64(named), word}
}
