package corpus

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
)

// The indexes of the columns that raw reviews and profiles share.
const (
	userColumn = iota
	itemColumn
	ratingColumn
	timeColumn
	sharedColumns
)

// The indexes of the columns that only raw reviews have.
const (
	textColumn = sharedColumns + iota
	titleColumn
)

// reviewColumns has the names of the Amazon (2014, 2018, 2023 and US), Fine Food
// and Yelp data sets, and plain ones.
func reviewColumns() []table.Column {
	words, user := strings.Fields, table.UserColumn()
	user.Optional = true
	return []table.Column{
		userColumn: user,
		itemColumn: table.ItemColumn(),
		ratingColumn: {
			Name: "rating", Optional: true,
			Aliases:   words("overall stars star_rating review_rating"),
			Fallbacks: words("score review_score"),
		},
		timeColumn: {
			Name: "time", Optional: true,
			Aliases:   words("unix_review_time timestamp date review_date datetime"),
			Fallbacks: words("review_time created_at at"),
		},
		textColumn: {
			Name:      "text",
			Aliases:   words("review_text review_body review"),
			Fallbacks: words("body content comment comments"),
		},
		titleColumn: {Name: "title", Optional: true, Ignored: true},
	}
}

// onlyItem is the id of the item in an input that has no item column.
const onlyItem = "item"

// Columns maps a role (user, item, text, rating, time or title) to the input's name
// for that column, where the name is not a usual one. An empty name leaves a column
// unread: with no user all reviews are anonymous, and with no item all are of one, whose
// id is "item".
type Columns map[string]string

// resolve returns the columns of raw reviews under the chosen names.
func (c Columns) resolve() ([]table.Column, error) {
	columns := reviewColumns()
	for _, role := range slices.Sorted(maps.Keys(c)) {
		at := slices.IndexFunc(columns, func(column table.Column) bool { return column.Name == role })
		if at < 0 {
			return nil, fmt.Errorf("%q is not one of user, item, text, rating, time and title", role)
		}
		if c[role] == "" && at == textColumn {
			return nil, fmt.Errorf("%s needs the name of a column", role)
		}
		columns[at].Chosen, columns[at].Ignored = c[role], c[role] == ""
		columns[at].Optional = columns[at].Optional || c[role] == ""
	}
	return columns, nil
}
