package implicit

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// How the words around an opinion count.
const (
	contextWindow = 40 // tokens on each side are read
	stemLength    = 5  // bytes of a word stand for all its forms
)

// The values of features, chosen by cross-validation, where the opinion's stem has
// 1. sentenceValue is the length of the vector of all the sentence's words.
const (
	opinionValue  = 0.5
	classValue    = 0.5
	nextValue     = 0.5
	sentenceValue = 1.2
	// aspectWordScale scales the words that name the aspect. A sentence to be classified seldom
	// has them, but they count when it does: "you can't beat it for the price".
	aspectWordScale = 0.5
	// unnamedScale scales the extra copy of each feature in a sentence that names no aspect.
	unnamedScale = 0.5
)

// around returns the tokens before and after a mention's opinion. If that has no span, all are after it.
func around(m corpus.Mention) (before, after []string) {
	before = corpus.Tokens(corpus.Spoken(m.Text[:m.OpinionSpan.Start]))
	after = corpus.Tokens(corpus.Spoken(m.Text[m.OpinionSpan.End:]))
	return before[max(0, len(before)-contextWindow):], after[:min(len(after), contextWindow)]
}

func stem(word string) string { return word[:min(len(word), stemLength)] }

func isClauseBoundary(word string) bool {
	return word == "and" || strings.Trim(word, ",;:.!()") == "" || lexicon.English()[word].Is(lexicon.Contrast|lexicon.Subordinator)
}

// eachFeature calls yield with the features of a mention: its opinion, the words of
// its sentence, and those of its clause again, at 1/√distance from the opinion.
func eachFeature(m corpus.Mention, yield func(name string, value float32)) {
	own := yield
	if m.AspectSpan.Empty() {
		// Where some training sentences name no aspect either, a second copy of each
		// feature learns how those differ (Daumé, 2007).
		own = func(name string, value float32) { yield(name, value); yield("unnamed "+name, unnamedScale*value) }
	}
	before, after := around(m)
	own("bias", 1)
	own("opinion "+m.Opinion, opinionValue)
	if property := propertyOf(m, before); property != "" {
		own("property "+property, 1)
	}
	parts := corpus.Tokens(corpus.Spoken(m.Opinion))
	for _, word := range parts {
		own("stem "+stem(word), 1/sqrt(len(parts)))
		own("class "+strconv.Itoa(int(lexicon.English()[word].Class)), classValue) // for words that train lacks
	}
	if len(after) > 0 {
		own("next "+after[0], nextValue)
	}
	name, each := corpus.Tokens(corpus.Spoken(m.AspectSpan.Of(m.Text))), sentenceValue/sqrt(len(before)+len(after)+1)
	slices.Reverse(before)
	for _, side := range [...][]string{before, after} {
		inClause := true
		for i, word := range side {
			share := float32(1)
			if slices.Contains(name, word) {
				share = aspectWordScale
			}
			own("word "+stem(word), share*each)
			if inClause = inClause && !isClauseBoundary(word); inClause {
				own("clause "+stem(word), share/sqrt(i+1))
			}
		}
	}
}

func sqrt(n int) float32 { return float32(math.Sqrt(float64(n))) }
