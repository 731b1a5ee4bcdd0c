package corpus

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Shares are the sizes of train, validation and test, in proportion to their sum.
// The zero Shares stand for 60, 20 and 20.
type Shares [3]float64

func (s Shares) valid() bool {
	return s[Train] > 0 && s[Validation] >= 0 && s[Test] >= 0 && !math.IsInf(s.sum(), 0)
}

func (s Shares) sum() float64 { return s[Train] + s[Validation] + s[Test] }

// of returns the whole number of reviews that a share comes to among n.
func (s Shares) of(share float64, n int) int {
	const rounding = 1e-6 // so that a fifth of 15 is not 2.999…
	return int(share/s.sum()*float64(n) + rounding)
}

// cut assigns the reviews that order lists, oldest first, to train, validation and
// test. At least one goes to train.
func (s Shares) cut(reviews []Review, order []int) {
	n := len(order)
	test, held := s.of(s[Test], n), min(s.of(s[Validation]+s[Test], n), n-1)
	for k, i := range order {
		switch after := n - 1 - k; {
		case after >= held:
			reviews[i].Split = Train
		case after >= test:
			reviews[i].Split = Validation
		default:
			reviews[i].Split = Test
		}
	}
}

// A split by user is enough to validate on if the validation reviews that can be
// scored number enoughReviews, or enoughFraction of what their share asks for.
const (
	enoughReviews  = 500
	enoughFraction = 0.25
)

// split holds out each user's latest reviews, as Le and Lauw (2020) do, and leaves
// anonymous ones in train. If that holds out too few, it holds out the latest of all
// reviews instead. It looks at no rating and no mention. fingerprints tell which
// texts are the same, and are nil for a profile. It returns how many reposts it moved.
func (c *Corpus) split(shares Shares, fingerprints []uint64) (moved int) {
	reviews := c.Reviews
	byTime := func(a, b int) int {
		if order := cmp.Compare(reviews[a].Time, reviews[b].Time); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(reviews[a].Item, reviews[b].Item), strings.Compare(reviews[a].User, reviews[b].User), a-b)
	}
	users, _ := groupBy(reviews, func(r *Review) string { return r.User })
	for _, own := range users {
		slices.SortFunc(own, byTime)
		if reviews[own[0]].User != "" {
			shares.cut(reviews, own)
			moved += alignReposts(reviews, own, fingerprints)
		}
	}
	if c.ByTime = !enoughHeldOut(reviews, shares); !c.ByTime {
		return moved
	}
	all := slices.Concat(users...)
	slices.SortFunc(all, byTime)
	shares.cut(reviews, all)
	moved = 0
	for _, own := range users {
		moved += alignReposts(reviews, own, fingerprints)
	}
	return moved
}

// groupBy returns the indexes of the reviews that have each key, and the place of
// each review's group among them.
func groupBy(reviews []Review, key func(*Review) string) (groups [][]int, groupOf []int) {
	places, groupOf := map[string]int{}, make([]int, len(reviews))
	for i := range reviews {
		k := key(&reviews[i])
		at, ok := places[k]
		if !ok {
			at, places[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at], groupOf[i] = append(groups[at], i), at
	}
	return groups, groupOf
}

// alignReposts gives a text that one user posted under several items the split of
// its first posting, so that no model is tested on what it was trained on. own is
// the user's reviews in order.
func alignReposts(reviews []Review, own []int, fingerprints []uint64) (moved int) {
	if fingerprints == nil || len(own) < 2 {
		return 0
	}
	first := map[uint64]Split{}
	for _, i := range own {
		if split, ok := first[fingerprints[i]]; !ok {
			first[fingerprints[i]] = reviews[i].Split
		} else if reviews[i].Split != split {
			reviews[i].Split = split
			moved++
		}
	}
	return moved
}

// enoughHeldOut reports whether a split by user leaves enough to validate on, and
// anything to test on. Only reviews of items that train has can be scored.
func enoughHeldOut(reviews []Review, shares Shares) bool {
	trained := map[string]bool{}
	for _, r := range reviews {
		if r.Split == Train {
			trained[r.Item] = true
		}
	}
	var scored [3]int
	for _, r := range reviews {
		if r.Split != Train && trained[r.Item] {
			scored[r.Split]++
		}
	}
	asked := float64(shares.of(shares[Validation], len(reviews)))
	return float64(scored[Validation]) >= min(enoughReviews, enoughFraction*asked) &&
		(scored[Test] > 0 || shares.of(shares[Test], len(reviews)) == 0)
}
