package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Column is a column to look for. Names match in any letter case, and whatever
// their punctuation: "user_id" is also "UserId" and "User ID".
type Column struct {
	// Name is the column's usual name, and what messages call it.
	Name string
	// Aliases are other names for it.
	Aliases []string
	// Optional columns may be missing.
	Optional bool
}

// Row is one row of a table. Its methods take a place in the list of columns
// that was asked for. A Row is reused, but its strings may be kept.
type Row struct {
	// Line is where the row starts.
	Line    int
	columns []Column
	cells   []string
}

// Text returns a cell without the white space around it, or "" if it is missing.
func (r *Row) Text(column int) string { return strings.TrimSpace(r.cells[column]) }

// Raw returns a cell as it stands.
func (r *Row) Raw(column int) string { return r.cells[column] }

// Number returns a cell as a finite number.
func (r *Row) Number(column int) (float64, error) {
	x, err := strconv.ParseFloat(r.Text(column), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s %q is not a number", r.columns[column].Name, r.Text(column))
	}
	return x, nil
}

// Read calls yield with each row of the table at path. An error from yield stops
// the reading, and comes back with the file and the line before it.
func Read(path string, opts Options, columns []Column, yield func(*Row) error) error {
	s, err := open(path, opts)
	if err != nil {
		return err
	}
	defer s.Close()
	s.decode()
	row := &Row{columns: columns, cells: make([]string, len(columns))}
	places := map[string]int{}
	put := func(name, value string) {
		at, ok := places[name]
		if !ok {
			at = slices.IndexFunc(columns, func(c Column) bool {
				same := func(alias string) bool { return strings.EqualFold(alias, name) }
				return same(c.Name) || slices.ContainsFunc(c.Aliases, same)
			})
			places[name] = at
		}
		if at >= 0 {
			row.cells[at] = value
		}
	}
	if s.startsWith("{") {
		return scan(s, s.name, func(line int, text string) error {
			if !gjson.Valid(text) {
				return errors.New("not valid JSON")
			}
			row.Line = line
			clear(row.cells)
			for key, value := range gjson.Parse(text).ForEach {
				put(key.Str, value.String())
			}
			return yield(row)
		})
	}
	r := csv.NewReader(s)
	header, err := r.Read()
	for err == nil {
		var cells []string
		if cells, err = r.Read(); err == nil {
			row.Line, _ = r.FieldPos(0)
			for i, name := range header {
				put(name, cells[i])
			}
			if err := yield(row); err != nil {
				return &Error{s.name, row.Line, err}
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("%s: %w", s.name, err)
}
