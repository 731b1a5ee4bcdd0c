package metrics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// RMSE returns the root of the mean squared difference between two lists of
// one length, or 0 if they are empty.
func RMSE(predicted, actual []float64) float64 {
	return floats.Distance(predicted, actual, 2) / math.Sqrt(float64(max(len(predicted), 1)))
}

// NDCG returns the normalised discounted cumulative gain of the first k of
// ranked, where each of relevant gains 1 and place p (from 1) is discounted by
// log₂(p+1). It is 0 if nothing is relevant.
func NDCG[T comparable](ranked, relevant []T, k int) float64 {
	discount := func(place int) float64 { return 1 / math.Log2(float64(place+2)) }
	var gain, ideal float64
	for place, x := range ranked[:min(k, len(ranked))] {
		if slices.Contains(relevant, x) {
			gain += discount(place)
		}
	}
	for place := range min(k, len(relevant)) {
		ideal += discount(place)
	}
	if ideal == 0 {
		return 0
	}
	return gain / ideal
}

// Recall returns the share of relevant that is among the first k of ranked. It
// is 0 if nothing is relevant.
func Recall[T comparable](ranked, relevant []T, k int) float64 {
	found := 0
	for _, x := range ranked[:min(k, len(ranked))] {
		if slices.Contains(relevant, x) {
			found++
		}
	}
	return float64(found) / float64(max(len(relevant), 1))
}
