package lexicon

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/internal/text/english"
)

// languageEvidence counts the words of a text, and those that show it to be English or not.
type languageEvidence struct{ words, english, other int }

// commonWords maps frequent words to whether they are English.
var commonWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, line := range builtIn("languages") {
		for _, word := range line.Words {
			words[word] = line.Section == "english"
		}
	}
	return words
})

// InEnglish returns the English sentences of a text, or false if the text as a whole is in
// another language. What shows nothing either way is English.
func (l Lexicon) InEnglish(sentences []english.Sentence) (kept []english.Sentence, ok bool) {
	var whole languageEvidence
	for _, s := range sentences {
		e := l.languageEvidence(s.Tokens)
		if whole = (languageEvidence{whole.words + e.words, whole.english + e.english, whole.other + e.other}); !e.notEnglish() {
			kept = append(kept, s)
		}
	}
	return kept, !whole.notEnglish()
}

func (e languageEvidence) notEnglish() bool {
	return e.other > e.english || e.other == e.english && e.other > 1 || e.words >= minWords && e.english*rareShare < e.words
}

func (l Lexicon) languageEvidence(tokens []english.Token) (e languageEvidence) {
	for i, t := range tokens {
		first, _ := utf8.DecodeRuneInString(t.Word)
		if !unicode.IsLetter(first) {
			continue
		}
		switch isEnglish, common := commonWords()[t.Word]; {
		case isEnglish, !common && len(t.Word) > 3 && l[t.Word].Class != 0:
			e.english++
		case first > unicode.MaxLatin1 && !unicode.Is(unicode.Latin, first):
			e.other += 1 + len(t.Word)/bytesPerWord
		case t.Capital && i > 0:
			continue // a name: "El Pollo Loco"
		case common:
			e.other++
		case len(t.Word) <= 2:
			continue // many languages have "a", "in" and "no"
		}
		e.words++
	}
	return e
}

const (
	// bytesPerWord is about the length of a word in scripts that have no spaces.
	bytesPerWord = 12
	// A text of minWords words or more is not English if fewer than one in rareShare is known to be.
	minWords, rareShare = 8, 10
)
