package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

const (
	// maxHeaderLines is how many lines with text are searched for the header.
	maxHeaderLines = 20
	separators     = ",\t;|"
)

var (
	// ErrBackslash is the likely cause of an error in a row that has \" in it.
	ErrBackslash = errors.New(`the row has \", so the file may use backslash escapes, as Spark's and MySQL's do`)

	errOpenQuote  = errors.New("a quote is opened and never closed")
	errAfterQuote = errors.New(`text follows a closing quote; a quote inside a quoted cell is written ""`)
)

// delimited reads CSV and TSV. encoding/csv will not do: it loses rows of a TSV file
// that has quotes but no quoting, as Amazon's has (see docs/benchmarks.md), loses the
// good rows after an unclosed quote, and has no limit on a row's size.
type delimited struct {
	lines        *lineReader
	separator    string
	header       []string
	padded       bool // a space follows each separator
	backslash    bool // see Options.BackslashEscapes
	cells        []string
	continuation []line // the current row's lines after its first
}

func readDelimited(lines *lineReader, first []line, layouts []Layout) (Info, error) {
	d, b, at := findHeader(first, layouts)
	for _, l := range first[:at+1] {
		if l.fault != nil && (b.err != nil || l.number == first[at].number) {
			return Info{}, lines.s.failAt(l.number, l.fault)
		}
		lines.nextNonBlank()
	}
	if b.err != nil {
		return Info{}, cmp.Or(lines.err, lines.s.failAt(first[at].number, b.err))
	}
	d.lines, d.backslash = lines, lines.s.opts.BackslashEscapes
	info := b.info("csv")
	if info.TitleLines = at; d.separator == "\t" {
		info.Format = "tsv"
	}
	// Some writers end each row, but not the header, with a separator.
	width, firstRow := len(d.header), true
	for l, ok := lines.nextNonBlank(); ok; l, ok = lines.nextNonBlank() {
		err := d.read(l)
		if lines.err != nil && errors.Is(err, errOpenQuote) {
			break
		}
		if err == nil && allBlank(d.cells) {
			continue
		}
		if again := d.repeatedHeader(b.layout); err == nil && again != nil {
			if b = again; b.err != nil {
				return info, lines.s.failAt(l.number, b.err)
			}
			d.header, width, firstRow = trimNames(d.cells), len(d.cells), true
			continue
		}
		trailingSeparator := len(d.cells) == len(d.header)+1 && d.cells[len(d.header)] == ""
		if firstRow && trailingSeparator {
			width++
		}
		firstRow = false
		if err == nil && len(d.cells) != len(d.header) && (!trailingSeparator || len(d.cells) != width) {
			err = fmt.Errorf("the row has %s, and the header has %d", english.Plural(len(d.cells), "cell", ""), len(d.header))
		}
		if err == nil {
			b.fill(d.cells)
			err = b.yield(lines.s, l.number)
		} else if !d.backslash && d.hasBackslashQuote(l) {
			err = fmt.Errorf("%w: %w", err, ErrBackslash)
		}
		if err := lines.s.handleRowError(l.number, err); err != nil {
			return info, err
		}
	}
	return info, lines.err
}

// findHeader returns the first of the lines that, cut at some separator, names all
// the columns of a layout. Failing that, it returns the one that names most.
func findHeader(first []line, layouts []Layout) (best *delimited, bound *binding, at int) {
	for i, l := range first {
		for _, separator := range strings.Split(separators, "") {
			d := &delimited{separator: separator}
			if d.split(l.text, func() (string, bool) { return "", false }) != nil {
				d.splitPlain(l)
			}
			d.padded = len(d.cells) > 1 && strings.Count(l.text, separator+" ") == len(d.cells)-1
			d.header = trimNames(d.cells)
			b := bind(layouts, d.header)
			better := best == nil || cmp.Or(cmp.Compare(b.matched, bound.matched), cmp.Compare(len(d.header), len(best.header))) > 0
			// A later line with a single name in it is more likely data than the header.
			if better && (i == at || b.matched > max(1, bound.matched)) || b.missing == 0 && bound.missing > 0 {
				best, bound, at = d, b, i
			}
		}
		if bound.missing == 0 {
			break
		}
	}
	return best, bound, at
}

func allBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (d *delimited) hasBackslashQuote(first line) bool {
	const searched = 20 // lines, since an unclosed quote runs on into other rows
	has := func(l line) bool { return strings.Contains(l.text, `\"`) }
	return has(first) || slices.ContainsFunc(d.continuation[:min(len(d.continuation), searched)], has)
}

func trimNames(cells []string) (names []string) {
	for _, cell := range cells {
		names = append(names, strings.TrimSpace(strings.TrimPrefix(cell, "\ufeff")))
	}
	return names
}

