package models

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/seer-toolkit/seer/internal/metrics"
)

// minSlope is the smallest rise in log odds for one standard deviation of
// the score, so that a higher z never means a lower sentiment.
const minSlope = 0.02

// calibration turns a model's raw score into the log odds of praise (Platt scaling).
type calibration struct{ slope, intercept float64 }

func (c calibration) logit(raw float64) float64 { return c.slope*raw + c.intercept }

func predict(z, probability float64) Prediction {
	return Prediction{Z: z, Sentiment: 2*probability - 1, Probability: probability}
}

// meanStdDev returns the mean and the standard deviation, which is 1 if xs do not vary.
func meanStdDev(xs []float64) (mean, deviation float64) {
	if len(xs) == 0 {
		return 0, 1
	}
	mean, deviation = stat.PopMeanStdDev(xs, nil)
	if !(deviation > 1e-6*math.Abs(mean)) {
		deviation = 1
	}
	return mean, deviation
}

// priorCalibration is the calibration of z before any verdict is seen: one unit of
// log odds for each standard deviation. If some z is negative, 0 is neutral.
// Otherwise the mean z gets the category's share of praise.
func priorCalibration(zs []float64, overall *prior) calibration {
	mean, deviation := meanStdDev(zs)
	if len(zs) > 0 && slices.Min(zs) < 0 {
		return calibration{slope: 1 / deviation}
	}
	return calibration{1 / deviation, overall.logit - mean/deviation}
}

// fitted returns the calibration that best predicts the verdicts from their raw
// scores, shrunk towards c by a ridge penalty.
func (c calibration) fitted(verdicts []metrics.Outcome, ridge float64) calibration {
	scores := make([]float64, len(verdicts))
	for k, v := range verdicts {
		scores[k] = v.Score
	}
	mean, deviation := meanStdDev(scores)
	var examples regression
	for _, v := range verdicts {
		examples.add([]float32{1, float32((v.Score - mean) / deviation)}, v.Positive)
	}
	priorMean := []float64{c.logit(mean), c.slope * deviation}
	w := examples.fit(priorMean, ridge)
	slope := max(w[1], min(minSlope, priorMean[1])) / deviation
	return calibration{slope, w[0] - slope*mean}
}
