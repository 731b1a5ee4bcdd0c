package corpus

import (
	"maps"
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

// KeepCommonAspects keeps the most mentioned aspects that together have a share of
// the train mentions, which is 0.9 in Le and Lauw (2020), and any that tie with
// the last of them. It drops the mentions of all others, in every split, and
// returns how many those were. A share of 1 or more drops nothing.
func (c *Corpus) KeepCommonAspects(share float64) (dropped int) {
	counts, total := map[string]int{}, 0
	for _, m := range c.Mentions {
		if c.Reviews[m.Review].Split == Train {
			counts[m.Aspect]++
			total++
		}
	}
	if share >= 1 || total == 0 {
		return 0
	}
	least, covered := 0, 0
	for _, count := range slices.Backward(slices.Sorted(maps.Values(counts))) {
		if least, covered = count, covered+count; float64(covered)/float64(total) >= share {
			break
		}
	}
	before := len(c.Mentions)
	c.Mentions = slices.DeleteFunc(c.Mentions, func(m Mention) bool { return counts[m.Aspect] < least })
	return before - len(c.Mentions)
}
