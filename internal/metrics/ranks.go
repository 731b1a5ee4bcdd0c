package metrics

// Rank returns the place, from 1, of scores[truth] among scores, highest first.
// Ties and NaNs count against it.
func Rank(scores []float32, truth int) int {
	below, own := 0, scores[truth]
	for _, score := range scores {
		if score < own {
			below++
		}
	}
	return len(scores) - below
}

// ReciprocalRanks returns 1/rank for each of ranks. Their mean is the MRR.
func ReciprocalRanks(ranks []int) []float64 {
	values := make([]float64, len(ranks))
	for i, rank := range ranks {
		values[i] = 1 / float64(rank)
	}
	return values
}

// Hits returns 1 for each of ranks that is within the top k, and 0 for the
// others. Their mean is Recall@k.
func Hits(ranks []int, k int) []float64 {
	values := make([]float64, len(ranks))
	for i, rank := range ranks {
		if rank <= k {
			values[i] = 1
		}
	}
	return values
}

// MRR returns the mean reciprocal rank, or 0 for no ranks.
func MRR(ranks []int) float64 { return Mean(ReciprocalRanks(ranks)) }

// RecallAt returns the share of ranks within the top k, or 0 for no ranks.
func RecallAt(ranks []int, k int) float64 { return Mean(Hits(ranks, k)) }
