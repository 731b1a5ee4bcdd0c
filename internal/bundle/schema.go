package bundle

import (
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/seer-toolkit/seer/corpus"
)

// The base and the changes have the same tables.
//
// A database is too large to verify when a model opens, so each row is verified
// when it is read. A row of users or items has a checksum of itself, and the sum of
// the hashes of its reviews and sentences. These rows also form a linked list, in id
// order, through the column next. That tells an id that was never there from one
// whose row is lost. The head of the list is a sentinel row with an empty id.
const (
	ownerColumns = `(id TEXT PRIMARY KEY, next TEXT, params BLOB, train_params BLOB, title TEXT, rows_hash INTEGER, checksum INTEGER)`
	schema       = `
CREATE TABLE users ` + ownerColumns + `;
CREATE TABLE items ` + ownerColumns + `;
CREATE TABLE reviews (id INTEGER PRIMARY KEY, user TEXT, item TEXT, rating REAL, rated INTEGER, time INTEGER, split INTEGER);
CREATE TABLE sentences (
  item TEXT, review INTEGER, id INTEGER, implied INTEGER, text TEXT, start INTEGER,
  aspect TEXT, aspect_start INTEGER, aspect_end INTEGER,
  opinion TEXT, opinion_start INTEGER, opinion_end INTEGER, polarity INTEGER, negated INTEGER,
  confidence REAL, standalone REAL, specific REAL, unsafe REAL, vector BLOB,
  PRIMARY KEY (item, review, id)
) WITHOUT ROWID;
CREATE TABLE texts (review INTEGER PRIMARY KEY, text TEXT, checksum INTEGER);`
	indexes = `
CREATE INDEX reviews_by_item ON reviews (item);
CREATE INDEX reviews_by_user ON reviews (user);`
)

// A row gives pointers to its fields in the order of its table's columns. The
// same list serves to insert it, to scan it and to hash it.
type row interface{ fields() []any }

type ownerRow struct {
	// version is the database's format. Version 1 has no title.
	version            int
	id, next, title    string
	params             [2][]byte // by View
	rowsHash, checksum int64
}

func (r *ownerRow) fields() []any {
	if r.version == 1 {
		return []any{&r.id, &r.next, &r.params[All], &r.params[TrainOnly], &r.rowsHash, &r.checksum}
	}
	return []any{&r.id, &r.next, &r.params[All], &r.params[TrainOnly], &r.title, &r.rowsHash, &r.checksum}
}

type reviewRow struct {
	id int
	corpus.Review
}

func (r *reviewRow) fields() []any {
	return []any{&r.id, &r.User, &r.Item, &r.Rating, &r.Rated, &r.Time, (*uint8)(&r.Split)}
}

type sentenceRow struct {
	// version is the database's format. Version 1 has no scores and no vector.
	version int
	item    string
	id      int
	implied bool
	corpus.Mention
}

func (r *sentenceRow) fields() []any {
	fields := []any{
		&r.item, &r.Review, &r.id, &r.implied, &r.Text, &r.Offset,
		&r.Aspect, &r.AspectSpan.Start, &r.AspectSpan.End,
		&r.Opinion, &r.OpinionSpan.Start, &r.OpinionSpan.End, &r.Polarity, &r.Negated,
		&r.Scores.Confidence, &r.Scores.Standalone, &r.Scores.Specific, &r.Scores.Unsafe, (*blob)(&r.Vector),
	}
	if r.version == 1 {
		return fields[:len(fields)-5]
	}
	return fields
}

// blob is a string of any bytes, which SQLite must not take for text.
type blob string

func (b *blob) Value() (driver.Value, error) { return []byte(*b), nil }

type textRow struct {
	review   int
	text     string
	checksum int64
}

func (r *textRow) fields() []any { return []any{&r.review, &r.text, &r.checksum} }

// columns is the row of any other query.
type columns []any

func (c columns) fields() []any { return c }

// checksumOf hashes all columns of a row but the last, which is where the result is stored.
func checksumOf(r row) int64 {
	fields := r.fields()
	return hash(fields[:len(fields)-1])
}

func hash(fields []any) int64 {
	b := make([]byte, 0, 512)
	for _, field := range fields {
		switch v := field.(type) {
		case *string:
			b = append(binary.AppendVarint(b, int64(len(*v))), *v...)
		case *blob:
			b = append(binary.AppendVarint(b, int64(len(*v))), *v...)
		case *[]byte:
			b = append(binary.AppendVarint(b, int64(len(*v))), *v...)
		case *int:
			b = binary.AppendVarint(b, int64(*v))
		case *float64:
			b = binary.AppendUvarint(b, math.Float64bits(*v+0)) // SQLite drops the sign of -0
		default:
			var err error
			if b, err = binary.Append(b, binary.LittleEndian, v); err != nil {
				panic(fmt.Sprintf("bundle: a column of type %T has no hash", v))
			}
		}
	}
	return int64(xxhash.Sum64(b))
}
