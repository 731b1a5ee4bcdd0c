package english

import (
	"strings"

	"github.com/seer-toolkit/seer/internal/text/memo"
	"github.com/seer-toolkit/seer/internal/text/pos"
)

var features = memo.Func(1<<15, pos.Describe)

// Tag sets the part of speech of each token of one sentence. The tagger sees
// lower case, since a review's capitals are as often shouting as names. Tag is
// safe for concurrent use.
func Tag(tokens []Token) {
	pos.Tag(len(tokens), func(i int) *pos.Word { return features(tokens[i].Word) }, func(i int, tag string) { tokens[i].Tag = tag })
}

// IsNoun reports whether t is tagged as a noun.
func (t Token) IsNoun() bool { return strings.HasPrefix(t.Tag, "NN") && t.IsWord() }

// IsAdjective reports whether t is tagged as an adjective.
func (t Token) IsAdjective() bool { return strings.HasPrefix(t.Tag, "JJ") }

// IsVerb reports whether t is tagged as a verb.
func (t Token) IsVerb() bool { return strings.HasPrefix(t.Tag, "VB") }

// NounPhrases returns the longest runs of adjectives and nouns that end in a
// noun, as slices of the tagged tokens.
func NounPhrases(tokens []Token) [][]Token {
	var phrases [][]Token
	for i := 0; i < len(tokens); i++ {
		start := i
		for i < len(tokens) && tokens[i].IsAdjective() {
			i++
		}
		nouns := i
		for i < len(tokens) && tokens[i].IsNoun() {
			i++
		}
		if i > nouns {
			phrases = append(phrases, tokens[start:i])
			i--
		}
	}
	return phrases
}
