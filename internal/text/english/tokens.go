// Package english cuts review text into sentences and words that keep their
// byte offsets, tags them, and knows the singular of a noun.
package english

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/corpus"
)

// Token is a word, a number or a mark. "isn't" is the tokens "is" and "n't",
// "top-notch" is one token, and so is a run of one mark, such as "...".
type Token struct {
	// Word is in lower case, with HTML entities decoded and quotes straight.
	Word string
	// Tag is the Penn Treebank part of speech, once [Tag] has run.
	Tag string
	// Span points into the text that was given to [Sentences].
	Span corpus.Span
	// Capital is set where the word starts with a capital and is no acronym, as "LEDs" is.
	Capital bool
}

// IsWord reports whether t is a word or a number, and not a mark.
func (t Token) IsWord() bool {
	r, _ := utf8.DecodeRuneInString(t.Word)
	return inWord(r) || r == '\'' && len(t.Word) > 1 && t.Word[1] != '\''
}

// Longest HTML entity and longest piece of markup that are recognised, in bytes.
const (
	maxEntity = 10
	maxMarkup = 500
)

// runeAt decodes the character or HTML entity at text[i:]. It returns size 0 at the end.
func runeAt(text string, i int) (r rune, size int) {
	if i >= len(text) {
		return 0, 0
	}
	if c := text[i]; c < utf8.RuneSelf && c != '&' {
		return rune(c), 1
	}
	r, size = utf8.DecodeRuneInString(text[i:])
	if r == '&' {
		if n := strings.IndexByte(text[i:min(i+maxEntity, len(text))], ';') + 1; n > 0 {
			if decoded := html.UnescapeString(text[i : i+n]); utf8.RuneCountInString(decoded) == 1 {
				r, _ = utf8.DecodeRuneInString(decoded)
				size = n
			}
		}
	}
	switch r {
	case '’', '‘', '´':
		r = '\''
	case '“', '”':
		r = '"'
	case '–', '—':
		r = '‒' // one dash, which unlike a hyphen never joins words
	}
	return r, size
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// markupLength returns the length of the HTML tag, or of Amazon's
// [[ASIN:...]], at the start of s, or 0 if there is none.
func markupLength(s string) int {
	s = s[:min(len(s), maxMarkup)]
	if strings.HasPrefix(s, "[[") {
		if n := strings.Index(s, "]]"); n > 0 {
			return n + len("]]")
		}
	}
	if len(s) > 2 && s[0] == '<' && (s[1] == '/' || s[1] < utf8.RuneSelf && unicode.IsLetter(rune(s[1]))) {
		if n := strings.IndexAny(s[1:], "<>") + 1; s[n] == '>' {
			return n + 1
		}
	}
	return 0
}

// tokenAt returns the token that starts at text[start], which is no space.
func tokenAt(text string, start int) Token {
	first, size := runeAt(text, start)
	end := start + size
	switch n := cliticLength(text, start); {
	case n > 0:
		end = start + n
	case inWord(first):
		end = wordEnd(text, first, end)
	default:
		for r, n := runeAt(text, end); n > 0 && r == first && markupLength(text[end:]) == 0; r, n = runeAt(text, end) {
			end += n
		}
	}
	raw := text[start:end]
	t := Token{Word: normalise(raw), Span: corpus.Span{Start: start, End: end}}
	t.Capital = unicode.IsUpper(first) && strings.ContainsFunc(strings.TrimSuffix(raw, "s"), unicode.IsLower)
	return t
}

// wordEnd returns the end of the word whose first character, previous, ends at i.
func wordEnd(text string, previous rune, i int) int {
	for {
		r, size := runeAt(text, i)
		if (r == '\'' || r|0x20 == 'n') && cliticLength(text, i) > 0 {
			return i
		}
		if unicode.IsUpper(r) && unicode.IsLower(previous) && opensSentence(text[i:]) {
			return i // a line break was lost: "good toneThe case"
		}
		if !inWord(r) {
			next, _ := runeAt(text, i+size)
			number := (r == '.' || r == ',' || r == '/' || r == ':') && unicode.IsDigit(previous) && unicode.IsDigit(next)
			if !number && (r != '-' && r != '\'' || !inWord(next)) {
				return i
			}
		}
		previous, i = r, i+size
	}
}

// cliticLength returns the length of the "n't", "'s" or the like at text[start:], or 0.
func cliticLength(text string, start int) int {
	if r, _ := runeAt(text, start); r != '\'' && r|0x20 != 'n' {
		return 0
	}
next:
	for _, clitic := range [...]string{"n't", "'s", "'m", "'re", "'ve", "'ll", "'d"} {
		i := start
		for _, want := range clitic {
			r, size := runeAt(text, i)
			if unicode.ToLower(r) != want {
				continue next
			}
			i += size
		}
		if r, _ := runeAt(text, i); !inWord(r) {
			return i - start
		}
	}
	return 0
}

func normalise(raw string) string {
	if !strings.ContainsFunc(raw, func(r rune) bool { return r == '&' || r >= utf8.RuneSelf }) {
		return strings.ToLower(raw)
	}
	var word strings.Builder
	for i := 0; i < len(raw); {
		r, size := runeAt(raw, i)
		word.WriteRune(unicode.ToLower(r))
		i += size
	}
	return word.String()
}
