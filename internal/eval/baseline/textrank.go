package baseline

import (
	"slices"

	"github.com/seer-toolkit/seer/selection/tfidf"
)

const (
	damping = 0.85
	// rankRounds shrinks the power method's error to damping^rankRounds, below 1e-7.
	rankRounds = 100
	// isolated is the total similarity under which a sentence has no edge.
	isolated = 1e-9
)

// TextRank summarises the item's reviews by their most central sentences, each
// text once (Mihalcea & Tarau 2004; Barrios et al. 2016). It does not
// know the demand.
func (l *Library) TextRank() Method {
	return l.selecting(func(it *item, r Request) (chosen []int) {
		for _, i := range it.ranks().mostCentral {
			if len(chosen) == r.Length {
				break
			}
			if !slices.ContainsFunc(chosen, func(j int) bool { return it.sentences[j].Text == it.sentences[i].Text }) {
				chosen = append(chosen, i)
			}
		}
		return chosen
	})
}

// textRank solves rank(i) = 1 − d + d·Σⱼ rank(j)·w(i, j)/Σₖ w(j, k), where w is the
// cosine of two different sentences. The matrix of w is XXᵀ less its diagonal, so
// it is never formed, and time is linear in the text.
func textRank(vectors []tfidf.Vector) []float64 {
	terms := 0
	for _, v := range vectors {
		for _, e := range v {
			terms = max(terms, e.Term+1)
		}
	}
	byTerm := make([]float64, terms)
	spread := func(dst, values []float64) {
		clear(byTerm)
		for i, v := range vectors {
			for _, e := range v {
				byTerm[e.Term] += values[i] * e.Weight
			}
		}
		for i, v := range vectors {
			dst[i] = 0
			for _, e := range v {
				dst[i] += e.Weight * (byTerm[e.Term] - values[i]*e.Weight)
			}
		}
	}
	rank := slices.Repeat([]float64{1}, len(vectors))
	degree, share := make([]float64, len(rank)), make([]float64, len(rank))
	spread(degree, rank)
	for range rankRounds {
		for i := range share {
			if degree[i] > isolated {
				share[i] = rank[i] / degree[i]
			}
		}
		spread(rank, share)
		for i := range rank {
			rank[i] = 1 - damping + damping*rank[i]
		}
	}
	return rank
}
