package cornac

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/plain"
	"github.com/seer-toolkit/seer/internal/table"
)

// Triple is a user, an item and an aspect, the last as corpus.Name gives it.
type Triple struct{ User, Item, Aspect string }

// ReadTriples calls yield with each row of a table that has the columns user,
// item, aspect and value, and with the place of value in the row. A table with
// no rows is an error.
func ReadTriples(ctx context.Context, path string, value table.Column, yield func(t Triple, row *table.Row, column int) error) error {
	columns := []table.Column{
		{Name: "user", Aliases: []string{"user_id", "reviewer_id"}},
		{Name: "item", Aliases: []string{"item_id", "asin"}},
		{Name: "aspect"},
		value,
	}
	rows := 0
	err := table.Read(path, table.Options{}, columns, func(row *table.Row) error {
		for column, c := range columns {
			if row.Text(column) == "" {
				return fmt.Errorf("%s is empty", c.Name)
			}
		}
		rows++
		return errors.Join(ctx.Err(), yield(Triple{unescapeCell(row.Text(0)), unescapeCell(row.Text(1)), corpus.Name(unescapeCell(row.Text(2)))}, row, len(columns)-1))
	})
	return finish(ctx, path, rows, err)
}

// unescapeCell undoes plain.Cell, so that a dump can be read back.
func unescapeCell(cell string) string {
	if text := strings.TrimPrefix(cell, "'"); plain.Cell(text) == cell {
		return text
	}
	return cell
}

// maxTitles is how many lines of a single value may stand above the data.
const maxTitles = 10

// readLines calls yield with the cells of each line of a file that needs no
// header. They begin with a user and an item, and do not end with empty ones.
// The first row's first separator is taken to be the file's only one.
func (b *builder) readLines(ctx context.Context, path string, yield func(cells []string) error) error {
	rows, titles, separator := 0, 0, ","
	err := table.Lines(path, table.Options{}, func(_ int, line string) (err error) {
		if at := strings.IndexAny(line, ",;\t|"); rows == 0 && at >= 0 {
			separator = line[at : at+1]
		}
		cells, err := split(line, separator)
		switch {
		case err != nil || len(cells) == 0:
			return err
		case rows == 0 && len(cells) == 1 && titles < maxTitles:
			titles++
			return nil
		case len(cells) < 2 || cells[0] == "" || cells[1] == "":
			return fmt.Errorf("%.60q does not begin with a user and an item, separated by a comma or a tab", line)
		case rows == 0 && isHeader(cells):
			if len(cells) > 2 && strings.Contains(strings.ToLower(cells[2]), "time") {
				return errors.New("the columns must be in the order user, item, rating, time")
			}
			return nil
		}
		rows++
		return errors.Join(ctx.Err(), yield(cells))
	})
	b.titles += titles
	return finish(ctx, path, rows, err)
}

func isHeader(cells []string) bool {
	user, item := strings.ToLower(cells[0]), strings.ToLower(cells[1])
	return slices.Contains([]string{"user", "user_id", "userid", "reviewerid"}, user) &&
		slices.Contains([]string{"item", "item_id", "itemid", "asin"}, item)
}

func split(line, separator string) (cells []string, err error) {
	if strings.Contains(line, `"`) {
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes = rune(separator[0]), true
		cells, err = r.Read()
	} else {
		cells = strings.Split(line, separator)
	}
	used := 0
	for k, cell := range cells {
		if cells[k] = strings.TrimSpace(cell); cells[k] != "" {
			used = k + 1
		}
	}
	return cells[:used], err
}

// finish returns the error of a whole file's reading.
func finish(ctx context.Context, path string, rows int, err error) error {
	if err == nil && rows == 0 {
		err = fmt.Errorf("%s has no rows", table.Name(path))
	}
	return cmp.Or(ctx.Err(), err)
}
