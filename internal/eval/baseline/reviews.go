package baseline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/selection/tfidf"
)

// The methods here show one review. Where it is too long, they keep
// the sentences that meet the demand, if they know it, and then the most central.

// Representative shows the review with the lowest representation cost over all
// the item's sentences (the paper's equation 1).
func (l *Library) Representative() Method {
	return l.selecting(func(it *item, r Request) []int {
		costs := it.ranks().representation
		return it.shorten(it.cheapest(r.Length, func(review int) float64 { return costs[review] }), nil, r.Length)
	})
}

// Comprehensive shows the review that meets most of the demand (Tsaparas et al. 2011).
func (l *Library) Comprehensive() Method {
	return l.selecting(func(it *item, r Request) []int {
		review := it.cheapest(r.Length, func(review int) float64 { return -float64(len(it.meeting(it.reviews[review], r.Demand))) })
		return it.shorten(review, r.Demand, r.Length)
	})
}

// Characteristic shows the review whose opinions are nearest to those of all the
// item's reviews (Lappas et al. 2012).
func (l *Library) Characteristic() Method {
	return l.selecting(func(it *item, r Request) []int {
		return it.shorten(it.characteristic(r.Length, func(string) bool { return true }), nil, r.Length)
	})
}

// CharacteristicPlus is Characteristic over the demanded aspects alone.
func (l *Library) CharacteristicPlus() Method {
	return l.selecting(func(it *item, r Request) []int {
		review := it.characteristic(r.Length, func(aspect string) bool { return r.Demand[aspect] > 0 })
		return it.shorten(review, r.Demand, r.Length)
	})
}

// cheapest returns the review of the lowest cost. Of equals it takes one that
// comes nearest to having n sentences, and then the most representative.
func (it *item) cheapest(n int, cost func(review int) float64) []int {
	representation := it.ranks().representation
	best, lowest := 0, cost(0)
	for r := 1; r < len(it.reviews); r++ {
		c := cost(r)
		shortfall := min(n, len(it.reviews[best])) - min(n, len(it.reviews[r]))
		if cmp.Or(cmp.Compare(c, lowest), shortfall, cmp.Compare(representation[r], representation[best])) < 0 {
			best, lowest = r, c
		}
	}
	return it.reviews[best]
}

// shorten returns at most n sentences of a review.
func (it *item) shorten(review []int, demand map[string]int, n int) []int {
	centrality := it.ranks().centrality
	review = slices.Clone(review)
	slices.SortStableFunc(review, func(a, b int) int { return cmp.Compare(centrality[b], centrality[a]) })
	kept := it.meeting(review, demand)
	return first(append(kept, slices.DeleteFunc(review, func(i int) bool { return slices.Contains(kept, i) })...), n)
}

// meeting returns those sentences that, in turn, meet some demand that is left.
func (it *item) meeting(sentences []int, demand map[string]int) (kept []int) {
	left, aspects := maps.Clone(demand), slices.Sorted(maps.Keys(demand))
	for _, i := range sentences {
		for _, aspect := range aspects {
			if _, about := it.sentences[i].Claims[aspect]; about && left[aspect] > 0 {
				left[aspect]--
				kept = append(kept, i)
				break
			}
		}
	}
	return kept
}

// representationCosts returns, for each review, the sum over the item's sentences of
// δ to the review's nearest on the same aspect, or 1 where it has none.
func (it *item) representationCosts(vectors []tfidf.Vector) []float64 {
	aspects, all := slices.Sorted(maps.Keys(it.byAspect)), 0
	for _, sentences := range it.byAspect {
		all += len(sentences)
	}
	costs := slices.Repeat([]float64{float64(all)}, len(it.reviews))
	for _, aspect := range aspects {
		sentences := it.byAspect[aspect]
		for rest, r := sentences, 0; len(rest) > 0; r++ {
			end, _ := slices.BinarySearch(rest, it.reviews[r][0]+len(it.reviews[r]))
			if end == 0 {
				continue
			}
			for _, other := range sentences {
				nearest := 0.0
				for _, own := range rest[:end] {
					nearest = max(nearest, tfidf.Cosine(vectors[own], vectors[other]))
				}
				costs[r] -= 1 - (1-nearest)/2
			}
			rest = rest[end:]
		}
	}
	return costs
}

// characteristic returns the review whose opinions are nearest, in squared
// distance, to the item's. An opinion is an aspect that counts with a sign, and a
// review's or an item's are a distribution over those. A review without any comes last.
func (it *item) characteristic(n int, counts func(aspect string) bool) []int {
	type opinion struct {
		aspect string
		sign   int
	}
	// Whole numbers are summed, so that no result depends on the order of a map.
	own, all, total := make([]map[opinion]int, len(it.reviews)), map[opinion]int{}, 0
	for r, review := range it.reviews {
		own[r] = map[opinion]int{}
		for _, i := range review {
			for aspect, polarity := range it.sentences[i].Claims {
				if o := (opinion{aspect, cmp.Compare(polarity, 0)}); counts(aspect) {
					own[r][o]++
					all[o]++
					total++
				}
			}
		}
	}
	return it.cheapest(n, func(r int) float64 {
		// |p − q|² is |p|² − 2p·q, which is at most 1, plus what no review changes.
		size, squares, product := 0, 0, 0
		for o, count := range own[r] {
			size, squares, product = size+count, squares+count*count, product+count*all[o]
		}
		if size == 0 {
			return 1
		}
		return float64(squares)/float64(size*size) - 2*float64(product)/float64(size*total)
	})
}
