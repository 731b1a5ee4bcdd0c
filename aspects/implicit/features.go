package implicit

import (
	"math"
	"slices"
	"strconv"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/aspects/lexicon"
	"github.com/seer-toolkit/seer/corpus"
)

// How the words around an opinion count.
const (
	window     = 3  // tokens on each side are near it
	reach      = 40 // tokens on each side are read at all
	stemLength = 5  // bytes of a word stand for all its forms
)

// The values of features, where the opinion's own are 1. sentenceValue is the
// length of the vector of all the sentence's words.
const (
	classValue    = 0.5
	nextValue     = 0.5
	nearValue     = 0.3
	sentenceValue = 1.2
)

// around returns the tokens before and after a mention's opinion. With no span
// to go by, all are after it.
func around(m corpus.Mention) (before, after []string) {
	before = corpus.Tokens(corpus.Spoken(m.Text[:m.OpinionSpan.Start]))
	after = corpus.Tokens(corpus.Spoken(m.Text[m.OpinionSpan.End:]))
	return before[max(0, len(before)-reach):], after[:min(len(after), reach)]
}

func stem(word string) string { return word[:min(len(word), stemLength)] }

// describe calls yield with the features of a mention: its opinion, the words
// near that, and those of its sentence. The aspect's own name is left out, since
// the sentences to be judged have none.
func describe(m corpus.Mention, yield func(name string, value float32)) {
	own := yield
	if m.AspectSpan.Empty() {
		// Where some training sentences name no aspect either, a second copy of each
		// feature learns how those differ (Daumé, 2007).
		own = func(name string, value float32) { yield(name, value); yield("unnamed "+name, value) }
	}
	before, after := around(m)
	own("bias", 1)
	own("opinion "+m.Opinion, 1)
	if property := propertyOf(m, before); property != "" {
		own("property "+property, 1)
	}
	parts := corpus.Tokens(corpus.Spoken(m.Opinion))
	for _, word := range parts {
		own("stem "+stem(word), 1/float32(math.Sqrt(float64(len(parts)))))
		own("class "+strconv.Itoa(int(lexicon.English()[word].Class)), classValue) // for words that train lacks
	}
	if len(after) > 0 {
		own("next "+after[0], nextValue)
	}
	name := corpus.Tokens(corpus.Spoken(m.Aspect))
	for i, word := range name {
		name[i] = hierarchy.Key(word)
	}
	each := sentenceValue / float32(math.Sqrt(float64(len(before)+len(after)+1)))
	for i, word := range slices.Concat(before, after) {
		if slices.ContainsFunc(name, func(key string) bool { return key != "" && key[0] == word[0] && key == hierarchy.Key(word) }) {
			continue
		}
		own("word "+stem(word), each)
		if len(before)-window <= i && i < len(before)+window {
			own("near "+stem(word), nearValue)
		}
	}
}
