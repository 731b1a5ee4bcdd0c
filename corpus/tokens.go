package corpus

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Name returns the form that aspects and opinions have in a Mention:
// "Battery Life" becomes "battery_life".
func Name(words string) string {
	return strings.Join(strings.Fields(strings.ToLower(words)), "_")
}

// Spoken returns a Name as people write it: "battery_life" becomes "battery life".
func Spoken(name string) string { return strings.ReplaceAll(name, "_", " ") }

var clitics = []string{"n't", "'s", "'m", "'re", "'ve", "'ll", "'d"}

// Tokens cuts text into lower-case tokens in the style of a profile's sentence
// column: HTML entities decoded, punctuation apart, "isn't" as "is" and "n't".
// English that is already in that style comes back unchanged.
func Tokens(text string) []string {
	text = strings.ReplaceAll(strings.ToLower(html.UnescapeString(text)), "’", "'")
	tokens := make([]string, 0, len(text)/4+1)
	for field := range strings.FieldsSeq(text) {
		for field != "" {
			n := tokenLength(field)
			tokens = append(tokens, field[:n])
			field = field[n:]
		}
	}
	return tokens
}

// tokenLength returns the length of the first token of s, which has no spaces.
func tokenLength(s string) int {
	if n := cliticLength(s); n > 0 {
		return n
	}
	first, n := utf8.DecodeRuneInString(s)
	if !inWord(first) {
		return n
	}
	for previous := first; n < len(s) && cliticLength(s[n:]) == 0; {
		r, size := utf8.DecodeRuneInString(s[n:])
		next, _ := utf8.DecodeRuneInString(s[n+size:])
		joins := r == '\'' && inWord(next) || r == '.' && unicode.IsDigit(previous) && unicode.IsDigit(next)
		if !inWord(r) && !joins {
			break
		}
		previous, n = r, n+size
	}
	return n
}

func cliticLength(s string) int {
	if s[0] != '\'' && s[0] != 'n' {
		return 0
	}
	for _, c := range clitics {
		if rest, ok := strings.CutPrefix(s, c); ok {
			if next, _ := utf8.DecodeRuneInString(rest); !inWord(next) {
				return len(c)
			}
		}
	}
	return 0
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
