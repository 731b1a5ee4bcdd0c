// Package wording judges sentences as a reader would: whether one stands alone,
// whether two say the same, and how usual its words are for an aspect.
package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Among reports whether word is in list, whose words each have a space on both sides.
func Among(word, list string) bool {
	for at := 0; word != ""; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		if at += i; list[at-1] == ' ' && list[at+len(word)] == ' ' {
			return true
		}
	}
	return false
}

// Words returns the tokens that are not punctuation.
func Words(tokens []string) []string {
	words := make([]string, 0, len(tokens))
	for _, token := range tokens {
		if IsWord(token) {
			words = append(words, token)
		}
	}
	return words
}

// IsWord reports whether a token ends in a letter or a digit, as "tone" and "'s" do.
func IsWord(token string) bool {
	last, _ := utf8.DecodeLastRuneInString(token)
	return unicode.IsLetter(last) || unicode.IsDigit(last) || unicode.IsMark(last)
}
