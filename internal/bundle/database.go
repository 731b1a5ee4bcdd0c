package bundle

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"sync"
)

// database reads the SQLite file through one connection, with its prepared
// statements. Queries take no context, since cancelling one may end the connection.
type database struct {
	mu         sync.Mutex
	pool       *sqliteFile
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func connect(file *os.File) (*database, error) {
	pool, err := openSQLite(file, "mode=ro&immutable=1&_pragma=cell_size_check(on)&_pragma=trusted_schema(off)")
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &database{pool: pool, conn: conn, statements: map[string]*sql.Stmt{}}, nil
}

func (d *database) close() (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, statement := range d.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, d.conn.Close(), d.pool.Close())
}

// each scans the rows of a query into r, and calls visit after each.
func (d *database) each(r row, visit func(), query string, args ...any) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	statement := d.statements[query]
	if statement == nil {
		if statement, err = d.conn.PrepareContext(context.Background(), query); err != nil {
			return err
		}
		d.statements[query] = statement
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
