package corpus

import (
	"math"
	"slices"
)

// kCore marks the k-core of the user-item graph: the reviews that remain after
// repeatedly dropping the users and items that have fewer than k.
func kCore(reviews []Review, k int) (kept []bool) {
	type side struct {
		groups        [][]int
		groupOf, left []int
	}
	var sides [2]side
	sides[0].groups, sides[0].groupOf = groupBy(reviews, func(r *Review) string { return r.User })
	sides[1].groups, sides[1].groupOf = groupBy(reviews, func(r *Review) string { return r.Item })
	var toDrop []int
	for s := range sides {
		for _, group := range sides[s].groups {
			size := len(group)
			if s == 0 && reviews[group[0]].User == "" {
				size = math.MaxInt // anonymous reviews have no user to drop
			}
			if sides[s].left = append(sides[s].left, size); size < k {
				toDrop = append(toDrop, group...)
			}
		}
	}
	kept = slices.Repeat([]bool{true}, len(reviews))
	for len(toDrop) > 0 {
		i := toDrop[len(toDrop)-1]
		if toDrop = toDrop[:len(toDrop)-1]; !kept[i] {
			continue
		}
		kept[i] = false
		for _, s := range sides {
			at := s.groupOf[i]
			if s.left[at]--; s.left[at] == k-1 {
				toDrop = append(toDrop, s.groups[at]...)
			}
		}
	}
	return kept
}

// keepMarked keeps the marked values, in place. It leaves a nil slice nil.
func keepMarked[T any](values []T, kept []bool) []T {
	left := values[:0]
	for i, v := range values {
		if kept[i] {
			left = append(left, v)
		}
	}
	return left
}

// keepReviews keeps the marked reviews, and counts the rest as too sparse. A profile counts its mentions instead.
func (l *loader) keepReviews(kept []bool) {
	l.Reviews, l.rows = keepMarked(l.Reviews, kept), keepMarked(l.rows, kept)
	if !l.Profile {
		l.Summary.Dropped.Sparse = len(kept) - len(l.Reviews)
		return
	}
	places, n := make([]int32, len(kept)), int32(0)
	for i := range kept {
		if places[i] = -1; kept[i] {
			places[i], n = n, n+1
		}
	}
	for row, review := range l.Renumbered {
		l.Renumbered[row] = places[review]
	}
}
