package models

import (
	"cmp"
	"math"
)

// calibrated is the default model. It is a logistic regression on what the other
// reviews of the user, of the item and of the category say, each as a departure
// from what the aspect leads one to expect, shrunk towards zero where there is
// little to go by.
//
// The weights are fitted with each review left out of its own features, so they
// measure how well a history predicts a new review. A user's Params are sums over
// their reviews, which makes folding in exact.
type calibrated struct {
	*category
	meanStars float64
	weights   [features]float64
}

// evidence is a user's or an item's factors: sums over their reviews.
type evidence [evidenceLength]float32

const (
	sumRated       = iota // reviews with a rating
	sumStars              // stars above the mean and the other side's bias
	sumSurprise           // verdict (1 or 0) less the aspect's share of praise, p
	sumVariance           // p(1 − p) of each verdict
	sumMix                // p of each aspect mentioned, less the overall share
	sumLength             // log of the review's length against the average
	sumDescriptive        // mentions without a verdict, less the aspect's share of such
	evidenceLength
)

// What is added to the divisor of each sum, to shrink it.
const (
	biasShrinkage      = 5   // reviews
	lengthShrinkage    = 2   // reviews
	mentionShrinkage   = 10  // mentions
	surpriseShrinkage  = 5   // variance, over all aspects
	pairShrinkage      = 1.5 // variance, of one aspect
	frequencyShrinkage = 0.5 // mentions of one aspect
)

// evidence returns what one review adds. otherBias is the rating bias of its
// item, for a user's evidence, or of its user, for an item's.
func (m *calibrated) evidence(r *review, otherBias float64) (e evidence) {
	if r.rating > 0 {
		e[sumRated], e[sumStars] = 1, float32(r.rating-m.meanStars-otherBias)
	}
	e[sumLength] = float32(math.Log((float64(len(r.stances)) + 1) / (m.length() + 1)))
	for _, s := range r.stances {
		p, all := m.priors[s.aspect].praise, m.all.tallies[s.aspect]
		e[sumMix] += float32(p - m.unseen.praise)
		e[sumDescriptive] -= float32(all.mentioned-all.positive-all.negative) / float32(all.mentioned+1)
		if s.polarity == 0 {
			e[sumDescriptive]++
			continue
		}
		e[sumSurprise] += float32(float64(s.tally().positive) - p)
		e[sumVariance] += float32(p * (1 - p))
	}
	return e
}

func (e *evidence) add(o evidence, times float32) {
	for i, x := range o {
		e[i] += times * x
	}
}

// bias returns how many stars more than the mean a user gives, or an item gets.
func (e *evidence) bias() float64 { return float64(e[sumStars] / (e[sumRated] + biasShrinkage)) }

// evidence is zero if p is nil.
func (p *Params) evidence() *evidence {
	return (*evidence)(p.row(noEvidence[:]))
}

var noEvidence evidence

// The features are the intercept and the aspect's log odds, then the user's
// features, then the item's.
const (
	traitFeatures = 5
	sideFeatures  = traitFeatures + 3
	features      = 2 + 2*sideFeatures
)

// side is what is known of a user or of an item, whatever the aspect.
type side struct {
	reviews float64
	traits  [traitFeatures]float64 // the first is the rating bias
}

func newSide(v volume, e *evidence) side {
	return side{v.reviews, [...]float64{
		e.bias(),
		float64(e[sumSurprise] / (e[sumVariance] + surpriseShrinkage)),
		float64(e[sumMix]) / (v.mentions + mentionShrinkage),
		float64(e[sumLength]) / (v.reviews + lengthShrinkage),
		float64(e[sumDescriptive]) / (v.mentions + mentionShrinkage),
	}}
}

// describe writes a side's features for one aspect, of which t counts its reviews.
func (s *side) describe(x []float64, p *prior, centred float64, t tally) {
	*(*[traitFeatures]float64)(x) = s.traits
	verdicts := float64(t.positive) + float64(t.negative)
	x[traitFeatures] = (float64(t.positive) - verdicts*p.praise) / (verdicts*p.praise*(1-p.praise) + pairShrinkage)
	x[traitFeatures+1] = math.Log((float64(t.mentioned) + frequencyShrinkage) / (s.reviews*p.rate + frequencyShrinkage))
	x[traitFeatures+2] = s.traits[0] * centred
}

// pair is a user and an item.
type pair struct{ user, item side }

func newPair(user, item *Params) pair {
	return pair{newSide(user.volume(), user.evidence()), newSide(item.volume(), item.evidence())}
}

func (m *calibrated) describe(x *[features]float64, both *pair, p *prior, byUser, byItem tally) {
	x[0], x[1] = 1, p.logit
	both.user.describe(x[2:], p, p.logit-m.unseen.logit, byUser)
	both.item.describe(x[2+sideFeatures:], p, p.logit-m.unseen.logit, byItem)
}

// logit returns the log odds of praise, before calibration.
func (m *calibrated) logit(both *pair, user, item *Params, a Aspect) float64 {
	var x [features]float64
	m.describe(&x, both, m.prior(a), user.tally(a), item.tally(a))
	return dot(m.weights[:], x[:])
}

func (m *calibrated) raw(user, item *Params, a Aspect) (float64, bool) {
	both := newPair(user, item)
	return m.logit(&both, user, item, a), true
}

func (m *calibrated) Predict(dst []Prediction, user, item *Params, aspects []Aspect) {
	both := newPair(user, item)
	for k, a := range aspects {
		p := sigmoid(m.calibration.logit(m.logit(&both, user, item, a)))
		dst[k] = predict(2*p-1, p)
	}
}

// Taste is the net praise (praise less complaints) that the user has given each
// aspect, or that the item has had if the user is unknown. z itself will not do:
// it is mostly positive and much alike for all users, so its cosines are near 1.
func (m *calibrated) Taste(dst []float64, user, item *Params, aspects []Aspect) {
	who := cmp.Or(user, item, &m.all)
	for k, a := range aspects {
		t := who.tally(a)
		dst[k] = float64(t.positive - t.negative)
	}
}

func (m *calibrated) Rating(user, item *Params) (float64, bool) {
	return m.scale.fromStars(m.meanStars + user.evidence().bias() + item.evidence().bias())
}

func (m *calibrated) FoldIn(reviews []Review) *Params {
	if len(reviews) == 0 {
		return nil
	}
	own, user := m.index(reviews)
	m.complete(user, own, func(k int) *Params { return reviews[k].Item })
	return user
}

// complete adds the evidence and the links to a user's counts. item gives the item of own[k].
func (m *calibrated) complete(user *Params, own []*review, item func(k int) *Params) {
	var sum evidence
	for k, r := range own {
		sum.add(m.evidence(r, item(k).evidence().bias()), 1)
	}
	user.factors, user.links = sum[:], suggest(own, item)
}

func (m *calibrated) code(c *codec) {
	c.doubles(&m.meanStars)
	c.array(m.weights[:])
}
