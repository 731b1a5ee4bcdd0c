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
	// The category's wording counts as this many of an aspect's sentences, and of
	// a user's. Its length counts as lengthPrior of a user's.
	aspectPrior, userPrior, lengthPrior = 10.0, 20.0, 5.0
)

// The weights of Likeness, rounded from a least-squares fit of ROUGE-L on
// validation reviews.
const (
	baseWords    = 1.2 // any sentence on the aspect shares this many words
	usualWeight  = 0.6
	habitWeight  = 0.9
	aspectWeight = 0.8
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
	for word := range distinct(words) {
		v.With[word]++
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

// Usual is how many of a sentence's words one would expect to find in another
// sentence of the category, and in one on the same aspect.
type Usual struct{ Category, Aspect float64 }

// Usual returns the part of Likeness that does not depend on the user.
func (s *Style) Usual(words []string, aspect string) (usual Usual) {
	voice := s.Aspects[aspect]
	for word := range distinct(words) {
		rate := float64(s.Category.With[word]) / float64(max(s.Category.Sentences, 1))
		usual.Category += rate
		if voice != nil && voice.With[word] > 0 && word != aspect {
			rate = (float64(voice.With[word]) + aspectPrior*rate) / (float64(voice.Sentences) + aspectPrior)
		}
		usual.Aspect += rate
	}
	return usual
}

// Reader is the user for whom sentences are weighed, and what they asked for.
type Reader struct {
	Voice *Voice
	// Aspects is true of the last word of each aspect that they named, as they spelt it.
	Aspects map[string]bool
	// Sentences is the size of the demand.
	Sentences int
}

// Likeness estimates the F-measure, from 0 to 1, between a sentence's words and
// what the reader would write themselves. It is higher for words that are usual
// for the aspect, that the reader uses more than others do, and that they asked about.
func (s *Style) Likeness(words []string, usual Usual, reader Reader) float64 {
	own, named := 0, 0
	for word := range distinct(words) {
		if own += reader.Voice.With[word]; reader.Aspects[word] {
			named++
		}
	}
	written, size := float64(reader.Voice.Sentences), float64(max(reader.Sentences, 1))
	habit := (float64(own)+userPrior*usual.Category)/(written+userPrior) - usual.Category
	shared := baseWords + math.Sqrt(size)*(usualWeight*usual.Aspect+habitWeight*habit) + aspectWeight*float64(named)
	usualLength := float64(s.Category.Length) / float64(max(s.Category.Sentences, 1))
	length := (float64(reader.Voice.Length) + lengthPrior*usualLength) / (written + lengthPrior)
	return min(1, max(0, 2*shared/(1+float64(len(words))+size*length)))
}
