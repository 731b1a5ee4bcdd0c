package corpus

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/internal/table"
)

// Limits on one review, in bytes. The longest real reviews have some 30,000.
const (
	maxText = 1 << 20
	maxID   = 1 << 10
)

// maxRating is above every scale of ratings, and keeps their squares finite.
const maxRating = 1e6

// reviewRow is a review as one row gives it. It holds no pointers, so that
// millions of them cost the garbage collector nothing.
type reviewRow struct {
	user, item   int32
	rated, timed bool
	split        Split
	rating       float64
	time         moment // once its file is read, dayFirst is the time
	text         extent
	fingerprint  uint64
}

// interner numbers strings, and keeps one copy of each.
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
	for _, column := range []int{userColumn, itemColumn} {
		if id := row.Text(column); id == "" {
			return r, row.Wrong(column, "is empty or missing")
		} else if len(id) > maxID {
			return r, row.Wrong(column, "is longer than the limit of 1 KiB")
		}
	}
	if r.rated = !row.Missing(ratingColumn); r.rated {
		if r.rating, err = row.Number(ratingColumn); err != nil {
			return r, err
		}
		if math.Abs(r.rating) > maxRating {
			return r, row.Wrong(ratingColumn, "is beyond the limit of a million")
		}
	}
	place := int64(l.Summary.Rows)
	r.time = moment{place, place}
	if r.timed = !row.Missing(timeColumn); r.timed {
		if r.time, err = l.clock.read(row, timeColumn); err != nil {
			return r, err
		}
	}
	r.user, r.item = l.users.number(unescape(row.Text(userColumn))), l.items.number(unescape(row.Text(itemColumn)))
	return r, nil
}

func asItIs(text string) string { return text }

func (l *loader) takeReview(row *table.Row) error {
	r, err := l.readShared(row, asItIs)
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
	// A copy may be posted under another title.
	r.text, r.fingerprint = l.spool.add(text), fingerprint(cmp.Or(row.Text(textColumn), text))
	l.rows = append(l.rows, r)
	return nil
}

// fingerprint is the 64-bit FNV-1a hash of a text, blind to ASCII's letter case,
// spaces and punctuation, in which copies of a review often differ.
func fingerprint(text string) uint64 {
	const basis, prime = 14695981039346656037, 1099511628211
	hash := uint64(basis)
	for i := range len(text) {
		c := text[i]
		if lower := c | 0x20; 'a' <= lower && lower <= 'z' {
			hash = (hash ^ uint64(lower)) * prime
		} else if '0' <= c && c <= '9' || c >= utf8.RuneSelf {
			hash = (hash ^ uint64(c)) * prime
		}
	}
	return hash
}

// mergeRows leaves one row for each user and item, where the first stood: the
// latest, and of equals the last. A profile's mentions all stay.
func (l *loader) mergeRows() error {
	places, merged := make(map[[2]int32]int, len(l.rows)), l.rows[:0]
	moved := make([]int, len(l.rows))
	for i, row := range l.rows {
		pair := [2]int32{row.user, row.item}
		at, seen := places[pair]
		switch {
		case !seen:
			at, places[pair], merged = len(merged), len(merged), append(merged, row)
		case row.split != merged[at].split:
			return fmt.Errorf("the profile has the review of item %q by user %q in both %v and %v",
				l.items.names[row.item], l.users.names[row.user], merged[at].split, row.split)
		case row.time.dayFirst >= merged[at].time.dayFirst:
			merged[at] = row
		}
		moved[i] = at
	}
	for i := range l.Mentions {
		l.Mentions[i].Review = moved[l.Mentions[i].Review]
	}
	if !l.Profile {
		l.Summary.Dropped.Repeated = len(l.rows) - len(merged)
	}
	l.rows = merged
	return nil
}
