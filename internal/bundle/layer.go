package bundle

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// layer is one of a model's databases: the base that training wrote, or the changes
// since. It verifies each row that it reads, as schema.go describes.
type layer struct {
	part  Part
	path  string
	entry File
	file  *os.File
	db    *database
	// version is the format of its tables.
	version  int
	hasTexts bool
}

func (l *layer) connect(root *os.Root, contentHash int32) (err error) {
	if l.file, err = root.Open(l.entry.Name); err != nil {
		return err
	}
	if l.db, err = openDatabase(l.file, readOptions); err != nil {
		return err
	}
	var stored int32
	if err = l.db.each(columns{&stored}, func() {}, "PRAGMA user_version"); err == nil && stored != contentHash {
		return errors.New("it is not this model's")
	}
	return err
}

func (l *layer) close() (err error) {
	if l.db != nil {
		err = l.db.close()
	}
	if l.file != nil {
		err = errors.Join(err, l.file.Close())
	}
	return err
}

func (l *layer) contents() io.Reader { return io.NewSectionReader(l.file, 0, l.entry.Bytes) }

func (l *layer) isSameFile(other *layer) bool {
	ours, ourErr := l.file.Stat()
	theirs, theirErr := other.file.Stat()
	return ourErr == nil && theirErr == nil && l.entry == other.entry && os.SameFile(ours, theirs)
}

// blame reports an error from reading the database as damage to that file.
func (l *layer) blame(err error) error {
	if err == nil {
		return nil
	}
	return damaged(l.path, err)
}

// floor returns the verified row of an id, or else the preceding row. That one names
// a later id as its successor, which proves that the id has no row.
func (l *layer) floor(kind Kind, id string) (*ownerRow, error) {
	r := &ownerRow{version: l.version}
	if err := l.db.each(r, func() {}, "SELECT * FROM "+kind.table+" WHERE id <= ? ORDER BY id DESC LIMIT 1", id); err != nil {
		return nil, err
	}
	if r.checksum != checksumOf(r) || r.id > id || r.next != "" && r.next <= id {
		return nil, fmt.Errorf("the row of %s %q is not as it was written", kind.column, id)
	}
	return r, nil
}

// find returns the verified row of an id, or nil if there is none.
func (l *layer) find(kind Kind, id string) (*ownerRow, error) {
	r, err := l.floor(kind, id)
	if err != nil || r.id != id || id == "" {
		return nil, l.blame(err)
	}
	return r, nil
}

// owners returns the verified rows of all users or items, sorted by id.
func (l *layer) owners(kind Kind) (rows []ownerRow, err error) {
	r, next := ownerRow{version: l.version}, ""
	var failure error
	err = l.db.each(&r, func() {
		if r.id != next || r.checksum != checksumOf(&r) {
			failure = errChecksum
		}
		next, rows = r.next, append(rows, r)
	}, "SELECT * FROM "+kind.table+" ORDER BY id")
	if next != "" || len(rows) == 0 {
		failure = fmt.Errorf("it lacks some %s", kind.table)
	}
	if err := errors.Join(err, failure); err != nil {
		return nil, l.blame(err)
	}
	return rows[1:], nil // the first is the sentinel
}

func (r *ownerRow) decode(view View) (*models.Params, error) {
	if len(r.params[view]) == 0 {
		return nil, nil
	}
	params := new(models.Params)
	return params, params.UnmarshalBinary(r.params[view])
}

// record returns a user's or an item's record with the reviews that keep accepts, or nil if there is none.
func (l *layer) record(kind Kind, id string, view View, keep func(*corpus.Review) bool) (*Record, error) {
	head, err := l.find(kind, id)
	if head == nil {
		return nil, err
	}
	reviews, sentences := rowQueries("r." + kind.column + " = ?")
	record, sum, err := l.read(keep, reviews, sentences, id)
	if err == nil && sum != head.rowsHash {
		err = fmt.Errorf("the rows of %s %q are not as they were written", kind.column, id)
	}
	if err == nil {
		record.Title = head.title
		record.Params, err = head.decode(view)
	}
	if err != nil {
		return nil, l.blame(err)
	}
	return record, nil
}

// rowQueries returns the queries for the reviews r that meet a condition, and for their sentences.
func rowQueries(condition string) (reviews, sentences string) {
	return "SELECT * FROM reviews r WHERE " + condition + " ORDER BY id",
		"SELECT s.* FROM reviews r JOIN sentences s ON s.item = r.item AND s.review = r.id WHERE " + condition + " ORDER BY r.id, s.id"
}

// read runs a query for reviews and one for their sentences. It returns those that
// keep accepts, and the sum of the hashes of all.
func (l *layer) read(keep func(*corpus.Review) bool, reviews, sentences string, args ...any) (record *Record, sum int64, err error) {
	record = new(Record)
	place := map[int]int{}
	var review reviewRow
	err = l.db.each(&review, func() {
		sum += hash(review.fields())
		if keep(&review.Review) {
			place[review.id] = len(record.Reviews)
			record.Reviews, record.ReviewIDs = append(record.Reviews, review.Review), append(record.ReviewIDs, review.id)
		}
	}, reviews, args...)
	if err != nil {
		return nil, 0, err
	}
	sentence := sentenceRow{version: l.version}
	err = l.db.each(&sentence, func() {
		sum += hash(sentence.fields())
		m, seen := sentence.Mention, false
		if m.Review, seen = place[m.Review]; seen && sentence.implied {
			record.Implied = append(record.Implied, m)
		} else if seen {
			record.Mentions = append(record.Mentions, m)
		}
	}, sentences, args...)
	return record, sum, err
}

func (l *layer) text(review int) (string, error) {
	if !l.hasTexts {
		return "", nil
	}
	var r textRow
	err := l.db.each(&r, func() {}, "SELECT * FROM texts WHERE review = ?", review)
	if err == nil && (r.review != review || r.checksum != checksumOf(&r)) {
		err = errChecksum
	}
	if err != nil {
		return "", l.blame(err)
	}
	return r.text, nil
}