// repeatedHeader returns the binding of the cells if they are another header, as where
// files were joined end to end. Its columns may differ from the first one's.
func (d *delimited) repeatedHeader(layout Layout) *binding {
	const longestName = 64
	same := func(cell, name string) bool { return strings.TrimSpace(strings.TrimPrefix(cell, "\ufeff")) == name }
	if slices.EqualFunc(d.cells, d.header, same) {
		return bindLayout(layout, d.header)
	}
	if slices.ContainsFunc(d.cells, func(cell string) bool { return len(cell) > longestName || startsWithDigit(cell) }) {
		return nil
	}
	if b := bindLayout(layout, trimNames(d.cells)); b.missing == 0 && b.matched > 1 {
		return b
	}
	return nil
}

// read cuts the row that starts at l into cells. If its quotes do not pair up, the
// row is that line alone.
//
// A file of tabs or bars may have no quoting, and cells that merely start with a
// quote. So a line that has the header's number of those is taken as it stands
// unless its quotes make a whole row.
func (d *delimited) read(l line) error {
	whole := func(l line) bool { return d.mayBeUnquoted() && d.hasAllCells(l) }
	size, fault := len(l.text), l.fault
	d.continuation = d.continuation[:0]
	err := d.split(l.text, func() (string, bool) {
		next, ok := d.lines.next()
		if !ok {
			return "", false
		}
		d.continuation, size, fault = append(d.continuation, next), size+len(next.text), cmp.Or(fault, next.fault)
		return next.text, size <= MaxLine && !errors.Is(fault, ErrTooLong) && !d.bothRows(l, next)
	})
	if err == nil && (len(d.cells) == len(d.header) || !whole(l)) {
		return fault
	}
	d.lines.unread(d.continuation)
	if whole(l) {
		d.splitPlain(l)
		return l.fault
	}
	if size > MaxLine {
		err = fmt.Errorf("%w, or %w", errOpenQuote, tooLong(MaxLine))
	}
	return cmp.Or(l.fault, err)
}

func (d *delimited) mayBeUnquoted() bool {
	return d.separator == "\t" || d.separator == "|" && len(d.header) > 2
}

func (d *delimited) hasAllCells(l line) bool {
	return strings.Count(l.text, d.separator) == len(d.header)-1
}

// bothRows reports whether two lines are each a row, so that a quote which joins
// them is a stray one. Commas and semicolons are common in prose, so with those the
// lines must also have a number in the same column.
func (d *delimited) bothRows(one, other line) bool {
	if !d.hasAllCells(one) || !d.hasAllCells(other) {
		return false
	}
	cells, others := strings.Split(one.content(), d.separator), strings.Split(other.content(), d.separator)
	for i, cell := range cells {
		if strings.Contains(cell, `"`) {
			break
		}
		if startsWithDigit(cell) && startsWithDigit(others[i]) && !strings.Contains(others[i], " ") {
			return true
		}
	}
	return d.mayBeUnquoted()
}

func startsWithDigit(cell string) bool { return cell != "" && '0' <= cell[0] && cell[0] <= '9' }

func (d *delimited) splitPlain(l line) { d.cells = strings.Split(l.content(), d.separator) }

// split cuts text into cells as RFC 4180 says, calling more for each further line
// of a quoted cell. It allows spaces around a quoted cell, and quotes inside a
// cell that does not start with one.
func (d *delimited) split(text string, more func() (string, bool)) error {
	d.cells = d.cells[:0]
	for another := true; another; {
		var cell string
		if inside, quoted := strings.CutPrefix(strings.TrimLeft(text, " "), `"`); quoted {
			var closed bool
			if cell, text, closed = d.unquote(inside, more); !closed {
				return errOpenQuote
			}
			text, another = strings.CutPrefix(strings.TrimLeft(text, " "), d.separator)
			if !another && strings.TrimSpace(text) != "" {
				return errAfterQuote
			}
		} else {
			if d.padded && len(d.cells) > 0 {
				text = strings.TrimPrefix(text, " ")
			}
			if cell, text, another = strings.Cut(text, d.separator); !another {
				cell = strings.TrimRight(cell, "\r\n")
			}
		}
		d.cells = append(d.cells, cell)
	}
	return nil
}

// unquote returns the cell whose opening quote stood before text, and what follows
// its closing quote.
func (d *delimited) unquote(text string, more func() (string, bool)) (cell, rest string, closed bool) {
	var parts strings.Builder
	special := ""
	if d.backslash {
		special = `"\`
	}
	for {
		if at := strings.IndexAny(text, special); at >= 0 && text[at] == '\\' && at+1 < len(text) {
			parts.WriteString(text[:at])
			if escaped := text[at+1]; escaped != '"' && escaped != '\\' {
				parts.WriteByte('\\') // it escapes nothing, so it is text
			}
			parts.WriteByte(text[at+1])
			text = text[at+2:]
			continue
		}
		before, after, found := strings.Cut(text, `"`)
		switch {
		case !found:
			parts.WriteString(before)
			if text, found = more(); !found {
				return "", "", false
			}
		case strings.HasPrefix(after, `"`):
			parts.WriteString(text[:len(before)+1])
			text = after[1:]
		case parts.Len() == 0:
			return before, after, true
		default:
			parts.WriteString(before)
			return parts.String(), after, true
		}
	}
}
