package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
)

// The first two tokens of a vocabulary.
const (
	boundary int32 = iota // starts and ends a sentence
	unknown
)

const (
	// commonWords is how many of the most frequent words are known. The words of as
	// many aspects are known too, since a generator that cannot name one cannot cover it.
	commonWords, commonAspects = 2500, 1500
	// minCount is how often a common word must occur, so that training meets some unknown ones.
	minCount = 2
)

// vocabulary numbers the tokens that a generator reads and writes.
type vocabulary struct {
	ids map[string]int32
	// tokens has each as it is written, with a space before it if train mostly has one.
	tokens []string
}

func newVocabulary(mentions []corpus.Mention) *vocabulary {
	counts, spaced, aspects := map[string]int{}, map[string]int{}, map[string]int{}
	for _, m := range mentions {
		aspects[m.Aspect]++
		lower := " " + strings.ToLower(m.Text)
		for _, token := range corpus.Tokens(m.Text) {
			if counts[token]++; strings.Contains(lower, " "+token) {
				spaced[token]++
			}
		}
	}
	words := slices.DeleteFunc(mostFrequent(counts, commonWords), func(word string) bool { return counts[word] < minCount })
	for _, aspect := range mostFrequent(aspects, commonAspects) {
		words = append(words, corpus.Tokens(corpus.Spoken(aspect))...)
	}
	v := &vocabulary{ids: map[string]int32{}, tokens: make([]string, unknown+1)}
	for _, word := range words {
		if _, known := v.ids[word]; known {
			continue
		}
		if v.ids[word] = int32(len(v.tokens)); 2*spaced[word] >= counts[word] {
			word = " " + word
		}
		v.tokens = append(v.tokens, word)
	}
	return v
}

// mostFrequent returns up to n keys, the highest count first and ties in alphabetical order.
func mostFrequent(counts map[string]int, n int) []string {
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return keys[:min(n, len(keys))]
}

// encode returns the first tokens of a text, up to a limit.
func (v *vocabulary) encode(text string, limit int) []int32 {
	tokens := corpus.Tokens(text)
	ids := make([]int32, min(limit, len(tokens)))
	for i := range ids {
		ids[i] = max(v.ids[tokens[i]], unknown)
	}
	return ids
}

func (v *vocabulary) text(ids []int32) string {
	var text strings.Builder
	for _, id := range ids {
		text.WriteString(v.tokens[id])
	}
	return strings.TrimSpace(text.String())
}
