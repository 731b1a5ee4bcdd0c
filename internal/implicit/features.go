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

// opinion is a mention with the tokens before and after its opinion. If that has no span, all are after it.
type opinion struct {
	corpus.Mention
	before, after []string
}

func readOpinion(m corpus.Mention) *opinion {
	before := corpus.Tokens(corpus.Spoken(m.Text[:m.OpinionSpan.Start]))
	after := corpus.Tokens(corpus.Spoken(m.Text[m.OpinionSpan.End:]))
	return &opinion{m, before[max(0, len(before)-contextWindow):], after[:min(len(after), contextWindow)]}
}

func stem(word string) string { return word[:min(len(word), stemLength)] }

func isClauseBoundary(word string) bool {
	return word == "and" || strings.Trim(word, ",;:.!()") == "" || lexicon.English()[word].Is(lexicon.Contrast|lexicon.Subordinator)
}

// eachFeature calls yield with the features of a mention: its opinion, the words of its sentence,
// and those of its clause again, at 1/√distance from the opinion. A name lasts only for its call.
func (m *opinion) eachFeature(yield func(name []byte, value float32)) {
	const unnamed = "unnamed "
	buffer := append(make([]byte, 0, 64), unnamed...)
	own := func(kind, word string, value float32) {
		name := append(append(buffer, kind...), word...)
		// Where some training sentences name no aspect either, a second copy of each
		// feature learns how those differ (Daumé, 2007).
		if yield(name[len(unnamed):], value); m.AspectSpan.Empty() {
			yield(name, unnamedScale*value)
		}
	}
	own("bias", "", 1)
	own("opinion ", m.Opinion, opinionValue)
	if property := propertyOf(m.Mention, m.before); property != "" {
		own("property ", property, 1)
	}
	parts := corpus.Tokens(corpus.Spoken(m.Opinion))
	for _, word := range parts {
		own("stem ", stem(word), 1/sqrt(len(parts)))
		own("class ", strconv.Itoa(int(lexicon.English()[word].Class)), classValue) // for words that train lacks
	}
	if len(m.after) > 0 {
		own("next ", m.after[0], nextValue)
	}
	name, each := corpus.Tokens(corpus.Spoken(m.AspectSpan.Of(m.Text))), sentenceValue/sqrt(len(m.before)+len(m.after)+1)
	backwards := slices.Clone(m.before)
	slices.Reverse(backwards)
	for _, side := range [...][]string{backwards, m.after} {
		inClause := true
		for i, word := range side {
			share := float32(1)
			if slices.Contains(name, word) {
				share = aspectWordScale
			}
			own("word ", stem(word), share*each)
			if inClause = inClause && !isClauseBoundary(word); inClause {
				own("clause ", stem(word), share/sqrt(i+1))
			}
		}
	}
}

func sqrt(n int) float32 { return float32(math.Sqrt(float64(n))) }
