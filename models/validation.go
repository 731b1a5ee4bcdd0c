package models

import "github.com/seer-toolkit/seer/internal/metrics"

// The L2 penalties that shrink a calibration towards its prior. The default model's raw
// score is log odds already, so its penalty is stronger.
const logitRidge, scoreRidge = 30, 2

// calibrationReviews is the most train reviews that a calibration reads, which is ample for its two numbers.
const calibrationReviews = 10_000

// Validation holds a model's scores on the validation reviews.
type Validation struct {
	// Triples counts the (user, item, aspect) with a verdict. AUC is of z on those.
	Triples int     `json:"triples"`
	AUC     float64 `json:"auc"`
	// RMSE is in stars from 1 to 5, whatever the input's scale. It is nil without ratings.
	RMSE *float64 `json:"rmse_stars,omitempty"`
}

// loss is what early stopping lowers: the errors of z and of the ratings, each on a scale of 0 to 1.
func (v *Validation) loss() float64 {
	if v.RMSE == nil {
		return 1 - v.AUC
	}
	return 1 - v.AUC + *v.RMSE/(maxStars-minStars)
}

// validate returns nil if held has neither verdicts nor ratings.
func validate(m model, d *dataset, heldOut []review) *Validation {
	var verdicts []metrics.Outcome
	var predicted, actual []float64
	for k := range heldOut {
		r := &heldOut[k]
		user, item := d.owners(r)
		if r.rating > 0 {
			predicted, actual = append(predicted, d.scale.toStars(m.Rating(user, item))), append(actual, r.rating)
		}
		predictions := make([]Prediction, len(r.stances))
		m.Predict(predictions, user, item, r.aspects())
		for k, s := range r.stances {
			if s.polarity != 0 {
				verdicts = append(verdicts, metrics.Outcome{Score: predictions[k].Z, Positive: s.polarity > 0})
			}
		}
	}
	if len(verdicts)+len(actual) == 0 {
		return nil
	}
	v := &Validation{Triples: len(verdicts), AUC: metrics.AUC(verdicts)}
	if len(actual) > 0 {
		v.RMSE = new(metrics.RMSE(predicted, actual))
	}
	return v
}

// calibrate fits m's calibration to the held-out verdicts. A z with no fixed
// meaning is calibrated on the train verdicts if there are no others.
func calibrate(m model, d *dataset, heldOut []review) calibration {
	verdicts := rawVerdicts(m, d, heldOut)
	if m.base().kind == Calibrated {
		return calibration{slope: 1}.fitted(verdicts, logitRidge)
	}
	if len(verdicts) == 0 {
		verdicts = rawVerdicts(m, d, metrics.EvenlySpaced(d.reviews, calibrationReviews))
	}
	if t, ok := m.(*zTable); ok {
		return t.zScale.fitted(verdicts, scoreRidge)
	}
	return priorCalibration(sampleZ(m, d), &m.base().unseen).fitted(verdicts, scoreRidge)
}

func rawVerdicts(m model, d *dataset, reviews []review) (verdicts []metrics.Outcome) {
	for k := range reviews {
		user, item := d.owners(&reviews[k])
		for _, s := range reviews[k].stances {
			if raw, ok := m.raw(user, item, s.aspect); ok && s.polarity != 0 {
				verdicts = append(verdicts, metrics.Outcome{Score: raw, Positive: s.polarity > 0})
			}
		}
	}
	return verdicts
}

// sampleZ returns z for a sample of users, items and aspects.
func sampleZ(m model, d *dataset) []float64 {
	zs := make([]float64, 1000)
	for k := range zs {
		zs[k], _ = m.raw(d.users[k*len(d.users)/len(zs)], d.items[k%len(d.items)], Aspect(k%max(len(d.names), 1)))
	}
	return zs
}
