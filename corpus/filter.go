package corpus

import (
	"maps"
	"math"
	"slices"
)

// core marks the reviews that are left when users and items with fewer than k are
// dropped again and again until none is: the k-core of the graph of reviews.
func core(reviews []Review, k int) (kept []bool) {
	type side struct {
		groups        [][]int
		groupOf, left []int
	}
	var sides [2]side
	sides[0].groups, sides[0].groupOf = groupBy(reviews, func(r *Review) string { return r.User })
	sides[1].groups, sides[1].groupOf = groupBy(reviews, func(r *Review) string { return r.Item })
	var doomed []int
	for s := range sides {
		for _, group := range sides[s].groups {
			size := len(group)
			if s == 0 && reviews[group[0]].User == "" {
				size = math.MaxInt // anonymous reviews have no user to drop
			}
			if sides[s].left = append(sides[s].left, size); size < k {
				doomed = append(doomed, group...)
			}
		}
	}
	kept = slices.Repeat([]bool{true}, len(reviews))
	for len(doomed) > 0 {
		i := doomed[len(doomed)-1]
		if doomed = doomed[:len(doomed)-1]; !kept[i] {
			continue
		}
		kept[i] = false
		for _, s := range sides {
			at := s.groupOf[i]
			if s.left[at]--; s.left[at] == k-1 {
				doomed = append(doomed, s.groups[at]...)
			}
		}
	}
	return kept
}

// compact keeps the marked values, in place. It leaves a nil slice nil.
func compact[T any](values []T, kept []bool) []T {
	left := values[:0]
	for i, v := range values {
		if kept[i] {
			left = append(left, v)
		}
	}
	return left
}

// keepReviews drops the reviews that are not marked, with their mentions.
func (c *Corpus) keepReviews(kept []bool) {
	index, n := make([]int, len(kept)), 0
	for i, keep := range kept {
		if index[i] = n; keep {
			n++
		}
	}
	c.Reviews = compact(c.Reviews, kept)
	c.Mentions = slices.DeleteFunc(c.Mentions, func(m Mention) bool { return !kept[m.Review] })
	for i := range c.Mentions {
		c.Mentions[i].Review = index[c.Mentions[i].Review]
	}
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
