package corpus

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/seer-toolkit/seer/internal/extraction/records"
	"github.com/seer-toolkit/seer/internal/scratch"
)

var errExtractionAlone = errors.New("an extraction holds a whole corpus, and cannot be read together with other files; extract all their reviews in one run")

// findingsHolder is embedded under this name so that it is no exported field.
type findingsHolder = records.Holder //nolint:unused // package records reaches it through an interface

// readExtraction reads the reviews of an extraction, with their splits, and leaves their
// mentions in the spool. It drops only what Options.Forgotten and MinReviews ask for.
func (l *loader) readExtraction(ctx context.Context, name string, file io.Reader) error {
	if len(l.Summary.Files) > 0 {
		return errExtractionAlone
	}
	var mentions []scratch.Extent
	forgotten := 0
	header, findings, err := records.Read(file, func(r *records.Review) error {
		if l.countRow(); r.Split > uint8(Test) {
			return records.ErrDamaged
		}
		if l.opts.Forgotten != nil && l.opts.Forgotten(r.User, r.Item, r.Text) {
			forgotten++
			return ctx.Err()
		}
		l.Reviews = append(l.Reviews, Review{l.users.copyOf(r.User), l.items.copyOf(r.Item), r.Rating, r.Rated, r.Time, Split(r.Split)})
		l.texts, mentions = append(l.texts, l.spool.AddString(r.Text)), append(mentions, l.spool.Add(r.Mentions))
		return cmp.Or(ctx.Err(), l.spool.Err())
	})
	if err != nil {
		return err
	}
	if l.Summary = (Summary{}); json.Unmarshal(header.Input, &l.Summary) != nil {
		return records.ErrDamaged
	}
	s := &l.Summary
	if err := l.checkSharedIDs(); err != nil {
		return err
	}
	s.Extraction, s.Dropped.Forgotten, l.ByTime = name, s.Dropped.Forgotten+forgotten, s.ByTime
	if l.opts.MinReviews > 1 {
		kept := kCore(l.Reviews, l.opts.MinReviews)
		l.Reviews, l.texts, mentions = keepMarked(l.Reviews, kept), keepMarked(l.texts, kept), keepMarked(mentions, kept)
		s.Dropped.Sparse += len(kept) - len(l.Reviews)
	}
	if len(l.Reviews) == 0 {
		return fmt.Errorf("the extraction %w: dropped %s", ErrNoReviews, s.Dropped.reasons())
	}
	items := l.recount()
	maps.DeleteFunc(findings.Titles, func(item, _ string) bool { return !items[item] })
	findings.Mentions = spooled(l.spool, mentions)
	records.Set(l.Input, findings)
	return nil
}

// checkSharedIDs fails if an anonymous review may be a forgotten one. An extraction no longer says whose it was.
func (l *loader) checkSharedIDs() error {
	if l.opts.Forgotten == nil {
		return nil
	}
	checked := map[string]bool{}
	for _, r := range l.Reviews {
		if r.User != "" || checked[r.Item] {
			continue
		}
		checked[r.Item] = true
		for _, id := range l.Summary.SharedIDs {
			if l.opts.Forgotten(id, r.Item, "") {
				return fmt.Errorf("a review by the user %.60q is to be forgotten, but the extraction has theirs as anonymous ones; remove it from the raw reviews, and extract again", id)
			}
		}
	}
	return nil
}

// recount brings the summary's counts of what was kept up to date, and returns the items.
func (l *loader) recount() (items map[string]bool) {
	l.users, l.items = interner{}, interner{}
	s, users, items := &l.Summary, map[string]bool{}, map[string]bool{}
	var sizes [3]int
	s.Anonymous, s.Unrated = 0, 0
	for _, r := range l.Reviews {
		if items[r.Item] = true; r.User == "" {
			s.Anonymous++
		} else {
			users[r.User] = true
		}
		if sizes[r.Split]++; !r.Rated {
			s.Unrated++
		}
	}
	s.Reviews, s.Users, s.Items, s.Untimed = len(l.Reviews), len(users), len(items), min(s.Untimed, len(l.Reviews))
	s.Train, s.Validation, s.Test = sizes[Train], sizes[Validation], sizes[Test]
	return items
}

// spooled returns the function that yields some extents of a spool, in order.
func spooled(spool *scratch.Spool, extents []scratch.Extent) func(context.Context, func([]byte) error) error {
	return func(ctx context.Context, yield func([]byte) error) (err error) {
		var buffer []byte
		for i := 0; i < len(extents) && err == nil; i++ {
			if buffer, err = spool.Read(extents[i], buffer); err == nil {
				err = cmp.Or(ctx.Err(), yield(buffer))
			}
		}
		return err
	}
}
