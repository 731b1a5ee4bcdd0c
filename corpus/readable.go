package corpus

import "github.com/seer-toolkit/seer/internal/text/clean"

// Readable returns m with its text as the reviewer typed it, where the shop had
// stored it with HTML entities ("&amp;"). Its spans follow; its Offset stays
// that of the stored text. A mention that extraction found in clean text has no
// entities left, and comes back as it is.
func (m Mention) Readable() Mention {
	for _, at := range []*int{&m.AspectSpan.Start, &m.AspectSpan.End, &m.OpinionSpan.Start, &m.OpinionSpan.End} {
		*at = len(clean.Entities(m.Text[:*at]))
	}
	m.Text = clean.Entities(m.Text)
	for _, span := range []*Span{&m.AspectSpan, &m.OpinionSpan} {
		if span.End > len(m.Text) { // it ended inside an entity
			*span = Span{}
		}
	}
	return m
}
