package english

import (
	"strings"
	"sync"

	"github.com/jdkato/prose/v3/tag"
)

// tagger is prose's averaged perceptron, which was trained on the English Web Treebank.
var tagger = sync.OnceValue(func() *tag.Tagger {
	t, err := tag.New()
	if err != nil {
		panic(err) // the model is compiled in
	}
	return t
})

// Tag sets the part of speech of each token of one sentence. The tagger sees
// lower case, since a review's capitals are as often shouting as names. Tag is
// safe for concurrent use.
func Tag(tokens []Token) {
	words := make([]tag.Token, len(tokens))
	for i, t := range tokens {
		words[i].Text = t.Word
		if t.Word == "i" {
			words[i].Text = "I"
		}
	}
	tagger().TagTokens(words)
	for i := range tokens {
		tokens[i].Tag = words[i].Tag
	}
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
