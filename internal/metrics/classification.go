// Package metrics scores predictions against the truth: numbers in, numbers out.
package metrics

import (
	"cmp"
	"math"
	"slices"
)

// Outcome is the score given to one case, and what the case turned out to be.
type Outcome struct {
	Score    float64
	Positive bool
}

// AUC returns the area under the ROC curve: the chance that a positive case
// outscores a negative one, a tie counting half. It is 0.5 without both kinds.
func AUC(outcomes []Outcome) float64 { return GroupedAUC([][]Outcome{outcomes}) }

// GroupedAUC is the AUC within groups: each group's own AUC, weighted by its
// size. A group that lacks positive or negative cases is left out.
func GroupedAUC(groups [][]Outcome) float64 {
	var sum, weight float64
	for _, group := range groups {
		if concordant, pairs := concordantPairs(group); pairs > 0 {
			sum += concordant / pairs * float64(len(group))
			weight += float64(len(group))
		}
	}
	if weight == 0 {
		return 0.5
	}
	return sum / weight
}

// concordantPairs counts the pairs of a positive and a negative case, and those in
// which the positive one scores higher.
func concordantPairs(outcomes []Outcome) (concordant, pairs float64) {
	sorted := slices.Clone(outcomes)
	slices.SortFunc(sorted, func(a, b Outcome) int { return cmp.Compare(a.Score, b.Score) })
	var positives, negatives, tiedPositives, tiedNegatives float64
	for i, o := range sorted {
		if o.Positive {
			tiedPositives++
		} else {
			tiedNegatives++
		}
		if i+1 == len(sorted) || sorted[i+1].Score != o.Score {
			concordant += tiedPositives * (negatives + tiedNegatives/2)
			positives, negatives = positives+tiedPositives, negatives+tiedNegatives
			tiedPositives, tiedNegatives = 0, 0
		}
	}
	return concordant, positives * negatives
}

// Brier returns the mean squared error of scores that are probabilities.
func Brier(outcomes []Outcome) float64 {
	var sum float64
	for _, o := range outcomes {
		sum += o.residual() * o.residual()
	}
	return sum / float64(max(len(outcomes), 1))
}

// calibrationBins is how many equal parts CalibrationError cuts [0, 1] into.
const calibrationBins = 10

// CalibrationError returns the expected calibration error of scores that are
// probabilities: the gap between the mean score and the share of positive cases
// in each tenth of [0, 1], weighted by the cases there.
func CalibrationError(outcomes []Outcome) float64 {
	var gaps [calibrationBins]float64
	for _, o := range outcomes {
		gaps[min(max(int(o.Score*calibrationBins), 0), calibrationBins-1)] += o.residual()
	}
	var sum float64
	for _, gap := range gaps {
		sum += math.Abs(gap)
	}
	return sum / float64(max(len(outcomes), 1))
}

func (o Outcome) residual() float64 {
	if o.Positive {
		return o.Score - 1
	}
	return o.Score
}
