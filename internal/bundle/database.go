package bundle

import (
	"database/sql"
	"errors"
	"os"
	"sync"

	_ "modernc.org/sqlite" // the database/sql driver
	"modernc.org/sqlite/vfs"
)

// The options of a database, as the query of an SQLite URI. Writing needs no
// journal, since a file that is not finished never becomes part of a model.
const (
	readOptions  = "mode=ro&immutable=1&_pragma=cell_size_check(on)&_pragma=trusted_schema(off)"
	writeOptions = "_pragma=journal_mode(off)&_pragma=synchronous(off)&_pragma=temp_store(memory)&_pragma=secure_delete(on)"
)

// database is an SQLite file, used by one query at a time.
type database struct {
	mu         sync.Mutex
	pool       *sql.DB
	vfs        *vfs.FS
	statements map[string]*sql.Stmt // by query
}

// openDatabase leaves it to the caller to close file, after the database.
func openDatabase(file *os.File, options string) (*database, error) {
	name, registered, err := vfs.Register(singleFileVFS{file})
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", "file:"+databaseName+"?vfs="+name+"&"+options)
	if err != nil {
		return nil, errors.Join(err, registered.Close())
	}
	pool.SetMaxOpenConns(1) // so that a transaction covers every statement
	return &database{pool: pool, vfs: registered, statements: map[string]*sql.Stmt{}}, nil
}

func (d *database) close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return errors.Join(d.pool.Close(), d.vfs.Close())
}

func (d *database) prepare(query string) (_ *sql.Stmt, err error) {
	if d.statements[query] == nil {
		d.statements[query], err = d.pool.Prepare(query)
	}
	return d.statements[query], err
}

// exec runs statements that return no rows.
func (d *database) exec(query string, args ...any) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	statement, err := d.prepare(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

// each scans the rows of a query into r, and calls visit after each.
func (d *database) each(r row, visit func(), query string, args ...any) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	statement, err := d.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for fields := r.fields(); rows.Next(); visit() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
	}
	return rows.Err()
}
