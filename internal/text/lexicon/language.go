package lexicon

import (
	"sync"
	"unicode"
	"unicode/utf8"
)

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

// Language is what a word shows of the language of its text.
type Language uint8

const (
	noLanguage      Language = iota // a number, a mark, or a word as short as "a", "in" and "no", which many languages have
	englishWord                     // one that is common in English, or in the lexicon
	otherScript                     // one in letters other than Latin ones
	foreignWord                     // one that is common in another language
	unknownLanguage                 // any other
)

// LanguageOf returns what a word in lower case shows.
func (l Lexicon) LanguageOf(word string) Language {
	first, _ := utf8.DecodeRuneInString(word)
	switch isEnglish, common := commonWords()[word]; {
	case !unicode.IsLetter(first):
		return noLanguage
	case isEnglish, !common && len(word) > 3 && l[word].Class != 0:
		return englishWord
	case first > unicode.MaxLatin1 && !unicode.Is(unicode.Latin, first):
		return otherScript
	case common:
		return foreignWord
	case len(word) <= 2:
		return noLanguage
	}
	return unknownLanguage
}

// LanguageEvidence counts the words of a text, and those that show it to be English or not.
type LanguageEvidence struct{ words, english, other int }

// Add counts a word. isName is set for one with a capital inside a sentence, as in "El Pollo Loco".
func (e *LanguageEvidence) Add(word string, language Language, isName bool) {
	switch {
	case language == englishWord:
		e.english++
	case language == otherScript:
		e.other += 1 + len(word)/bytesPerWord
	case language == noLanguage, isName:
		return
	case language == foreignWord:
		e.other++
	}
	e.words++
}

// Merge adds the evidence of another part of the text.
func (e *LanguageEvidence) Merge(part LanguageEvidence) {
	*e = LanguageEvidence{e.words + part.words, e.english + part.english, e.other + part.other}
}

// NotEnglish reports whether the text is in another language. What shows nothing either way is English.
func (e *LanguageEvidence) NotEnglish() bool {
	return e.other > e.english || e.other == e.english && e.other > 1 || e.words >= minWords && e.english*rareShare < e.words
}

const (
	// bytesPerWord is about the length of a word in scripts that have no spaces.
	bytesPerWord = 12
	// A text of minWords words or more is not English if fewer than one in rareShare is known to be.
	minWords, rareShare = 8, 10
)
