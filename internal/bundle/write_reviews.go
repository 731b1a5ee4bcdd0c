package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/mentionfile"
)

// Reviews is what a model keeps of its input.
type Reviews struct {
	Reviews []corpus.Review
	ByTime  bool
	// Mentions holds the sentences that name an aspect, and Implied those that only imply one.
	Mentions, Implied *mentionfile.File
	// Texts streams the reviews' whole texts. It is nil for a profile, which has none.
	Texts func(ctx context.Context, yield func(review int, text string) error) error
	// Progress, if not nil, is told how many rows have been written.
	Progress func(done, total int)
}

// stagedReviews is what Commit needs to know of the reviews that were written.
type stagedReviews struct {
	counts           Counts
	byTime, hasTexts bool
	rowsHashes       rowsHashes
}

// WriteReviews stages the reviews, their sentences and their texts, which must be done before Commit.
// That is most of a large model's writing and needs nothing that is fitted, so it may
// run while another goroutine fits the rest and calls AddParams.
func (d *Draft) WriteReviews(ctx context.Context, r *Reviews) error {
	file, err := d.open(sentencesPart)
	if err != nil {
		return d.blame(err)
	}
	_, err = writeRows(ctx, file, FormatVersion, func(w *rowWriter) error {
		d.reviews = &stagedReviews{Counts{Reviews: len(r.Reviews), Mentions: r.Mentions.Len()}, r.ByTime, r.Texts != nil, w.rowsHashes}
		return w.writeInput(r)
	})
	if err = errors.Join(err, file.Close()); err != nil {
		return d.blame(fmt.Errorf("%s: %w", sentencesPart, err))
	}
	return nil
}

// writeInput makes the tables of an empty database, and fills all but those of users and items.
func (w *rowWriter) writeInput(r *Reviews) error {
	if r.Progress != nil {
		rows := len(r.Reviews) + r.Mentions.Len() + r.Implied.Len()
		if r.Texts != nil {
			rows += len(r.Reviews)
		}
		w.progress = func(written int) { r.Progress(written, rows) }
	}
	if err := w.db.exec(schema); err != nil {
		return err
	}
	if err := w.writeReviews(r.Reviews, 0); err != nil {
		return err
	}
	// SQLite sorts for an index in memory, so that is done early, while training needs the least.
	if err := w.db.exec(indexes); err != nil {
		return err
	}
	if err := w.writeSentences(r, 0, 0); err != nil || r.Texts == nil {
		return err
	}
	return r.Texts(w.ctx, w.writeText)
}

func (w *rowWriter) writeText(review int, text string) error {
	r := &textRow{review: review, text: text}
	r.checksum = checksumOf(r)
	return w.insert("texts", r)
}

// writeReviews inserts reviews, numbered from an id.
func (w *rowWriter) writeReviews(reviews []corpus.Review, first int) error {
	for i := range reviews {
		r := &reviewRow{first + i, reviews[i]}
		w.addHash(&reviews[i], hash(r.fields()))
		if err := w.insert("reviews", r); err != nil {
			return err
		}
	}
	return nil
}

// writeSentences inserts the sentences of reviews, with both numbered from the given ids. They go
// in primary-key order, which SQLite inserts several times faster than any other. Implied
// mentions are numbered after the stated ones.
func (w *rowWriter) writeSentences(r *Reviews, firstReview, firstSentence int) error {
	order := make([]int32, len(r.Reviews))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(strings.Compare(r.Reviews[a].Item, r.Reviews[b].Item), int(a-b)) })
	row := &sentenceRow{version: w.version}
	var mentions []corpus.Mention
	for _, i := range order {
		review, sum := &r.Reviews[i], int64(0)
		for k, file := range [...]*mentionfile.File{r.Mentions, r.Implied} {
			var first int
			var err error
			if mentions, first, err = file.Review(mentions[:0], int(i)); err != nil {
				return err
			}
			for at, m := range mentions {
				m.Review += firstReview
				*row = sentenceRow{w.version, review.Item, firstSentence + k*r.Mentions.Len() + first + at, file == r.Implied, m}
				sum += hash(row.fields())
				if err := w.insert("sentences", row); err != nil {
					return err
				}
			}
		}
		w.addHash(review, sum)
	}
	return nil
}
