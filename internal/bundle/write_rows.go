package bundle

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
)

// rowsBetweenChecks is how often writing looks at its context and reports progress.
const rowsBetweenChecks = 4096

// rowsHashes holds, by id, what the rows written so far add to each owner's rowsHash.
type rowsHashes map[Kind]map[string]int64

// rowWriter writes to a database that is not yet part of a model.
type rowWriter struct {
	layer
	ctx        context.Context
	rowsHashes rowsHashes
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
	w := &rowWriter{layer: layer{db: db, version: version}, ctx: ctx, rowsHashes: rowsHashes{Users: {}, Items: {}}}
	if err := cmp.Or(db.each(columns{&w.contentHash}, func() {}, "PRAGMA user_version"), db.exec("BEGIN")); err != nil {
		return 0, err
	}
	if err := write(w); err != nil {
		return 0, err
	}
	return w.contentHash, db.exec(fmt.Sprintf("PRAGMA user_version = %d; COMMIT", w.contentHash))
}

func (w *rowWriter) addHash(review *corpus.Review, hash int64) {
	w.rowsHashes[Users][review.User] += hash
	w.rowsHashes[Items][review.Item] += hash
}

// insert adds a row, in the place of any with the same key.
func (w *rowWriter) insert(table string, r row) error {
	if w.written++; w.written%rowsBetweenChecks == 0 {
		if w.progress != nil {
			w.progress(w.written)
		}
		if err := w.ctx.Err(); err != nil {
			return err
		}
	}
	fields := r.fields()
	return w.db.exec("REPLACE INTO "+table+" VALUES (?"+strings.Repeat(",?", len(fields)-1)+")", fields...)
}
