package corpus

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// FindWords returns the first place where text has a lower-case phrase as whole
// words, or the zero Span.
func FindWords(text, phrase string) Span {
	letter := func(r rune, _ int) bool { return unicode.IsLetter(r) }
	for start, end := 0, len(phrase); end <= len(text); start, end = start+1, end+1 {
		if strings.EqualFold(text[start:end], phrase) &&
			!letter(utf8.DecodeLastRuneInString(text[:start])) && !letter(utf8.DecodeRuneInString(text[end:])) {
			return Span{Start: start, End: end}
		}
	}
	return Span{}
}

// Slot returns the place of the mention's opinion. Where OpinionSpan does not give
// it, that is the first place that has its words, if any does.
func (m Mention) Slot() Span {
	if !m.OpinionSpan.Empty() {
		return m.OpinionSpan
	}
	return cmp.Or(FindWords(m.Text, m.Opinion), FindWords(m.Text, Spoken(m.Opinion)))
}
