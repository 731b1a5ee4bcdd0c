// Package clean turns a review as a shop stored it into the text that its author
// meant: no markup, escapes or mojibake, and no line break inside a sentence.
package clean

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// maxLayers is how many times over a text may have been escaped or wrongly decoded.
const maxLayers = 8

// Text returns a review as plain text, in which a blank line separates paragraphs and
// there is no other line break. Links and e-mail addresses stay, and so do spaces at either
// end. Cleaning a clean text changes nothing.
func Text(raw string) string {
	text := raw
	for layer := 0; layer < maxLayers && !isPlain(text); layer++ {
		before := text
		text = stripMarkup(Entities(unescapeBackslashes(strings.Map(visible, repairMojibake(strings.ReplaceAll(text, "\r\n", "\n"))))))
		if text == before {
			break
		}
	}
	return repairContractions(unwrap(text))
}

// isPlain reports whether a text is all printable ASCII and newlines, with no sign of an escape or of markup.
func isPlain(text string) bool {
	for i := range len(text) {
		if !plainBytes[text[i]] {
			return false
		}
	}
	return true
}

var plainBytes = func() (plain [256]bool) {
	for b := ' '; b <= '~'; b++ {
		plain[b] = !strings.ContainsRune(`\&<[`, b)
	}
	plain['\n'] = true
	return plain
}()

// visible is a mapping for strings.Map that drops invisible characters, and leaves one kind of space.
func visible(r rune) rune {
	switch {
	case ' ' <= r && r <= '~', r == '\n', r == lineBreakTag, r == '\u200c', r == '\u200d': // the last two shape emoji and some scripts
		return r
	case r == '\r', r == '\f', r == '\u2028', r == '\u2029':
		return '\n'
	case unicode.IsSpace(r):
		return ' '
	case r < ' ', r == '\x7f', unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

// backslashEscape matches an escape of JSON or SQL, or a Windows path, which has none.
var backslashEscape = regexp.MustCompile(`\b[A-Z]:\\[A-Za-mo-qs-z]\S*|\b[C-F]:\\\S*|\\+(r\\+n|[nrt"']|u[0-9a-fA-F]{4})`)

// unescapeBackslashes reads the \n, \" and \u2019 that an export left in a text.
func unescapeBackslashes(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return backslashEscape.ReplaceAllStringFunc(text, func(match string) string {
		switch escape := strings.TrimLeft(match, `\`); escape[0] {
		case 'n', 'r':
			return "\n"
		case 't':
			return " "
		case 'u':
			char, _ := strconv.Unquote(`"\` + escape + `"`) // half of a surrogate pair, mostly an emoji's, is dropped
			return char
		default:
			return escape
		}
	})
}
