package corpus

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/seer-toolkit/seer/internal/copies"
	"github.com/seer-toolkit/seer/internal/parallel"
	"github.com/seer-toolkit/seer/internal/scratch"
)

// groupCopies gives the rows of an item that are copies or near copies of one
// another the same copyGroup. Each thread holds the sketches of one item at a time.
func (l *loader) groupCopies(ctx context.Context) error {
	byItem := l.rowsByItem()
	return parallel.TryBlocks(ctx, runtime.GOMAXPROCS(0), len(byItem), 1, func(item, _ int) error {
		return groupCopiesOfItem(byItem[item], l.spool)
	})
}

func groupCopiesOfItem(rows []*reviewRow, texts *scratch.Spool) (err error) {
	if len(rows) < 2 {
		return nil
	}
	slices.SortStableFunc(rows, olderRow)
	index := copies.NewIndex()
	var text []byte
	for _, row := range rows {
		if text, err = texts.Read(row.body(), text); err != nil {
			return err
		}
		group := index.Add(row.fingerprint, text, row.rating)
		row.copyGroup, row.long = group.ID, group.Long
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
