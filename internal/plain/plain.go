// Package plain keeps other people's text from acting as anything but text.
package plain

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// IsControl reports whether r is a control character, as the start of every escape
// sequence is, or one of the marks that reverse the direction of text.
func IsControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

func printable(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case IsControl(r):
		return unicode.ReplacementChar
	}
	return r
}

// Line makes text safe to print on one line of a terminal. White space becomes
// a space, and whatever else IsControl becomes U+FFFD.
func Line(text string) string { return strings.Map(printable, text) }

// Sprintf formats a Line for people to read, in which an int is written as 22,290.
func Sprintf(format string, args ...any) string {
	for i, arg := range args {
		if n, ok := arg.(int); ok {
			args[i] = grouped(n)
		}
	}
	return Line(fmt.Sprintf(format, args...))
}

type grouped int

func (g grouped) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, humanize.Comma(int64(g))) }

// Lines returns a writer that passes each line on to w as Line makes it.
func Lines(w io.Writer) io.Writer {
	return transform.NewWriter(w, runes.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return printable(r)
	}))
}

// Cell makes text safe in a CSV report: an apostrophe goes before anything that
// a spreadsheet would run as a formula.
func Cell(text string) string {
	if text != "" && strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return "'" + text
	}
	return text
}
