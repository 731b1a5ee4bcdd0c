package corpus

import (
	"cmp"
	"strings"
	"unicode"
)

// FindWords returns the first place where text has a lower-case phrase as whole
// words, or the zero Span.
func FindWords(text, phrase string) Span {
	letter := func(at int) bool { return at >= 0 && at < len(text) && unicode.IsLetter(rune(text[at])) }
	for start, end := 0, len(phrase); end <= len(text); start, end = start+1, end+1 {
		if strings.EqualFold(text[start:end], phrase) && !letter(start-1) && !letter(end) {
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
