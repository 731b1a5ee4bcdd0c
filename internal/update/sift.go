package update

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/copies"
	"github.com/seer-toolkit/seer/internal/text/clean"
)

// maxHeadingBytes is the longest first paragraph that is taken for a review's title.
const maxHeadingBytes = 200

// incoming is a review of the input.
type incoming struct {
	*corpus.Review
	index int
	// text is its clean text, or for a profile, its mentions as text.
	text string
}

// sift returns the reviews of the input that change the model, each with its split, and the
// stored reviews that they replace. It puts their texts in the change.
func (u *update) sift(ctx context.Context, in *corpus.Input) (added, replaced *bundle.Record, err error) {
	texts := make([]string, len(in.Reviews))
	err = in.Texts(ctx, func(review int, raw string) error {
		texts[review] = clean.Text(raw)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	contents := texts
	if in.Profile {
		if in.Mentions, err = u.allowedMentions(in.Mentions); err != nil {
			return nil, nil, err
		}
		contents = mentionsAsText(&in.Corpus)
	}
	byItem := map[string][]incoming{}
	for i := range in.Reviews {
		r := &in.Reviews[i]
		byItem[r.Item] = append(byItem[r.Item], incoming{r, i, contents[i]})
	}
	replaced, kept := new(bundle.Record), make([]bool, len(in.Reviews))
	timed := in.Summary.Untimed < in.Summary.Reviews
	for _, item := range slices.Sorted(maps.Keys(byItem)) {
		stored, err := u.storedReviews(item, in.Profile)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		changes := u.dropKnown(byItem[item], stored, timed)
		if !in.Profile {
			changes = u.dropCopies(changes, stored)
		}
		for _, r := range changes {
			if err := u.place(r.Review, stored, timed, replaced); err != nil {
				return nil, nil, err
			}
			kept[r.index] = true
		}
	}
	for i, text := range texts {
		if kept[i] {
			u.change.Texts = append(u.change.Texts, text)
		}
	}
	added = new(bundle.Record)
	added.Append(&bundle.Record{Corpus: in.Corpus, ReviewIDs: make([]int, len(kept))}, func(i int) bool { return kept[i] })
	return added, replaced, nil
}

// mentionsAsText returns a text for each review that tells whether two have the same mentions.
func mentionsAsText(c *corpus.Corpus) []string {
	texts := make([]string, len(c.Reviews))
	for _, m := range c.Mentions {
		texts[m.Review] += fmt.Sprintln(m.Text, m.Aspect, m.Opinion, m.Polarity)
	}
	return texts
}

// storedItem is an item's reviews in the model.
type storedItem struct {
	reviews []bundle.Written
	byUser  map[string]*bundle.Written
}

// storedReviews returns an item's reviews with their texts, or to compare with a profile, with their mentions as text.
func (u *update) storedReviews(item string, profile bool) (stored storedItem, err error) {
	if profile {
		var record *bundle.Record
		if record, err = u.model.Stored().Record(bundle.Items, item); record != nil {
			for i, text := range mentionsAsText(&record.Corpus) {
				stored.reviews = append(stored.reviews, bundle.Written{Review: record.Reviews[i], Text: text})
			}
		}
	} else {
		stored.reviews, err = u.model.ReviewsOf(item)
	}
	stored.byUser = map[string]*bundle.Written{}
	for i, r := range stored.reviews {
		if r.Review.User != "" {
			stored.byUser[r.Review.User] = &stored.reviews[i]
		}
	}
	return stored, err
}

// dropKnown drops the reviews that the model has, and those older than the same user's
// stored one. Without times, the input is the newer.
func (u *update) dropKnown(reviews []incoming, stored storedItem, timed bool) []incoming {
	type content struct {
		text   string
		rating float64
		time   int64
	}
	contentOf := func(r *corpus.Review, text string) content {
		c := content{text: clean.Text(text), rating: r.Rating} // a model of format 1 has raw texts
		if timed && r.User == "" {
			c.time = r.Time
		}
		return c
	}
	anonymous := map[content]int{}
	if slices.ContainsFunc(reviews, func(r incoming) bool { return r.User == "" }) {
		for _, r := range stored.reviews {
			if r.Review.User == "" {
				anonymous[contentOf(&r.Review, r.Text)]++
			}
		}
	}
	return slices.DeleteFunc(reviews, func(r incoming) bool {
		switch own, old := contentOf(r.Review, r.text), stored.byUser[r.User]; {
		case r.User == "" && anonymous[own] > 0:
			anonymous[own]--
			u.result.Unchanged++
		case old != nil && contentOf(&old.Review, old.Text) == own:
			u.result.Unchanged++
		case old != nil && timed && r.Time < old.Review.Time:
			u.result.Older++
		default:
			return false
		}
		return true
	})
}

// dropCopies drops the reviews that have the text, or nearly, of a stored review that stays.
func (u *update) dropCopies(reviews []incoming, stored storedItem) []incoming {
	if len(reviews) == 0 {
		return nil
	}
	index, taken, replacing := copies.NewIndex(), map[copies.Group]bool{}, map[string]bool{}
	add := func(r *corpus.Review, text string) copies.Group {
		// A copy may be posted under another title.
		if heading, body, ok := strings.Cut(text, "\n\n"); ok && len(heading) <= min(maxHeadingBytes, len(body)) {
			text = body
		}
		return index.Add(copies.Fingerprint(text), []byte(text), r.Rating)
	}
	for _, r := range reviews {
		replacing[r.User] = r.User != ""
	}
	for _, r := range stored.reviews {
		if !replacing[r.Review.User] {
			taken[add(&r.Review, r.Text)] = true
		}
	}
	return slices.DeleteFunc(reviews, func(r incoming) bool {
		group := add(r.Review, r.text)
		if !group.Long || !taken[group] {
			return false
		}
		u.result.Copies++
		return true
	})
}

// place gives a review its split, and its time if the input has none, and appends any review that it replaces.
// No weight was learnt from a new review, so it is a test review. One that replaces another takes that one's split.
func (u *update) place(r *corpus.Review, stored storedItem, timed bool, replaced *bundle.Record) error {
	if r.Split = corpus.Test; !timed {
		r.Time += int64(u.change.Manifest.Changes.TrainedReviews + u.change.Manifest.Changes.Added)
	}
	old := stored.byUser[r.User]
	if old == nil {
		return nil
	}
	if r.Split = old.Review.Split; !timed {
		r.Time = max(r.Time, old.Review.Time+1)
	}
	record, err := u.model.Stored().Record(bundle.Users, r.User)
	if record != nil {
		replaced.Append(record, func(i int) bool { return record.Reviews[i].Item == r.Item })
	}
	return err
}
