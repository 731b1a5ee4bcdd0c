package bundle

import (
	"errors"
	"fmt"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// Owner is a kind of thing that has reviews.
type Owner struct{ table, column string }

// The two kinds of Owner.
var (
	Users = Owner{"users", "user"}
	Items = Owner{"items", "item"}
)

// Record is what a model holds of one user or one item, in one View.
type Record struct {
	// Params is nil if the view's sentiment model does not know them.
	Params *models.Params
	// Corpus has their reviews, and the mentions in those.
	corpus.Corpus
	// Implied holds their sentences that imply an aspect without naming it.
	Implied []corpus.Mention
	// ReviewIDs has the model's own number for each of Reviews.
	ReviewIDs []int
}

// Record returns a user's or an item's record, or nil if the model has none.
func (b *Bundle) Record(owner Owner, id string, view View) (*Record, error) {
	head, err := b.find(owner, id)
	if head == nil {
		return nil, b.blame(err)
	}
	record, sum, err := b.read(view,
		"SELECT * FROM reviews WHERE "+owner.column+" = ? ORDER BY id",
		"SELECT s.* FROM reviews r JOIN sentences s ON s.item = r.item AND s.review = r.id WHERE r."+owner.column+" = ? ORDER BY r.id, s.id",
		id)
	if err == nil && sum != head.rowsHash {
		err = fmt.Errorf("the rows of %s %q are not as they were written", owner.column, id)
	}
	if err == nil {
		record.Params, err = head.decode(view)
	}
	if err != nil {
		return nil, b.blame(err)
	}
	return record, nil
}

// Params returns only the Params of a record, or nil if there are none.
func (b *Bundle) Params(owner Owner, id string, view View) (*models.Params, error) {
	head, err := b.find(owner, id)
	if head == nil {
		return nil, b.blame(err)
	}
	params, err := head.decode(view)
	return params, b.blame(err)
}

// List returns the ids of all users or items, sorted, and the Params of each.
func (b *Bundle) List(owner Owner, view View) (ids []string, params []*models.Params, err error) {
	var r ownerRow
	var failure error
	next, rows := "", 0
	err = b.db.each(&r, func() {
		p, err := r.decode(view)
		if err != nil || r.id != next || r.checksum != checksumOf(&r) {
			failure = errChecksum
		}
		if next, rows = r.next, rows+1; r.id != "" {
			ids, params = append(ids, r.id), append(params, p)
		}
	}, "SELECT * FROM "+owner.table+" ORDER BY id")
	if next != "" || rows == 0 {
		failure = fmt.Errorf("it lacks some %s", owner.table)
	}
	if err := errors.Join(err, failure); err != nil {
		return nil, nil, b.blame(err)
	}
	return ids, params, nil
}

// Fitted returns the whole sentiment model of a view, with every user and item.
func (b *Bundle) Fitted(view View) (*models.Fitted, error) {
	model, err := b.Sentiment(view)
	if err != nil {
		return nil, err
	}
	fitted := &models.Fitted{Model: model, Users: map[string]*models.Params{}, Items: map[string]*models.Params{}}
	for owner, known := range map[Owner]map[string]*models.Params{Users: fitted.Users, Items: fitted.Items} {
		ids, params, err := b.List(owner, view)
		if err != nil {
			return nil, err
		}
		for i, id := range ids {
			if params[i] != nil {
				known[id] = params[i]
			}
		}
	}
	return fitted, nil
}

// Corpus reads every review and mention, with their splits, as they were trained on.
func (b *Bundle) Corpus() (*corpus.Corpus, error) {
	if err := b.Verify(); err != nil {
		return nil, err
	}
	record, _, err := b.read(All, "SELECT * FROM reviews ORDER BY id", "SELECT * FROM sentences ORDER BY id")
	if err != nil {
		return nil, b.blame(err)
	}
	return &record.Corpus, nil
}

// Text returns the whole text of the review with one of a Record's ReviewIDs.
// It is empty if the model was trained on a profile.
func (b *Bundle) Text(review int) (string, error) {
	if !b.Manifest.HasTexts {
		return "", nil
	}
	var r textRow
	err := b.db.each(&r, func() {}, "SELECT * FROM texts WHERE review = ?", review)
	if err == nil && (r.review != review || r.checksum != checksumOf(&r)) {
		err = errChecksum
	}
	if err != nil {
		return "", b.blame(err)
	}
	return r.text, nil
}

// find returns the verified row of an id, or nil and no error if the row before
// proves that there is none.
func (b *Bundle) find(owner Owner, id string) (*ownerRow, error) {
	var r ownerRow
	if err := b.db.each(&r, func() {}, "SELECT * FROM "+owner.table+" WHERE id <= ? ORDER BY id DESC LIMIT 1", id); err != nil {
		return nil, err
	}
	if r.checksum != checksumOf(&r) || r.id > id || r.next != "" && r.next <= id {
		return nil, fmt.Errorf("the row of %s %q is not as it was written", owner.column, id)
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
func (b *Bundle) read(view View, reviews, sentences string, args ...any) (record *Record, sum int64, err error) {
	record = &Record{Corpus: corpus.Corpus{ByTime: b.Manifest.ByTime}}
	place := map[int]int{}
	var review reviewRow
	err = b.db.each(&review, func() {
		sum += hash(review.fields())
		if view == All || review.Split == corpus.Train {
			place[review.id] = len(record.Reviews)
			record.Reviews, record.ReviewIDs = append(record.Reviews, review.Review), append(record.ReviewIDs, review.id)
		}
	}, reviews, args...)
	if err != nil {
		return nil, 0, err
	}
	var sentence sentenceRow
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
