package corpus

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/seer-toolkit/seer/internal/copies"
	"github.com/seer-toolkit/seer/internal/scratch"
	"github.com/seer-toolkit/seer/internal/table"
)

// Limits on one review, in bytes. The longest real reviews have some 30,000.
const (
	maxText = 1 << 20
	maxID   = 1 << 10
)

// reviewRow is a review as one row gives it. It holds no pointers, so that
// millions of them cost the garbage collector nothing.
type reviewRow struct {
	user, item   int32
	file         int32
	titleLength  int32 // of the start of text that is not the review's body
	rated, timed bool
	long         bool // too long for two people to write by chance
	split        Split
	rating       float64
	time         timeReadings // once its file is read, dayFirst is the time
	text         scratch.Extent
	// fingerprint tells different reviews apart. Rows of one item share a copyGroup
	// if their texts are the same or nearly so.
	fingerprint, copyGroup uint64
}

// body returns the place of the text without its title, since a copy may be
// posted under another title.
func (r *reviewRow) body() scratch.Extent {
	return scratch.Extent{Start: r.text.Start + int64(r.titleLength), Length: r.text.Length - int(r.titleLength)}
}

// roundedID matches a long number that a spreadsheet has saved as 9.78031E+12.
var roundedID = regexp.MustCompile(`^\d([.,]\d+[Ee]|E)\+\d\d$`)

// interner gives each distinct string a number, and keeps one copy of it.
type interner struct {
	numbers map[string]int32
	names   []string
}

func (in *interner) number(name string) int32 {
	n, ok := in.numbers[name]
	if !ok {
		if in.numbers == nil {
			in.numbers = map[string]int32{}
		}
		name, n = strings.Clone(name), int32(len(in.names))
		in.numbers[name], in.names = n, append(in.names, name)
	}
	return n
}

func (in *interner) copyOf(name string) string {
	n := in.number(name)
	return in.names[n]
}

// readShared reads the columns that raw reviews and profiles share. unescape is
// applied to the ids.
func (l *loader) readShared(row *table.Row, unescape func(string) string) (r reviewRow, err error) {
	user, err := readID(row, userColumn, true)
	if err != nil {
		return r, err
	}
	item := onlyItem
	if row.Name(itemColumn) != "" {
		if item, err = readID(row, itemColumn, false); err != nil {
			return r, err
		}
	}
	if r.rating, r.rated, err = l.ratings.read(row); err != nil {
		return r, err
	}
	place := int64(l.Summary.Rows)
	r.time = timeReadings{place, place}
	if r.timed = !row.Missing(timeColumn); r.timed {
		if r.time, err = l.timeParser.read(row, timeColumn); err != nil {
			return r, err
		}
	}
	r.file = int32(len(l.Summary.Files))
	r.user, r.item = l.users.number(unescape(user)), l.items.number(unescape(item))
	return r, nil
}

func readID(row *table.Row, column int, mayBeEmpty bool) (string, error) {
	switch id := row.Text(column); {
	case id == "" && !mayBeEmpty:
		return "", row.Wrong(column, "is empty or missing")
	case len(id) > maxID:
		return "", row.Wrong(column, "is longer than the limit of 1 KiB")
	case strings.Contains(id, "+") && roundedID.MatchString(id):
		return "", fatalError{row.Wrong(column, "was rounded by a spreadsheet, which makes different ids the same; export the file again with that column as text")}
	default:
		return id, nil
	}
}

func unchanged(text string) string { return text }

func (l *loader) addReview(row *table.Row) error {
	r, err := l.readShared(row, unchanged)
	if err != nil {
		return err
	}
	text := row.Raw(textColumn)
	if row.Text(titleColumn) != "" {
		text = row.Raw(titleColumn) + "\n\n" + text
	}
	if len(text) > maxText {
		return fmt.Errorf("the review has %s, more than the limit of 1 MiB", count(len(text), "byte"))
	}
	if strings.TrimSpace(text) == "" {
		l.Summary.Dropped.NoText++
		return nil
	}
	if l.dropForgotten(&r, text) {
		return nil
	}
	if row.Text(textColumn) != "" {
		r.titleLength = int32(len(text) - len(row.Raw(textColumn)))
	}
	r.text, r.fingerprint = l.spool.AddString(text), copies.Fingerprint(text[r.titleLength:])
	r.copyGroup = r.fingerprint
	l.rows = append(l.rows, r)
	return nil
}

// dropForgotten reports whether a row is to be dropped under Options.Forgotten, and counts it if so.
func (l *loader) dropForgotten(r *reviewRow, text string) bool {
	if l.opts.Forgotten == nil || !l.opts.Forgotten(l.users.names[r.user], l.items.names[r.item], text) {
		return false
	}
	l.Summary.Dropped.Forgotten++
	return true
}

func (l *loader) rowsByItem() [][]*reviewRow {
	byItem := make([][]*reviewRow, len(l.items.names))
	for i, row := range l.rows {
		byItem[row.item] = append(byItem[row.item], &l.rows[i])
	}
	return byItem
}

// mergeRows keeps a user's latest row for each item (the last, if times are equal),
// in the position of their first. A profile's mentions all stay. Anonymous rows are
// separate reviews, unless they are mentions of one review or repeat an earlier file.
func (l *loader) mergeRows() error {
	type identity struct {
		user, item  int32
		time        int64
		fingerprint uint64
	}
	places, merged := make(map[identity]int, len(l.rows)), l.rows[:0]
	for _, row := range l.rows {
		key, anonymous := identity{user: row.user, item: row.item}, l.users.names[row.user] == ""
		if anonymous {
			key.time, key.fingerprint = row.time.dayFirst, row.fingerprint
		}
		at, seen := places[key]
		switch {
		case !seen, anonymous && !l.Profile && row.file == merged[at].file:
			at, places[key], merged = len(merged), len(merged), append(merged, row)
		case row.split != merged[at].split:
			return fmt.Errorf("the profile has the review of item %q by user %q in both %v and %v",
				l.items.names[row.item], l.users.names[row.user], merged[at].split, row.split)
		case anonymous:
		case row.time.dayFirst >= merged[at].time.dayFirst:
			merged[at] = row
		}
		if l.Profile {
			l.Renumbered = append(l.Renumbered, int32(at))
		}
	}
	if !l.Profile {
		l.Summary.Dropped.Repeated = len(l.rows) - len(merged)
	}
	l.rows = merged
	return nil
}
