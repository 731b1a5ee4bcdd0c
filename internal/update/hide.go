package update

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// maxOpinionWords is the longest opinion that an edit may have put into a sentence.
const maxOpinionWords = 4

// Hide takes a sentence of an item down, or if hidden is false, puts it back. text is
// the sentence as a review has it, or as an explanation shows it. Hide returns the
// reviews' own sentences that it stands for.
func Hide(ctx context.Context, dir, item, text string, hidden bool) (sentences []string, err error) {
	if bundle.Words(text) == "" {
		return nil, errors.New("the sentence to hide has no words")
	}
	err = change(ctx, dir, func(t *transaction) (changed bool, err error) {
		record, err := t.model.Stored().Record(bundle.Items, item)
		if err != nil {
			return false, err
		} else if record == nil {
			return false, fmt.Errorf("item %q %w", item, ErrNotFound)
		}
		mentions := slices.Concat(record.Mentions, record.Implied)
		if sentences, err = t.findSentences(item, text, mentions); err != nil {
			return false, err
		}
		moved := map[string]bool{}
		for _, sentence := range sentences {
			if t.removals.Hides(item, sentence) != hidden {
				t.removals.Hide(item, sentence, hidden)
				moved[bundle.Words(sentence)] = true
			}
		}
		mentions = slices.DeleteFunc(mentions, func(m corpus.Mention) bool { return !moved[bundle.Words(m.Text)] })
		if t.change.Removals = t.removals; hidden {
			return len(moved) > 0, t.retally(nil, mentions, nil)
		}
		return len(moved) > 0, t.retally(mentions, nil, nil)
	})
	if err != nil {
		return nil, err
	}
	return sentences, nil
}

// findSentences returns the sentence of an item that has the words of text, or failing
// that, those that an explanation could have edited into it.
func (t *transaction) findSentences(item, text string, mentions []corpus.Mention) (found []string, err error) {
	reviews, err := t.model.ReviewsOf(item)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, m := range mentions {
		all = append(all, m.Readable().Text)
	}
	for _, r := range reviews { // a sentence with no mention is shown too, in the source of its neighbours
		for _, s := range english.Sentences(r.Text) {
			all = append(all, s.Span.Of(r.Text))
		}
	}
	wanted := bundle.Words(text)
	if at := slices.IndexFunc(all, func(s string) bool { return bundle.Words(s) == wanted }); at >= 0 {
		return all[at : at+1], nil
	}
	if t.removals.Hides(item, text) { // its review has gone since
		return []string{text}, nil
	}
	for _, m := range mentions {
		if m = m.Readable(); couldBeShownAs(m, words(text)) && !slices.Contains(found, m.Text) {
			found = append(found, m.Text)
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	err = fmt.Errorf("that sentence of item %q %w", item, ErrNotFound)
	if nearest := nearestSentence(all, words(text)); nearest != "" {
		err = fmt.Errorf("%w; the nearest is %.300q", err, nearest)
	}
	return nil, err
}

// words returns the words of a text, with "an" as "a", since that follows an edited opinion.
func words(text string) []string {
	list := strings.Fields(bundle.Words(text))
	for i, word := range list {
		if word == "an" {
			list[i] = "a"
		}
	}
	return list
}

// couldBeShownAs reports whether shown is a mention's sentence, but for its opinion.
func couldBeShownAs(m corpus.Mention, shown []string) bool {
	slot := m.Slot()
	if slot.Empty() {
		return false
	}
	before, after := words(m.Text[:slot.Start]), words(m.Text[slot.End:])
	opinion := len(shown) - len(before) - len(after)
	return len(before)+len(after) > 0 && opinion >= 1 && opinion <= maxOpinionWords &&
		slices.Equal(shown[:len(before)], before) && slices.Equal(shown[len(shown)-len(after):], after)
}

// nearestSentence returns the sentence with the greatest share of words in common with wanted, if any has one.
func nearestSentence(sentences, wanted []string) (nearest string) {
	var best float64
	for _, sentence := range sentences {
		own := words(sentence)
		total := len(own) + len(wanted)
		shared := len(slices.DeleteFunc(own, func(word string) bool { return !slices.Contains(wanted, word) }))
		if share := float64(shared) / float64(total); share > best {
			best, nearest = share, sentence
		}
	}
	return nearest
}
