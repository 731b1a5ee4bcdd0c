// Package plain keeps other people's text from acting as anything but text.
package plain

import (
	"strings"
	"unicode"
)

// Line makes text safe to print on one line of a terminal. White space becomes
// a space; other control characters, which include the start of every escape
// sequence, and the marks that reverse the direction of text become U+FFFD.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Cell makes text safe in a CSV report: an apostrophe goes before anything that
// a spreadsheet would run as a formula.
func Cell(text string) string {
	if text != "" && strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return "'" + text
	}
	return text
}
