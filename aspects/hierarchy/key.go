package hierarchy

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/seer-toolkit/seer/internal/text/english"
)

// Key returns what the spellings of one name have in common: "Battery Life" and
// "battery_life", "strings" and "string", "touch-pad" and "touchpads" each share
// a key. It is for comparing, and need not be a word.
func Key(name string) string {
	parts := words(name)
	if len(parts) == 0 {
		return strings.TrimSpace(name)
	}
	return keyOf(parts)
}

// keyOf returns the Key of a name that has been cut into one or more words.
func keyOf(parts []string) string {
	last := len(parts) - 1
	if last == 0 {
		return english.Singular(parts[0])
	}
	return strings.Join(parts[:last], "") + english.Singular(parts[last])
}

// words cuts a name into lower-case words. "+" and "#" count as letters, since
// they tell "c++" and "c#" from "c".
func words(name string) []string {
	return strings.FieldsFunc(norm.NFC.String(strings.ToLower(name)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '+' && r != '#'
	})
}
