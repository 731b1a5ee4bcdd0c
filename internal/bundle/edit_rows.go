package bundle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/mentionfile"
)

// sentenceIDBits spaces the ids of added sentences. Those of one update start at its
// first review's id, shifted by this much, so they follow those of every earlier update.
const sentenceIDBits = 24

// createTables makes an empty database ready for changes.
func (w *rowWriter) createTables() error {
	sentinel := func(kind Kind) error { return w.insert(kind.table, w.seal(&ownerRow{version: w.version})) }
	return cmp.Or(w.db.exec(schema+indexes), sentinel(Users), sentinel(Items))
}

// addReviews inserts reviews, in the place of those by the same users of the same items.
// Their ids start at leastID, or after the highest in use.
func (w *rowWriter) addReviews(added *Record, texts []string, leastID int) error {
	var first int
	if err := w.db.each(columns{&first}, func() {}, "SELECT coalesce(max(id) + 1, ?) FROM reviews", leastID); err != nil {
		return err
	}
	for i, r := range added.Reviews {
		if r.User != "" {
			if err := w.deleteReviews(r.User, r.Item); err != nil {
				return err
			}
		}
		if err := w.writeText(first+i, texts[i]); err != nil {
			return err
		}
	}
	stated, err := mentionfile.From(added.Mentions)
	if err != nil {
		return err
	}
	defer stated.Close()
	implied, err := mentionfile.From(added.Implied)
	if err != nil {
		return err
	}
	defer implied.Close()
	if err := w.writeReviews(added.Reviews, first); err != nil {
		return err
	}
	return w.writeSentences(&Reviews{Reviews: added.Reviews, Mentions: stated, Implied: implied}, first, first<<sentenceIDBits)
}

// deleteReviews deletes the reviews by a user, of an item, or both, with their sentences and texts.
func (w *rowWriter) deleteReviews(user, item string) error {
	condition, args := "r.user = ? AND +r.item = ?", []any{user, item} // the + rules out the index of items, which have more reviews
	if item == "" {
		condition, args = "r.user = ?", args[:1]
	} else if user == "" {
		condition, args = "r.item = ?", args[1:]
	}
	reviewQuery, sentenceQuery := rowQueries(condition)
	review, reviews := reviewRow{}, map[int]*corpus.Review{}
	err := w.db.each(&review, func() {
		reviews[review.id] = new(review.Review)
		w.addHash(&review.Review, -hash(review.fields()))
	}, reviewQuery, args...)
	if err != nil || len(reviews) == 0 {
		return err
	}
	sentence := sentenceRow{version: w.version}
	if err := w.db.each(&sentence, func() { w.addHash(reviews[sentence.Review], -hash(sentence.fields())) }, sentenceQuery, args...); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(reviews)) {
		if err := cmp.Or(
			w.db.exec("DELETE FROM sentences WHERE item = ? AND review = ?", reviews[id].Item, id),
			w.db.exec("DELETE FROM texts WHERE review = ?", id),
			w.db.exec("DELETE FROM reviews WHERE id = ?", id),
			w.ctx.Err(),
		); err != nil {
			return err
		}
	}
	return nil
}

// putOwners writes the rows of changed users or items, and deletes those that are nil.
// owners must have everyone whose reviews were added or deleted. Unless add is set, it
// passes over those who have no row here.
func (w *rowWriter) putOwners(kind Kind, owners map[string]*Owner, add bool) error {
	// The sentinel's row sums the hashes of the anonymous reviews.
	if err := w.putOwner(kind, "", new(Owner), false); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(owners)) {
		if err := cmp.Or(w.putOwner(kind, id, owners[id], add), w.ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (w *rowWriter) putOwner(kind Kind, id string, owner *Owner, add bool) error {
	r, err := w.floor(kind, id)
	switch {
	case err != nil:
		return err
	case r.id != id && (owner == nil || !add):
		return nil
	case r.id != id:
		previous := r
		r = &ownerRow{version: w.version, id: id, next: previous.next}
		if err := w.relink(kind, previous, id); err != nil {
			return err
		}
	case owner == nil:
		return w.deleteOwner(kind, r)
	}
	r.rowsHash += w.rowsHashes[kind][id]
	if err := r.set(owner); err != nil {
		return err
	}
	return w.insert(kind.table, w.seal(r))
}

func (w *rowWriter) deleteOwner(kind Kind, r *ownerRow) error {
	previous := &ownerRow{version: w.version}
	if err := w.db.each(previous, func() {}, "SELECT * FROM "+kind.table+" WHERE id < ? ORDER BY id DESC LIMIT 1", r.id); err != nil {
		return err
	}
	w.contentHash -= int32(r.checksum)
	return cmp.Or(w.relink(kind, previous, r.next), w.db.exec("DELETE FROM "+kind.table+" WHERE id = ?", r.id))
}

// relink gives a row another successor.
func (w *rowWriter) relink(kind Kind, r *ownerRow, next string) error {
	r.next = next
	return w.db.exec("UPDATE "+kind.table+" SET next = ?, checksum = ? WHERE id = ?", next, w.seal(r).checksum, r.id)
}
