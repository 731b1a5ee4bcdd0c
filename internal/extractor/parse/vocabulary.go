package parse

import (
	"strings"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
	"github.com/seer-toolkit/seer/internal/text/memo"
	"github.com/seer-toolkit/seer/internal/text/pos"
)

// cachedWords is how many words a Parser keeps the wordInfo of.
const cachedWords = 1 << 16

// wordInfo is all that is known of a word apart from its context, so that a token is looked up once.
type wordInfo struct {
	language       lexicon.Language
	isWord, isLink bool
	// continuesPhrase is set unless no set phrase has the word after its first.
	continuesPhrase bool
	entry           lexicon.Entry
	singular        string
	features        pos.Word
}

// token is a token with what is known of its word.
type token struct {
	english.Token
	*wordInfo
}

// newVocabulary returns the cache in which words are looked up.
func newVocabulary(words lexicon.Lexicon) *memo.Cache[wordInfo] {
	continuing := map[string]bool{}
	for phrase := range words {
		if _, rest, ok := strings.Cut(phrase, "_"); ok {
			for word := range strings.SplitSeq(rest, "_") {
				continuing[word] = true
			}
		}
	}
	return memo.New(cachedWords, func(word string) wordInfo {
		t := english.Token{Word: word}
		return wordInfo{
			language: words.LanguageOf(word), isWord: t.IsWord(), isLink: t.IsLink(), continuesPhrase: continuing[word] || strings.Contains(word, "_"),
			entry: words[word], singular: english.Singular(word), features: pos.Describe(word),
		}
	})
}

// tag is a quicker [english.Tag].
func tag(tokens []token) {
	if pos.Tag(len(tokens), func(i int) *pos.Word { return &tokens[i].features }, func(i int, tag string) { tokens[i].Tag = tag }) {
		return
	}
	plain := make([]english.Token, len(tokens))
	for i := range tokens {
		plain[i] = tokens[i].Token
	}
	english.Tag(plain)
	for i := range tokens {
		tokens[i].Tag = plain[i].Tag
	}
}
