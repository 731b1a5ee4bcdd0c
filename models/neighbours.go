package models

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/seer-toolkit/seer/internal/parallel"
)

// The default model ranks items by what people review around the same time. Two
// items are neighbours when the same users reviewed both, the more so the fewer
// reviews lie between. A user's score for an item sums the weights of its links to
// their latest items, plus a small term for its popularity. Badly rated items count for less.
const (
	// window is how many reviews apart two may be and still count.
	window = 12
	// Weights fall by these factors with each review between two items, and with
	// each that the user has written since.
	gapDecay, ageDecay = 0.8, 0.75
	// The most links that an item and a user keep.
	itemLinks, userLinks = 50, 100
	// popularityWeight scales an item's share of all reviews.
	popularityWeight = 20
	// This is subtracted from the score of an item rated below the middle of the scale,
	// so that it ranks after all the others, however popular it is.
	lowRatingPenalty = 100
)

// link is a weighted edge to the item with an index.
type link struct {
	item   int32
	weight float32
}

func (l *link) code(c *codec) {
	count(c, &l.item)
	c.float(&l.weight)
}

// linkSum gathers links, to keep the heaviest. It is reused, since the garbage of
// one for each user would be most of all that a large fit allocates.
type linkSum struct {
	links, merged []link
	keys          []uint64 // sorting plain numbers is several times faster
}

var linkSums = sync.Pool{New: func() any { return new(linkSum) }}

func (s *linkSum) add(item int32, weight float32) { s.links = append(s.links, link{item, weight}) }

// top sums the links to each item, and returns the n heaviest, sorted by item. It leaves s empty.
func (s *linkSum) top(n int) []link {
	s.keys, s.merged = s.keys[:0], s.merged[:0]
	for i, l := range s.links {
		s.keys = append(s.keys, uint64(l.item)<<32|uint64(i))
	}
	slices.Sort(s.keys)
	for _, key := range s.keys {
		if l, last := s.links[uint32(key)], len(s.merged)-1; last >= 0 && s.merged[last].item == l.item {
			s.merged[last].weight += l.weight
		} else {
			s.merged = append(s.merged, l)
		}
	}
	if s.links, s.keys = s.links[:0], s.keys[:0]; len(s.merged) > n {
		// The bits of numbers that are not negative sort as the numbers do.
		sortKey := func(l link) uint64 { return uint64(math.Float32bits(l.weight))<<32 | uint64(^uint32(l.item)) }
		for _, l := range s.merged {
			s.keys = append(s.keys, sortKey(l))
		}
		slices.Sort(s.keys)
		s.merged = slices.DeleteFunc(s.merged, func(l link) bool { return sortKey(l) < s.keys[len(s.keys)-n] })
	}
	return append([]link(nil), s.merged...)
}

// setBaseScore gives an item its score for an unknown user. It returns the item's rating as a share of the highest.
func (m *calibrated) setBaseScore(item *Params) (ratingWeight float32) {
	if ratingWeight = 1; m.scale.rated() {
		ratingWeight = float32(clamp(m.meanStars+item.stats().bias(), minStars, maxStars) / maxStars)
	}
	item.baseScore = popularityWeight * ratingWeight * float32(item.reviews) / float32(m.all.reviews+1)
	if ratingWeight < (minStars+maxStars)/2.0/maxStars {
		item.baseScore -= lowRatingPenalty
	}
	return ratingWeight
}

// linkItems gives each item its index, base score and neighbours.
func (m *calibrated) linkItems(d *dataset) {
	ratingWeight := make([]float32, len(d.items))
	for i, item := range d.items {
		item.index, ratingWeight[i] = int32(i+1), m.setBaseScore(item)
	}
	type position struct{ user, at int32 }
	positions := make([][]position, len(d.items))
	for _, own := range d.byUser {
		for at, r := range own {
			positions[r.item] = append(positions[r.item], position{r.user, int32(at)})
		}
	}
	parallel.Blocks(len(d.items), ownersPerBlock, func(from, to int) {
		var sum linkSum
		for i := from; i < to; i++ {
			for _, p := range positions[i] {
				own, weight := d.byUser[p.user], float32(1/math.Sqrt(float64(len(positions[i]))+2))
				for gap := 1; gap <= window; gap++ {
					for _, at := range [...]int{int(p.at) - gap, int(p.at) + gap} {
						if at >= 0 && at < len(own) {
							sum.add(own[at].item+1, weight*ratingWeight[own[at].item])
						}
					}
					weight *= gapDecay
				}
			}
			d.items[i].links = sum.top(itemLinks)
		}
	})
}

// linksOfUser returns the links of a user who had some, and then wrote own, oldest first, of items.
func linksOfUser(earlier []link, own []*review, items []*Params) []link {
	sum := linkSums.Get().(*linkSum)
	defer linkSums.Put(sum)
	recency := float32(1)
	for k := len(own) - 1; k >= max(len(own)-window, 0); k-- {
		if p := items[k]; p != nil {
			weight := recency * float32(cmp.Or(own[k].rating, maxStars)/maxStars)
			for _, l := range p.links {
				sum.add(l.item, weight*l.weight)
			}
			recency *= ageDecay
		}
	}
	for _, l := range earlier {
		sum.add(l.item, recency*l.weight)
	}
	return sum.top(userLinks)
}

func (m *calibrated) Scores(dst []float64, user *Params, items []*Params) {
	var links []link
	if user != nil {
		links = user.links
	}
	var filter [4096]bool // a hash filter, which lets most items skip the binary search
	for _, l := range links {
		filter[uint(l.item)%uint(len(filter))] = true
	}
	for k, item := range items {
		if item == nil {
			dst[k] = 0
			continue
		}
		dst[k] = float64(item.baseScore)
		if filter[uint(item.index)%uint(len(filter))] {
			if at, ok := slices.BinarySearchFunc(links, item.index, func(l link, i int32) int { return cmp.Compare(l.item, i) }); ok {
				dst[k] += float64(links[at].weight)
			}
		}
	}
}
