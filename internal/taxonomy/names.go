// Package taxonomy holds what is known of aspects from their names alone: which
// spellings are one name, the parents that a compound's words suggest, and a small
// thesaurus. Both building an aspect tree and looking names up in one use it.
package taxonomy

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/seer-toolkit/seer/internal/text/english"
)

// Key normalises a name, so that its spellings compare equal: "Battery Life" and
// "battery_life", "strings" and "string", "touch-pad" and "touchpads". A key need not be a word.
func Key(name string) string {
	parts := Words(name)
	if len(parts) == 0 {
		return strings.TrimSpace(name)
	}
	return keyOf(parts)
}

// keyOf returns the Key of a name that has been split into one or more words.
func keyOf(parts []string) string {
	last := len(parts) - 1
	if last == 0 {
		return english.Singular(parts[0])
	}
	return strings.Join(parts[:last], "") + english.Singular(parts[last])
}

// Words splits a name into lower-case words. "+" and "#" count as letters, since
// they tell "c++" and "c#" from "c".
func Words(name string) []string {
	return strings.FieldsFunc(norm.NFC.String(strings.ToLower(name)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '+' && r != '#'
	})
}
