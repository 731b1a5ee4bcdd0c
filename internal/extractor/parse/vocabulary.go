package parse

import (
	"strings"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
	"github.com/seer-toolkit/seer/internal/text/memo"
	"github.com/seer-toolkit/seer/internal/text/pos"
)

// cachedWords is how many words a Parser keeps the wordInfo of.
const cachedWords = 1 << 17

// wordInfo is all that is known of a word apart from its context, so that a token is looked up once.
type wordInfo struct {
	features       pos.Word
	language       lexicon.Language
	isWord, isLink bool
	// continuesPhrase is set unless no set phrase has the word after its first.
	continuesPhrase bool
	entry           lexicon.Entry
	singular        string
}

// token is a token with what is known of its word.
type token struct {
	english.Token
	*wordInfo
}

// describe returns the part of a word's wordInfo that parser.parse needs.
func describe(words lexicon.Lexicon, word string) wordInfo {
	t := english.Token{Word: word}
	return wordInfo{entry: words[word], isWord: t.IsWord(), isLink: t.IsLink(), continuesPhrase: true}
}

// newVocabulary returns the function that looks words up.
func newVocabulary(words lexicon.Lexicon) func(word string) *wordInfo {
	continuing := map[string]bool{}
	for phrase := range words {
		if _, rest, ok := strings.Cut(phrase, "_"); ok {
			for word := range strings.SplitSeq(rest, "_") {
				continuing[word] = true
			}
		}
	}
	return memo.Func(cachedWords, func(word string) wordInfo {
		info := describe(words, word)
		info.features, info.language, info.singular = pos.Describe(word), words.LanguageOf(word), english.Singular(word)
		info.continuesPhrase = continuing[word] || strings.Contains(word, "_")
		return info
	})
}

// tag sets the part of speech of each token of a sentence.
func tag(tokens []token) {
	pos.Tag(len(tokens), func(i int) *pos.Word { return &tokens[i].features }, func(i int, tag string) { tokens[i].Tag = tag })
}
