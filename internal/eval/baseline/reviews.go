package baseline

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/internal/metrics"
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
		met := make([]int, len(it.reviews))
		for aspect := range r.Demand {
			for _, s := range it.byAspect[aspect] {
				if review := it.reviewOf[s]; met[review] == 0 {
					met[review] = len(it.meetingDemand(it.reviews[review], r.Demand))
				}
			}
		}
		review := it.cheapest(r.Length, func(review int) float64 { return -float64(met[review]) })
		return it.shorten(review, r.Demand, r.Length)
	})
}

// Characteristic shows the review whose opinions are nearest to those of all the
// item's reviews (Lappas et al. 2012).
func (l *Library) Characteristic() Method {
	return l.selecting(func(it *item, r Request) []int {
		return it.shorten(it.characteristic(r.Length, maps.Keys(it.byAspect)), nil, r.Length)
	})
}

// CharacteristicPlus is Characteristic over the demanded aspects alone.
func (l *Library) CharacteristicPlus() Method {
	return l.selecting(func(it *item, r Request) []int {
		review := it.characteristic(r.Length, maps.Keys(r.Demand))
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
	kept := it.meetingDemand(review, demand)
	return first(append(kept, slices.DeleteFunc(review, func(i int) bool { return slices.Contains(kept, i) })...), n)
}

// meetingDemand goes through the sentences in order, and returns those that meet some demand that is still unmet.
func (it *item) meetingDemand(sentences []int, demand map[string]int) (kept []int) {
	left, aspects := maps.Clone(demand), slices.Sorted(maps.Keys(demand))
	for _, i := range sentences {
		for _, aspect := range aspects {
			if _, about := it.sentences[i].Polarities[aspect]; about && left[aspect] > 0 {
				left[aspect]--
				kept = append(kept, i)
				break
			}
		}
	}
	return kept
}

// representationSample is the most sentences of an aspect that representationCosts
// compares a review with one by one.
const representationSample = 500

// representationCosts returns, for each review, the sum over the item's sentences of
// δ to the review's nearest on the same aspect, or 1 where it has none.
//
// Time is linear in the sentences. The cosines of a review's first sentence on an
// aspect sum to its dot product with the aspect's summed vector. What its other
// sentences add is estimated from an evenly spaced sample where the aspect is large.
func (it *item) representationCosts(vectors []tfidf.Vector) []float64 {
	aspects, all := slices.Sorted(maps.Keys(it.byAspect)), 0
	for _, sentences := range it.byAspect {
		all += len(sentences)
	}
	costs := slices.Repeat([]float64{float64(all)}, len(it.reviews))
	for _, aspect := range aspects {
		sentences, total := it.byAspect[aspect], map[int]float64{}
		for _, s := range sentences {
			for _, e := range vectors[s] {
				total[e.Term] += e.Weight
			}
		}
		sample := metrics.EvenlySpaced(sentences, representationSample)
		for rest := sentences; len(rest) > 0; {
			r := it.reviewOf[rest[0]]
			end, _ := slices.BinarySearch(rest, it.reviews[r][0]+len(it.reviews[r]))
			cosines := extraCosines(vectors, rest[:end], sample) * float64(len(sentences)) / float64(len(sample))
			for _, e := range vectors[rest[0]] {
				cosines += e.Weight * total[e.Term]
			}
			costs[r] -= (float64(len(sentences)) + cosines) / 2
			rest = rest[end:]
		}
	}
	return costs
}

// extraCosines sums, over others, how much nearer the nearest of own is than its first.
func extraCosines(vectors []tfidf.Vector, own, others []int) (sum float64) {
	if len(own) == 1 {
		return 0
	}
	for _, other := range others {
		first, extra := tfidf.Cosine(vectors[own[0]], vectors[other]), 0.0
		for _, s := range own[1:] {
			extra = max(extra, tfidf.Cosine(vectors[s], vectors[other])-first)
		}
		sum += extra
	}
	return sum
}

// characteristic returns the review whose opinions of some aspects are nearest, in
// squared distance, to the item's. A review's or an item's opinions are a distribution
// over pairs of aspect and sign. A review without any comes last.
func (it *item) characteristic(n int, aspects iter.Seq[string]) []int {
	// Whole numbers are summed, so that no result depends on the order of a map.
	sums, total := make([]struct{ size, squares, product int }, len(it.reviews)), 0
	for aspect := range aspects {
		var all [3]int // by sign
		for _, sign := range it.signs[aspect] {
			all[sign+1]++
		}
		var own [3]int
		for i, s := range it.byAspect[aspect] {
			r, sign := it.reviewOf[s], it.signs[aspect][i]+1
			if i > 0 && it.reviewOf[it.byAspect[aspect][i-1]] != r {
				own = [3]int{}
			}
			sums[r].size++
			sums[r].squares += 2*own[sign] + 1 // (k + 1)² − k²
			sums[r].product += all[sign]
			own[sign]++
			total++
		}
	}
	return it.cheapest(n, func(r int) float64 {
		// |p − q|² is |p|² − 2p·q, which is at most 1, plus what no review changes.
		s := sums[r]
		if s.size == 0 {
			return 1
		}
		return float64(s.squares)/float64(s.size*s.size) - 2*float64(s.product)/float64(s.size*total)
	})
}
