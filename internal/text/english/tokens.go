// Package english cuts review text into sentences and words that keep their
// byte offsets, tags them, and knows the singular of a noun.
package english

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/memo"
)

// Span is the half-open byte range [Start, End) of a text.
type Span struct{ Start, End int }

// Of returns the part of text that s covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Token is a word, a number or a mark. "isn't" is the tokens "is" and "n't",
// "top-notch", "battery_life" and "1,000" are one token, and so is a link, or a run of one mark, such as "...".
type Token struct {
	// Word is in lower case, with quotes straight.
	Word string
	// Tag is the Penn Treebank part of speech, once [Tag] has run.
	Tag string
	// Span points into the text that was given to [Sentences].
	Span Span
	// Capital is set where the word starts with a capital and is no acronym, as "LEDs" is.
	Capital bool
}

// IsWord reports whether t is a word or a number, and not a mark.
func (t Token) IsWord() bool {
	r, _ := utf8.DecodeRuneInString(t.Word)
	return inWord(r) || r == '\'' && len(t.Word) > 1 && t.Word[1] != '\''
}

func (t Token) isNumber() bool { return '0' <= t.Word[0] && t.Word[0] <= '9' }

// Words returns the Word of each token of a text. Words that are joined by spaces come back unchanged.
func Words(text string) []string { return AppendWords(make([]string, 0, len(text)/4+1), text) }

// AppendWords appends the [Words] of a text.
func AppendWords(words []string, text string) []string {
	for t := (Token{}); t.next(text); {
		words = append(words, t.Word)
	}
	return words
}

// next makes t the token of text that follows it, and reports whether there is one. Emoji are none.
func (t *Token) next(text string) bool {
	for at := t.Span.End; at < len(text); {
		if text[at] == ' ' {
			at++
		} else if t.readPlain(text, at) {
			return true
		} else if r, size := runeAt(text, at); unicode.IsSpace(r) || clean.IsEmoji(r) {
			at += size
		} else {
			*t = tokenAt(text, at)
			return true
		}
	}
	return false
}

// readPlain is a short cut for tokenAt. It reads the commonest tokens, if one starts at text[start]: ASCII letters
// with no capital but the first, or a comma or a full stop, before a space or before one of those marks and a space.
func (t *Token) readPlain(text string, start int) bool {
	first, end := text[start], start+1
	if 'a' <= first|0x20 && first|0x20 <= 'z' {
		for end < len(text) && 'a' <= text[end] && text[end] <= 'z' {
			end++
		}
	} else if first != ',' && first != '.' {
		return false
	}
	after := end
	if after < len(text) && first >= 'A' && (text[after] == ',' || text[after] == '.') {
		after++
	}
	if after < len(text) && text[after] != ' ' {
		return false
	}
	t.Word, t.Span, t.Capital = text[start:end], Span{start, end}, false
	if 'A' <= first && first <= 'Z' {
		t.Word, t.Capital = *lowerCase.Get(t.Word), len(strings.TrimSuffix(t.Word, "s")) > 1
	}
	return true
}

// lowerCase spares an allocation for each word with a capital.
var lowerCase = memo.New(1<<14, strings.ToLower)

// runeAt decodes and normalises the character at text[i:]. It returns size 0 at the end.
func runeAt(text string, i int) (r rune, size int) {
	r, size = utf8.DecodeRuneInString(text[min(i, len(text)):])
	return normalise(r), size
}

// normalise makes quotes straight.
func normalise(r rune) rune {
	switch r {
	case '’', '‘', '´', 'ʼ', '′', '＇', '`':
		return '\''
	case '“', '”':
		return '"'
	case '–', '—':
		return '‒' // one dash, which unlike a hyphen never joins words
	}
	return r
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && !clean.IsEmoji(r)
}

// linkStart matches enough of a web or e-mail address to tell that it is one.
var linkStart = regexp.MustCompile(`^(?i:https?://|www\.|[\w.+-]+@[\w-]+\.|[\w.-]+\.(com|net|org|edu|gov|biz|io|ly|co\.uk)\b)`)

// maxLinkStart is how far into an address, in bytes, linkStart looks.
const maxLinkStart = 100

// linkLength returns the length of the web or e-mail address that s starts with, or 0.
func linkLength(s string) int {
	start, _, _ := strings.Cut(s[:min(len(s), maxLinkStart)], " ")
	inner := start[:len(start)-1]
	if !strings.Contains(inner, ".") && !strings.Contains(inner, ":") || !linkStart.MatchString(start) { // the pattern is slow, so it comes last
		return 0
	}
	if end := strings.IndexAny(s, " \n\"<>()"); end >= 0 {
		s = s[:end]
	}
	return len(strings.TrimRightFunc(s, func(r rune) bool { return !inWord(r) && r != '/' && r != '=' }))
}

// IsLink reports whether t is a web or e-mail address.
func (t Token) IsLink() bool {
	return strings.Contains(t.Word, ".") && linkLength(t.Word) == len(t.Word)
}

// tokenAt returns the token that starts at text[start], which is no space.
func tokenAt(text string, start int) Token {
	first, size := runeAt(text, start)
	end := start + size
	switch n := cliticLength(text, start); {
	case n > 0:
		end = start + n
	case inWord(first):
		if end = wordEnd(text, first, end); end < len(text) && text[end] != ' ' {
			end = max(end, start+linkLength(text[start:]))
		}
	default:
		for r, n := runeAt(text, end); n > 0 && r == first; r, n = runeAt(text, end) {
			end += n
		}
	}
	raw := text[start:end]
	t := Token{Word: strings.ToLower(strings.Map(normalise, raw)), Span: Span{Start: start, End: end}}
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
			if !number && (r != '-' && r != '\'' && r != '_' || !inWord(next)) {
				return i
			}
		}
		previous, i = r, i+size
	}
}

// cliticLength returns the length of the "n't", "'s" or the like at text[start:], or 0.
func cliticLength(text string, start int) int {
	word, i := make([]byte, 0, len("'re")), start
	for r, size := runeAt(text, i); len(word) < cap(word) && r < utf8.RuneSelf; {
		word, i = append(word, byte(unicode.ToLower(r))), i+size
		if word[0] != '\'' && word[0] != 'n' {
			break
		}
		if r, size = runeAt(text, i); !inWord(r) && slices.Contains([]string{"n't", "'s", "'m", "'re", "'ve", "'ll", "'d"}, string(word)) {
			return i - start
		}
	}
	return 0
}
