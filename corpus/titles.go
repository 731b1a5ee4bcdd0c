package corpus

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/internal/text/clean"
)

// maxTitle is the most bytes in a title. Amazon's metadata of 2018 has whole
// scripts in some, and real titles stay under 500.
const maxTitle = 1 << 10

// LoadTitles reads items' titles from Amazon's metadata of 2014, 2018 or 2023, or
// from any table of items and titles in a format that Load takes. It returns the
// titles as plain text, by item, with notices of what it read and left out. It holds
// only the items that keep accepts, or all if keep is nil. An item's first title counts.
//
// Of opts it uses Stdin, Encoding, BackslashEscapes, SkipBad, and the roles "item"
// and "title" of Columns.
func LoadTitles(ctx context.Context, path string, keep func(item string) bool, opts Options) (titles map[string]string, notices []string, err error) {
	const itemColumn, titleColumn = 0, 1
	var rows, bad, untitled, conflicting int
	var example string
	titles = map[string]string{}
	add := func(row *table.Row) error {
		item, err := readID(row, itemColumn, false)
		if err != nil {
			return err
		}
		if rows++; rows == 1 {
			example = item
		}
		if keep != nil && !keep(item) {
			return nil
		}
		title := strings.Join(strings.Fields(clean.Text(row.Text(titleColumn))), " ")
		switch first, seen := titles[item]; {
		case title == "" || row.Missing(titleColumn) || len(row.Text(titleColumn)) > maxTitle:
			untitled++
		case !seen:
			titles[strings.Clone(item)] = strings.Clone(title)
		case title != first:
			conflicting++
		}
		return nil
	}
	layout := table.Layout{Columns: titleColumns(opts.Columns), Yield: add}
	info, err := readTable(ctx, path, opts, table.Options{PythonDicts: true}, func(error) { bad++ }, layout)
	switch {
	case errors.As(err, new(*table.ColumnsError)):
		return nil, nil, errors.New(strings.Replace(err.Error(), "--columns", "--item-columns", 1))
	case err != nil:
		return nil, nil, err
	case len(titles)+untitled == 0 && rows > 0:
		return nil, nil, fmt.Errorf("%s has none of the items: its ids, in the column %q, are like %.60q", table.Name(path), info.Columns["item"], example)
	case len(titles) == 0:
		return nil, nil, fmt.Errorf("%s has no titles", table.Name(path))
	}
	notices = newFileSummary(path, info, rows+bad).lines()
	kept := "kept the titles of " + count(len(titles), "item")
	if left := listCounts([]rowCount{{bad, "as malformed"}, {untitled, "with no title, or one over 1 KiB"}, {conflicting, "with a second title for an item"}}); left != "" {
		kept += ", and dropped " + left
	}
	return titles, append(notices, kept), nil
}

// titleColumns prefers "product_title" to "title", which in a table of reviews is the review's.
func titleColumns(chosen Columns) []table.Column {
	item := reviewColumns()[itemColumn]
	item.Chosen, item.Fallbacks = chosen["item"], append(item.Fallbacks, "id", "app_id")
	return []table.Column{item, {
		Name: "title", Chosen: chosen["title"],
		Aliases:   strings.Fields("product_title product_name item_title item_name"),
		Fallbacks: strings.Fields("title name"),
	}}
}
