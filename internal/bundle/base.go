package bundle

import (
	"errors"
	"fmt"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// baseStore is the Store of the database that training wrote. It verifies each row
// that it reads, as schema.go describes.
type baseStore struct {
	*Bundle
	view View
}

func (b baseStore) Record(kind Kind, id string) (*Record, error) {
	head, err := b.find(kind, id)
	if head == nil {
		return nil, b.databaseError(err)
	}
	record, sum, err := b.read(
		"SELECT * FROM reviews WHERE "+kind.column+" = ? ORDER BY id",
		"SELECT s.* FROM reviews r JOIN sentences s ON s.item = r.item AND s.review = r.id WHERE r."+kind.column+" = ? ORDER BY r.id, s.id",
		id)
	if err == nil && sum != head.rowsHash {
		err = fmt.Errorf("the rows of %s %q are not as they were written", kind.column, id)
	}
	if err == nil {
		record.Params, err = head.decode(b.view)
	}
	if err != nil {
		return nil, b.databaseError(err)
	}
	return record, nil
}

func (b baseStore) Params(kind Kind, id string) (*models.Params, error) {
	head, err := b.find(kind, id)
	if head == nil {
		return nil, b.databaseError(err)
	}
	params, err := head.decode(b.view)
	return params, b.databaseError(err)
}

func (b baseStore) List(kind Kind) (ids []string, params []*models.Params, err error) {
	var r ownerRow
	var failure error
	next, rows := "", 0
	err = b.db.each(&r, func() {
		p, err := r.decode(b.view)
		if err != nil || r.id != next || r.checksum != checksumOf(&r) {
			failure = errChecksum
		}
		if next, rows = r.next, rows+1; r.id != "" {
			ids, params = append(ids, r.id), append(params, p)
		}
	}, "SELECT * FROM "+kind.table+" ORDER BY id")
	if next != "" || rows == 0 {
		failure = fmt.Errorf("it lacks some %s", kind.table)
	}
	if err := errors.Join(err, failure); err != nil {
		return nil, nil, b.databaseError(err)
	}
	return ids, params, nil
}

// Corpus reads every review and mention, with their splits, as they were trained on.
func (b *Bundle) Corpus() (*corpus.Corpus, error) {
	if err := b.Verify(); err != nil {
		return nil, err
	}
	record, _, err := baseStore{b, All}.read("SELECT * FROM reviews ORDER BY id", "SELECT * FROM sentences ORDER BY id")
	if err != nil {
		return nil, b.databaseError(err)
	}
	return &record.Corpus, nil
}

func (b baseStore) Text(review int) (string, error) {
	if !b.Manifest.HasTexts {
		return "", nil
	}
	var r textRow
	err := b.db.each(&r, func() {}, "SELECT * FROM texts WHERE review = ?", review)
	if err == nil && (r.review != review || r.checksum != checksumOf(&r)) {
		err = errChecksum
	}
	if err != nil {
		return "", b.databaseError(err)
	}
	return r.text, nil
}

// find returns the verified row of an id. It returns nil and no error only if the
// preceding row names a later id as its successor, which proves that there is none.
func (b baseStore) find(kind Kind, id string) (*ownerRow, error) {
	var r ownerRow
	if err := b.db.each(&r, func() {}, "SELECT * FROM "+kind.table+" WHERE id <= ? ORDER BY id DESC LIMIT 1", id); err != nil {
		return nil, err
	}
	if r.checksum != checksumOf(&r) || r.id > id || r.next != "" && r.next <= id {
		return nil, fmt.Errorf("the row of %s %q is not as it was written", kind.column, id)
	}
	if r.id != id || id == "" {
		return nil, nil
	}
	return &r, nil
}

func (r *ownerRow) decode(view View) (*models.Params, error) {
	data := r.params
	if view == TrainOnly {
		data = r.trainParams
	}
	if len(data) == 0 {
		return nil, nil
	}
	params := new(models.Params)
	return params, params.UnmarshalBinary(data)
}

// read runs a query for reviews and one for their sentences. It returns those in
// the view, and the sum of the hashes of all.
func (b baseStore) read(reviews, sentences string, args ...any) (record *Record, sum int64, err error) {
	record = &Record{Corpus: corpus.Corpus{ByTime: b.Manifest.ByTime}}
	place := map[int]int{}
	var review reviewRow
	err = b.db.each(&review, func() {
		sum += hash(review.fields())
		if b.view == All || review.Split == corpus.Train {
			place[review.id] = len(record.Reviews)
			record.Reviews, record.ReviewIDs = append(record.Reviews, review.Review), append(record.ReviewIDs, review.id)
		}
	}, reviews, args...)
	if err != nil {
		return nil, 0, err
	}
	sentence := sentenceRow{version: b.Manifest.FormatVersion}
	err = b.db.each(&sentence, func() {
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
