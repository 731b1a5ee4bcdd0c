package bundle

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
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

// writeDatabase fills an empty SQLite file, and records its counts and content hash in m.
func writeDatabase(ctx context.Context, file *os.File, c *Contents, m *Manifest) (err error) {
	db, err := openDatabase(file, writeOptions)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, db.close()) }()
	tx, err := db.pool.Begin()
	if err != nil {
		return err
	}
	w := &rowWriter{
		ctx: ctx, tx: tx, contents: c, statements: map[string]*sql.Stmt{},
		users: map[string]int64{"": 0}, items: map[string]int64{"": 0},
	}
	if err := w.write(); err != nil {
		_ = tx.Rollback() // it only frees the connection: the file is thrown away
		return err
	}
	m.DatabaseHash, m.Counts = w.contentHash, Counts{
		Users: len(w.users) - 1, Items: len(w.items) - 1, Reviews: len(c.Corpus.Reviews),
		Mentions: len(c.Corpus.Mentions), Aspects: len(c.Tallies),
	}
	return tx.Commit()
}

type rowWriter struct {
	ctx        context.Context
	tx         *sql.Tx
	contents   *Contents
	statements map[string]*sql.Stmt // by table
	// users and items sum the hashes of each one's rows.
	users, items map[string]int64
	written      int
	// contentHash is the sum of the checksums of all users and items.
	contentHash int32
}

func (w *rowWriter) write() error {
	c := w.contents
	if _, err := w.tx.Exec(schema); err != nil {
		return err
	}
	for id, review := range c.Corpus.Reviews {
		if err := w.insertOwned("reviews", &reviewRow{id, review}, &review); err != nil {
			return err
		}
	}
	if err := w.writeSentences(); err != nil {
		return err
	}
	if err := w.writeOwners("users", w.users, c.Sentiment.Users, c.TrainSentiment.Users); err != nil {
		return err
	}
	if err := w.writeOwners("items", w.items, c.Sentiment.Items, c.TrainSentiment.Items); err != nil {
		return err
	}
	if c.Texts != nil {
		err := c.Texts(w.ctx, func(review int, text string) error {
			r := &textRow{review: review, text: text}
			r.checksum = checksumOf(r)
			return w.insert("texts", r)
		})
		if err != nil {
			return err
		}
	}
	_, err := w.tx.Exec(fmt.Sprintf("%s PRAGMA user_version = %d;", indexes, w.contentHash))
	return err
}

// writeSentences inserts in primary-key order, which SQLite does several times faster
// than any other. Implied mentions are numbered after the stated ones.
func (w *rowWriter) writeSentences() error {
	c := w.contents
	stated := len(c.Corpus.Mentions)
	byReview := make([][]int32, len(c.Corpus.Reviews))
	mention := func(id int) *corpus.Mention {
		if id < stated {
			return &c.Corpus.Mentions[id]
		}
		return &c.Implied[id-stated]
	}
	for id := range stated + len(c.Implied) {
		review := mention(id).Review
		byReview[review] = append(byReview[review], int32(id))
	}
	order := make([]int, len(byReview))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(strings.Compare(c.Corpus.Reviews[a].Item, c.Corpus.Reviews[b].Item), a-b)
	})
	for _, i := range order {
		review := &c.Corpus.Reviews[i]
		for _, id := range byReview[i] {
			r := &sentenceRow{FormatVersion, review.Item, int(id), int(id) >= stated, *mention(int(id))}
			if err := w.insertOwned("sentences", r, review); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *rowWriter) writeOwners(table string, hashes map[string]int64, all, train map[string]*models.Params) error {
	// An imported model may know users and items that have no review here.
	for id := range all {
		hashes[id] += 0
	}
	ids := slices.Sorted(maps.Keys(hashes))
	for i, id := range ids {
		r := &ownerRow{id: id, rowsHash: hashes[id]}
		if i+1 < len(ids) {
			r.next = ids[i+1]
		}
		var allErr, trainErr error
		if p := all[id]; p != nil {
			r.params, allErr = p.MarshalBinary()
		}
		if p := train[id]; p != nil {
			r.trainParams, trainErr = p.MarshalBinary()
		}
		r.checksum = checksumOf(r)
		w.contentHash += int32(r.checksum)
		if err := errors.Join(allErr, trainErr, w.insert(table, r)); err != nil {
			return err
		}
	}
	return nil
}

// insertOwned inserts a row of a review, and adds its hash to those of the review's user and item.
func (w *rowWriter) insertOwned(table string, r row, review *corpus.Review) error {
	h := hash(r.fields())
	w.users[review.User] += h
	w.items[review.Item] += h
	if w.written++; w.written%rowsBetweenChecks == 0 {
		if c := w.contents; c.Progress != nil {
			c.Progress(w.written, len(c.Corpus.Reviews)+len(c.Corpus.Mentions)+len(c.Implied))
		}
		if err := w.ctx.Err(); err != nil {
			return err
		}
	}
	return w.insert(table, r)
}

func (w *rowWriter) insert(table string, r row) (err error) {
	fields := r.fields()
	if w.statements[table] == nil {
		query := "INSERT INTO " + table + " VALUES (?" + strings.Repeat(",?", len(fields)-1) + ")"
		if w.statements[table], err = w.tx.Prepare(query); err != nil {
			return err
		}
	}
	_, err = w.statements[table].Exec(fields...)
	return err
}
