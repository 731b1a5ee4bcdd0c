package bundle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// rowsBetweenChecks is how often writing looks at its context and reports progress.
const rowsBetweenChecks = 4096

// rowWriter writes to a database that is not yet part of a model.
type rowWriter struct {
	layer
	ctx context.Context
	// rowsHashes holds, by id, what the rows written so far add to each owner's rowsHash.
	rowsHashes map[Kind]map[string]int64
	// contentHash is the sum of the checksums of all users and items.
	contentHash int32
	written     int
	progress    func(written int)
}

// writeRows runs write in one transaction on an SQLite file whose tables are of a
// format version. It returns the content hash that the file has then.
func writeRows(ctx context.Context, file *os.File, version int, write func(*rowWriter) error) (contentHash int32, err error) {
	db, err := openDatabase(file, writeOptions)
	if err != nil {
		return 0, err
	}
	defer func() { err = cmp.Or(err, db.close()) }()
	w := &rowWriter{layer: layer{db: db, version: version}, ctx: ctx, rowsHashes: map[Kind]map[string]int64{Users: {}, Items: {}}}
	if err := cmp.Or(db.each(columns{&w.contentHash}, func() {}, "PRAGMA user_version"), db.exec("BEGIN")); err != nil {
		return 0, err
	}
	if err := write(w); err != nil {
		return 0, err
	}
	return w.contentHash, db.exec(fmt.Sprintf("PRAGMA user_version = %d; COMMIT", w.contentHash))
}

// writeContents fills an empty database, and returns its counts.
func (w *rowWriter) writeContents(c *Contents) (n Counts, err error) {
	n = Counts{Reviews: len(c.Corpus.Reviews), Mentions: len(c.Corpus.Mentions), Aspects: len(c.Tallies)}
	if c.Progress != nil {
		w.progress = func(written int) { c.Progress(written, n.Reviews+n.Mentions+len(c.Implied)) }
	}
	if err := w.db.exec(schema); err != nil {
		return n, err
	}
	if err := w.writeReviews(c.Corpus, c.Implied, 0, 0); err != nil {
		return n, err
	}
	if n.Users, err = w.writeOwners(Users, c.Sentiment.Users, c.TrainSentiment.Users, nil); err != nil {
		return n, err
	}
	if n.Items, err = w.writeOwners(Items, c.Sentiment.Items, c.TrainSentiment.Items, c.Titles); err != nil {
		return n, err
	}
	if c.Texts != nil {
		if err := c.Texts(w.ctx, w.writeText); err != nil {
			return n, err
		}
	}
	return n, w.db.exec(indexes)
}

func (w *rowWriter) writeText(review int, text string) error {
	r := &textRow{review: review, text: text}
	r.checksum = checksumOf(r)
	return w.insert("texts", r)
}

// writeReviews inserts reviews and their sentences, numbered from the given ids. Sentences go
// in primary-key order, which SQLite inserts several times faster than any other. Implied
// mentions are numbered after the stated ones.
func (w *rowWriter) writeReviews(c *corpus.Corpus, implied []corpus.Mention, firstReview, firstSentence int) error {
	order := make([]int, len(c.Reviews))
	for i, review := range c.Reviews {
		order[i] = i
		if err := w.insertOwned("reviews", &reviewRow{firstReview + i, review}, &review); err != nil {
			return err
		}
	}
	stated := len(c.Mentions)
	byReview := make([][]int32, len(c.Reviews))
	mention := func(id int) *corpus.Mention {
		if id < stated {
			return &c.Mentions[id]
		}
		return &implied[id-stated]
	}
	for id := range stated + len(implied) {
		review := mention(id).Review
		byReview[review] = append(byReview[review], int32(id))
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(strings.Compare(c.Reviews[a].Item, c.Reviews[b].Item), a-b) })
	for _, i := range order {
		review := &c.Reviews[i]
		for _, id := range byReview[i] {
			r := &sentenceRow{w.version, review.Item, firstSentence + int(id), int(id) >= stated, *mention(int(id))}
			r.Review += firstReview
			if err := w.insertOwned("sentences", r, review); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeOwners fills the empty table of users or items, and returns how many there are.
func (w *rowWriter) writeOwners(kind Kind, all, train map[string]*models.Params, titles map[string]string) (int, error) {
	hashes := w.rowsHashes[kind]
	hashes[""] += 0
	for id := range all { // an imported model may know users and items that have no review here
		hashes[id] += 0
	}
	ids := slices.Sorted(maps.Keys(hashes))
	for i, id := range ids {
		r := &ownerRow{version: w.version, id: id, rowsHash: hashes[id]}
		if i+1 < len(ids) {
			r.next = ids[i+1]
		}
		if err := r.set(&Owner{titles[id], [...]*models.Params{All: all[id], TrainOnly: train[id]}}); err != nil {
			return 0, err
		}
		if err := w.insert(kind.table, w.seal(r)); err != nil {
			return 0, err
		}
	}
	return len(ids) - 1, nil
}

// set gives a row an owner's title and Params.
func (r *ownerRow) set(owner *Owner) (err error) {
	r.title = owner.Title
	for view, params := range owner.Params {
		if r.params[view] = nil; params != nil && err == nil {
			r.params[view], err = params.MarshalBinary()
		}
	}
	return err
}

// seal gives a new or changed row its checksum, and keeps the content hash in step.
func (w *rowWriter) seal(r *ownerRow) *ownerRow {
	w.contentHash -= int32(r.checksum)
	r.checksum = checksumOf(r)
	w.contentHash += int32(r.checksum)
	return r
}

// insertOwned inserts a row of a review, and adds its hash to those of the review's user and item.
func (w *rowWriter) insertOwned(table string, r row, review *corpus.Review) error {
	w.addHash(review, hash(r.fields()))
	if w.written++; w.written%rowsBetweenChecks == 0 {
		if w.progress != nil {
			w.progress(w.written)
		}
		if err := w.ctx.Err(); err != nil {
			return err
		}
	}
	return w.insert(table, r)
}

func (w *rowWriter) addHash(review *corpus.Review, hash int64) {
	w.rowsHashes[Users][review.User] += hash
	w.rowsHashes[Items][review.Item] += hash
}

// insert adds a row, in the place of any with the same key.
func (w *rowWriter) insert(table string, r row) error {
	fields := r.fields()
	return w.db.exec("REPLACE INTO "+table+" VALUES (?"+strings.Repeat(",?", len(fields)-1)+")", fields...)
}
