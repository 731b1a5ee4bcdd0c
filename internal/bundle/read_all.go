package bundle

import (
	"cmp"
	"context"

	"github.com/seer-toolkit/seer/corpus"
)

// Reviews verifies the whole model, and reads every review with its split, but no sentence.
func (b *Bundle) Reviews() (*Record, error) {
	if err := b.Verify(); err != nil {
		return nil, err
	}
	return store{b, All, b.removals}.merge(func(l *layer, keep func(*corpus.Review) bool) (*Record, error) {
		record, _, err := l.read(keep, "SELECT * FROM reviews ORDER BY id", "SELECT * FROM sentences LIMIT 0")
		return record, l.blame(err)
	})
}

// ReadSentences gives some or all of what Reviews returned their mentions that are not hidden.
func (b *Bundle) ReadSentences(ctx context.Context, r *Record) error {
	for i, id := range r.ReviewIDs {
		l := b.layerOf(id)
		row := sentenceRow{version: l.version}
		err := l.db.each(&row, func() {
			if row.Review = i; row.implied {
				r.Implied = append(r.Implied, row.Mention)
			} else {
				r.Mentions = append(r.Mentions, row.Mention)
			}
		}, "SELECT * FROM sentences WHERE item = ? AND review = ? ORDER BY id", r.Reviews[i].Item, id)
		if err = cmp.Or(l.blame(err), ctx.Err()); err != nil {
			return err
		}
	}
	r.Mentions, r.Implied = b.removals.Shown(r.Reviews, r.Mentions), b.removals.Shown(r.Reviews, r.Implied)
	return nil
}

// Corpus reads every review, with its split, and every mention that is not hidden.
func (b *Bundle) Corpus() (*corpus.Corpus, error) {
	record, err := b.Reviews()
	if err != nil {
		return nil, err
	}
	return &record.Corpus, b.ReadSentences(context.Background(), record)
}
