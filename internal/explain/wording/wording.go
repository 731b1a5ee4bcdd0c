// Package wording judges sentences as a reader would: whether one stands alone,
// whether two say the same, and how usual its words are for an aspect.
package wording

import (
	_ "embed"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/internal/text/wordlist"
)

//go:embed words.txt
var wordsText string

// The sections of words.txt.
var (
	lists             = wordlist.Sets(wordsText)
	connectives       = lists["connective"]
	anaphoricOpenings = lists["anaphoric opening"]
	hedges            = lists["hedge"]
	danglingWords     = lists["dangling"]
	auxiliaries       = lists["auxiliary"]
	subjects          = lists["subject"]
	stopWords         = lists["stop word"]
	genericOpinions   = lists["generic opinion"]
	generalAspects    = lists["general aspect"]
	fillers           = lists["filler"]
)

// Words returns the tokens that are not punctuation, with "high-quality" as two.
func Words(tokens []string) []string {
	words := make([]string, 0, len(tokens))
	for _, token := range tokens {
		if !IsWord(token) {
			continue
		}
		if !strings.Contains(token, "-") {
			words = append(words, token)
		} else {
			words = append(words, strings.FieldsFunc(token, func(r rune) bool { return r == '-' })...)
		}
	}
	return words
}

// IsWord reports whether a token ends in a letter or a digit, as "tone" and "'s" do.
func IsWord(token string) bool {
	last, _ := utf8.DecodeLastRuneInString(token)
	return unicode.IsLetter(last) || unicode.IsDigit(last) || unicode.IsMark(last)
}
