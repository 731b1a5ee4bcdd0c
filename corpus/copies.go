package corpus

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/internal/parallel"
)

const (
	// Different people write the same short remark, so a text needs minCopyWords
	// to be a copy, and minNearCopyWords to be a near copy.
	minCopyWords, minNearCopyWords = 10, 12
	// nearCopySimilarity is the least Jaccard similarity of the word bigrams of
	// near copies. Two words changed in fifteen leave 0.56.
	nearCopySimilarity = 0.55
	// maxRatingGap is how far the ratings of near copies may differ, as a share of
	// the larger. Past it, the few words that differ may be the verdict.
	maxRatingGap = 0.25
	// A text is compared with at most indexKeys × textsPerKey others, by sketchSize
	// hashes each, which keeps the time linear.
	sketchSize, indexKeys, textsPerKey = 64, 12, 4
)

// The constants of the 64-bit FNV-1a hash.
const fnvBasis, fnvPrime = 14695981039346656037, 1099511628211

// sketch is a bottom-k MinHash sketch (Broder 1997): the smallest hashes of a
// text's word bigrams, in order.
type sketch []uint32

// newSketch also counts the words. It ignores letter case and punctuation.
func newSketch(text []byte) (s sketch, words int) {
	s = make(sketch, 0, len(text)/4)
	previous, word := uint64(0), uint64(fnvBasis)
	for _, r := range string(append(text, ' ')) {
		switch {
		case 'a' <= r && r <= 'z':
			word = (word ^ uint64(r)) * fnvPrime
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			word = (word ^ uint64(unicode.ToLower(r))) * fnvPrime
		case word != fnvBasis && r != '\'' && r != '’':
			const mixer = 0x9e3779b97f4a7c15 // Fibonacci hashing
			if words++; words > 1 {
				s = append(s, uint32((previous*mixer^word)*mixer>>32))
			}
			previous, word = word, fnvBasis
		}
	}
	slices.Sort(s)
	s = slices.Compact(s)
	return slices.Clone(s[:min(len(s), sketchSize)]), words
}

// similarity estimates the Jaccard similarity of two texts. It is exact if they
// have no more than sketchSize bigrams together.
func (s sketch) similarity(other sketch) float64 {
	shared, union := 0, 0
	for ; union < sketchSize && len(s)+len(other) > 0; union++ {
		switch {
		case len(other) == 0 || len(s) > 0 && s[0] < other[0]:
			s = s[1:]
		case len(s) == 0 || other[0] < s[0]:
			other = other[1:]
		default:
			s, other, shared = s[1:], other[1:], shared+1
		}
	}
	return float64(shared) / float64(union)
}

// keys returns pairs of adjacent hashes. Similar texts share one almost surely,
// and others seldom.
func (s sketch) keys() []uint64 {
	keys := make([]uint64, min(len(s)-1, indexKeys))
	for i := range keys {
		keys[i] = uint64(s[i])<<32 | uint64(s[i+1])
	}
	return keys
}

// nearCopyIndex lists texts of one item by the keys of their sketches.
type nearCopyIndex map[uint64][textsPerKey]*sketchedRow

type sketchedRow struct {
	*reviewRow
	sketch sketch
}

// findOrAdd returns a row of which row is a near copy, or else adds and returns row.
func (index nearCopyIndex) findOrAdd(row *sketchedRow) *sketchedRow {
	keys := row.sketch.keys()
	for _, key := range keys {
		for _, other := range index[key] {
			if other != nil && math.Abs(row.rating-other.rating) <= maxRatingGap*max(math.Abs(row.rating), math.Abs(other.rating)) &&
				row.sketch.similarity(other.sketch) >= nearCopySimilarity {
				return other
			}
		}
	}
	for _, key := range keys {
		latest := index[key]
		copy(latest[1:], latest[:])
		latest[0] = row
		index[key] = latest
	}
	return row
}

// groupCopies gives the rows of an item that are copies or near copies of one
// another the same copyGroup. Each thread holds the sketches of one item at a time.
func (l *loader) groupCopies(ctx context.Context) error {
	byItem := l.rowsByItem()
	return parallel.TryBlocks(ctx, runtime.GOMAXPROCS(0), len(byItem), 1, func(item, _ int) error {
		return groupCopiesOfItem(byItem[item], l.spool)
	})
}

func groupCopiesOfItem(rows []*reviewRow, texts *spool) (err error) {
	if len(rows) < 2 {
		return nil
	}
	slices.SortStableFunc(rows, olderRow)
	exact, near := map[uint64]*reviewRow{}, nearCopyIndex{}
	var text []byte
	for _, row := range rows {
		if first := exact[row.fingerprint]; first != nil {
			row.copyGroup, row.long = first.copyGroup, first.long
			continue
		}
		exact[row.fingerprint] = row
		if text, err = texts.read(row.body(), text); err != nil {
			return err
		}
		s, words := newSketch(text)
		if row.long = words >= minCopyWords; words >= minNearCopyWords {
			row.copyGroup = near.findOrAdd(&sketchedRow{row, s}).copyGroup
		}
	}
	return nil
}

// olderRow orders rows by time, and then by text, so that their order in the input plays no part.
func olderRow(a, b *reviewRow) int {
	return cmp.Or(cmp.Compare(a.time.dayFirst, b.time.dayFirst), cmp.Compare(a.fingerprint, b.fingerprint))
}

// dropCopies keeps the oldest row of each group of copies.
func (l *loader) dropCopies() {
	type group struct {
		item      int32
		copyGroup uint64
	}
	oldest, kept := map[group]int{}, slices.Repeat([]bool{true}, len(l.rows))
	for i := range l.rows {
		row := &l.rows[i]
		if !row.long {
			continue
		}
		key := group{row.item, row.copyGroup}
		at, seen := oldest[key]
		if !seen || olderRow(row, &l.rows[at]) < 0 {
			oldest[key] = i
		} else {
			at = i
		}
		if seen {
			kept[at] = false
			l.Summary.Dropped.Copies++
		}
	}
	l.rows = keepMarked(l.rows, kept)
}

// fingerprint hashes a text, ignoring ASCII's letter case, spaces and punctuation,
// in which copies of a review often differ.
func fingerprint(text string) uint64 {
	hash := uint64(fnvBasis)
	for i := range len(text) {
		c := text[i]
		if lower := c | 0x20; 'a' <= lower && lower <= 'z' {
			hash = (hash ^ uint64(lower)) * fnvPrime
		} else if '0' <= c && c <= '9' || c >= utf8.RuneSelf {
			hash = (hash ^ uint64(c)) * fnvPrime
		}
	}
	return hash
}
