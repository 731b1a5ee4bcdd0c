package table

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
)

// Layout is one set of columns that a table may have, and what to do with each
// of its rows.
type Layout struct {
	Columns []Column
	Yield   func(*Row) error
	// Others gives each Row the table's other named columns too, after Columns.
	Others bool
	// Object, if not nil, takes the text of each row of a JSON file in place of Yield,
	// unchecked. JSON Lines are then read no further than the row. It goes with one layout alone.
	Object func(file string, line int, text string) error
}

// Info says how a file was understood.
type Info struct {
	// Format is "csv", "tsv", "json", "parquet" or "xlsx".
	Format string
	// Columns maps the Name of each Column that was found to its name in the file.
	Columns map[string]string
	// TitleLines counts the lines with text that were passed over above the header.
	TitleLines int
	// Parts counts the files or sheets that were read of a folder, an archive or a
	// workbook, and Skipped names those that are no such table, and with
	// Layout.Others the columns of lists in a Parquet file.
	Parts   int
	Skipped []string
}

var errEmpty = errors.New("the file is empty")

// Read calls yield with each row of the table at path. An error from yield stops
// the reading, and comes back with the file and the line before it. The format is
// told from the content. Empty rows are passed over, as is a title above the header.
func Read(path string, opts Options, columns []Column, yield func(*Row) error) error {
	_, err := ReadAny(path, opts, Layout{Columns: columns, Yield: yield})
	return err
}

// ReadAny is Read with the first of several layouts whose columns the table has.
// If it has none of them, the error is about the one that comes closest.
func ReadAny(path string, opts Options, layouts ...Layout) (Info, error) {
	if info, err := os.Stat(path); path != "-" && err == nil && info.IsDir() {
		return readFolder(os.DirFS(path), path, opts, layouts)
	}
	s, err := open(path, opts)
	if err != nil {
		return Info{}, err
	}
	defer s.Close()
	if opts.ReadMagic != nil && s.startsWith(opts.Magic) {
		if err := opts.ReadMagic(s); err != nil {
			return Info{}, s.fail(err)
		}
		return Info{}, nil
	}
	return s.readTable(layouts)
}

func (s *stream) readTable(layouts []Layout) (Info, error) {
	switch {
	case s.startsWith(parquetMagic):
		return readParquet(s, layouts)
	case s.startsWith(zipMagic):
		return readZip(s, layouts)
	case layouts[0].Object != nil && s.startsObjectLine():
		if err := s.decode(); err != nil {
			return Info{}, err
		}
		return readObjects(s, newLineReader(s), layouts[0])
	case strings.HasSuffix(s.head(tarMagicEnd), tarMagic):
		return Info{}, s.fail(errors.New("this is a tar archive; unpack it"))
	}
	if err := s.decode(); err != nil {
		return Info{}, err
	}
	switch head := s.head(bufferSize); {
	case pythonDict.MatchString(head) && s.opts.PythonDicts:
		return readJSON(s, pythonLines{newLineReader(s)}, layouts)
	case pythonDict.MatchString(head):
		return Info{}, s.fail(errPythonDicts)
	case startsJSONStream(head):
		return readJSON(s, newJSONStream(s), layouts)
	}
	lines := newLineReader(s)
	first := lines.peek(maxHeaderLines)
	switch {
	case len(first) == 0 && lines.err != nil:
		return Info{}, lines.err
	case len(first) == 0:
		return Info{}, s.fail(errEmpty)
	case strings.Contains(first[0].text, "\x00"): // UTF-16 with no mark, or no text at all
		return Info{}, s.failAt(first[0].number, s.encodingError())
	case startsJSONLines(first):
		return readJSON(s, lines, layouts)
	}
	return readDelimited(lines, first, layouts)
}

// Row is one row of a table. Its methods take an index into the list of columns
// that was asked for. A Row is reused, but its strings may be kept; they may
// share the memory of the whole row.
type Row struct {
	// File and Line are where the row starts.
	File string
	Line int
	// Spreadsheet is set for a row of a workbook, in which a date is a number of days.
	Spreadsheet bool

	layout   Layout
	names    []string // the file's name for each column, or ""
	cells    []string
	isString []bool // nil where the format has no types
}

// Len returns the number of columns: those that were asked for, and any others.
func (r *Row) Len() int { return len(r.cells) }

// IsString reports whether the format says that a cell is text, whatever it looks like.
func (r *Row) IsString(column int) bool { return r.isString != nil && r.isString[column] }

// Name returns what the file calls a column, or "" if it lacks the column.
func (r *Row) Name(column int) string { return r.names[column] }

// Text returns a cell without the white space around it, or "" if it is missing.
func (r *Row) Text(column int) string { return strings.TrimSpace(r.cells[column]) }

// Raw returns a cell as it stands.
func (r *Row) Raw(column int) string { return r.cells[column] }

// Missing reports whether a cell that should hold a number or a date is empty,
// or has what R, pandas or a database writes for no value.
func (r *Row) Missing(column int) bool {
	switch strings.ToLower(r.Text(column)) {
	case "", "na", "n/a", "nan", "nat", "<na>", "null", "none", `\n`:
		return true
	}
	return false
}

// Number returns a cell as ParseNumber reads it.
func (r *Row) Number(column int) (float64, error) {
	if x, ok := ParseNumber(r.Text(column)); ok {
		return x, nil
	}
	return 0, r.Wrong(column, "is not a number")
}

// ParseNumber reads a finite number. It takes a decimal comma, except where that
// could as well mark thousands.
func ParseNumber(text string) (float64, bool) {
	if whole, part, ok := strings.Cut(text, ","); ok {
		digits := strings.TrimLeft(whole, "+-")
		if len(part) != 3 || len(digits) > 3 || digits == "0" {
			text = whole + "." + part
		}
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// Wrong returns an error that names a column and its value, and says what is
// wrong with it: rating "five" is not a number.
func (r *Row) Wrong(column int, why string) error {
	return fmt.Errorf("%s %s %s", r.layout.Columns[column].Name, quote(r.Text(column)), why)
}

func (r *Row) info(format string) Info {
	columns := map[string]string{}
	for i, c := range r.layout.Columns {
		if r.names[i] != "" {
			columns[c.Name] = r.names[i]
		}
	}
	return Info{Format: format, Columns: columns}
}

// quote returns a value from a file as a message shows it.
func quote(value string) string {
	const longest = 60
	if short := fmt.Sprintf("%.*s", longest, value); short != value {
		value = short + "…"
	}
	return strconv.Quote(value)
}
