package explain

import (
	"strings"

	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/screen"
)

// source returns the review around a sentence, masked and clipped.
func (e *Engine) source(it *item, s *sentence) (*Source, error) {
	record, source := it.record, new(Source)
	if review := record.Reviews[s.review]; review.Rated {
		source.Rating = &review.Rating
	}
	text, err := e.store.Text(record.ReviewIDs[s.review])
	if err != nil {
		return nil, err
	}
	var before, after string
	if s.stored.End <= len(text) {
		before, after = text[:s.stored.Start], text[s.stored.End:]
	} else {
		before, after = it.otherSentences(s)
	}
	for _, m := range it.unsafe { // no pattern finds an insult or a health claim
		if m.Review == s.review {
			before, after = strings.ReplaceAll(before, m.Text, screen.Removed), strings.ReplaceAll(after, m.Text, screen.Removed)
		}
	}
	// A longer stretch is masked first, so that the clipping cuts no phone number in half.
	const margin = 100
	source.Before = lastBytes(e.screen.Mask(clean.Text(lastBytes(before, MaxSourceBytes+margin))), MaxSourceBytes)
	source.After = firstBytes(e.screen.Mask(clean.Text(firstBytes(after, MaxSourceBytes+margin))), MaxSourceBytes)
	return source, nil
}

// otherSentences stands in for the text of a review that came from a profile.
func (it *item) otherSentences(s *sentence) (before, after string) {
	var sides [2]strings.Builder
	for _, other := range it.sentences {
		if other.review == s.review && other.before(s) < 0 {
			sides[0].WriteString(other.text + " ")
		} else if other.review == s.review && other != s {
			sides[1].WriteString(" " + other.text)
		}
	}
	return sides[0].String(), sides[1].String()
}

const ellipsis = "…"

// firstBytes returns as many of the first words of text as fit in n bytes.
func firstBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	text = text[:n-len(ellipsis)]
	return text[:strings.LastIndexAny(text, " \n")+1] + ellipsis
}

// lastBytes returns as many of the last words of text as fit in n bytes.
func lastBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return ellipsis + strings.TrimLeftFunc(text[len(text)-n+len(ellipsis):], func(r rune) bool { return r != ' ' && r != '\n' })
}
