package corpus

import (
	"html"
	"strings"
)

// Readable returns m with its text as the reviewer typed it, where the shop had
// stored it with HTML entities ("&amp;"). Its spans follow; its Offset stays
// that of the stored text.
func (m Mention) Readable() Mention {
	if !strings.Contains(m.Text, "&") {
		return m
	}
	for _, at := range []*int{&m.AspectSpan.Start, &m.AspectSpan.End, &m.OpinionSpan.Start, &m.OpinionSpan.End} {
		*at = len(html.UnescapeString(m.Text[:*at]))
	}
	m.Text = html.UnescapeString(m.Text)
	for _, span := range []*Span{&m.AspectSpan, &m.OpinionSpan} {
		if span.End > len(m.Text) { // it ended inside an entity
			*span = Span{}
		}
	}
	return m
}
