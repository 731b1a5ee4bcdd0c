package models

import "math"

// evidence is the factors of a user or an item in the default model: sums over their reviews.
type evidence [evidenceLength]float32

const (
	sumRated       = iota // reviews with a rating
	sumStars              // stars above the mean and the other side's bias
	sumOtherBias          // that bias
	sumSurprise           // verdict (1 or 0) less the aspect's share of praise, p
	sumVariance           // p(1 − p) of each verdict
	sumMix                // p of each aspect mentioned, less the overall share
	sumLength             // log of the review's length against the average
	sumDescriptive        // mentions without a verdict, less the aspect's share of such
	evidenceLength
)

// What is added to the divisor of a sum, to shrink it towards zero.
const (
	biasShrinkage      = 5   // reviews
	lengthShrinkage    = 2   // reviews
	mentionShrinkage   = 10  // mentions
	surpriseShrinkage  = 5   // variance, over all aspects
	pairShrinkage      = 1.5 // variance, of one aspect
	frequencyShrinkage = 0.5 // mentions of one aspect
	countShrinkage     = 2   // mentions of one aspect, of one polarity
)

// evidence returns what one review adds. otherBias is the rating bias of its
// item, for a user's evidence, or of its user, for an item's.
func (m *calibrated) evidence(r *review, otherBias float64) (e evidence) {
	if r.rating > 0 {
		e[sumRated], e[sumStars], e[sumOtherBias] = 1, float32(r.rating-m.meanStars-otherBias), float32(otherBias)
	}
	e[sumLength] = float32(math.Log((float64(len(r.stances)) + 1) / (m.length() + 1)))
	for _, s := range r.stances {
		p := &m.priors[s.aspect]
		e[sumMix] += float32(p.praise - m.unseen.praise)
		e[sumDescriptive] -= float32(p.descriptive)
		if s.polarity == 0 {
			e[sumDescriptive]++
			continue
		}
		e[sumSurprise] += float32(float64(s.tally().positive) - p.praise)
		e[sumVariance] += float32(p.praise * (1 - p.praise))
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

var noEvidence evidence

// evidence is zero if p is nil. The caller must not change it.
func (p *Params) evidence() *evidence { return (*evidence)(p.row(noEvidence[:])) }

// company is the kind of review that an aspect comes up in.
type company struct {
	// stars and length are those reviews' means, against all reviews'. pull is how
	// much their stars go with their verdict on the aspect.
	stars, length, pull float32
}

func (c *company) code(to *codec) {
	to.float(&c.stars)
	to.float(&c.length)
	to.float(&c.pull)
}

// features describes a user, an item and an aspect. The regression reads the
// first linearFeatures, which are zero for a side that is unknown. The network
// reads them all.
type features [allFeatures]float32

// Where the features are. Each side has traits, which hold for all aspects, and
// then its views of the one aspect.
const (
	linearTraits, linearViews = 5, 2
	extraTraits, extraViews   = 3, 3
	linearSide, extraSide     = linearTraits + linearViews, extraTraits + extraViews

	extraAspect = 5

	linearSides    = 2 // after the constant and the aspect's log odds
	linearFeatures = linearSides + 2*linearSide
	extraSides     = linearFeatures + extraAspect
	allFeatures    = extraSides + 2*extraSide
)

// The sides.
const (
	userSide = iota
	itemSide
)

// setTraits describes one side, whatever the aspect.
func (x *features) setTraits(side int, v volume, e *evidence) {
	reviews, mentions := float32(v.reviews), float32(v.mentions)
	*(*[linearTraits]float32)(x[linearSides+side*linearSide:]) = [...]float32{
		float32(e.bias()),
		e[sumSurprise] / (e[sumVariance] + surpriseShrinkage),
		e[sumMix] / (mentions + mentionShrinkage),
		e[sumLength] / (reviews + lengthShrinkage),
		e[sumDescriptive] / (mentions + mentionShrinkage),
	}
	*(*[extraTraits]float32)(x[extraSides+side*extraSide:]) = [...]float32{
		float32(math.Log(v.reviews + 1)),
		float32(math.Log(float64(max(e[sumVariance], 0)) + 1)),
		e[sumOtherBias] / (e[sumRated] + biasShrinkage),
	}
}

// setAspect describes the aspect.
func (x *features) setAspect(p *prior, c company) {
	x[0], x[1] = 1, float32(p.logit)
	*(*[extraAspect]float32)(x[linearFeatures:]) = [...]float32{float32(p.logRate), float32(p.descriptive), c.stars, c.length, c.pull}
}

// setViews describes what t counts of one side's reviews on the aspect.
func (x *features) setViews(side int, reviews float64, p *prior, t tally) {
	verdicts := float64(t.positive) + float64(t.negative)
	*(*[linearViews]float32)(x[linearSides+side*linearSide+linearTraits:]) = [...]float32{
		float32((float64(t.positive) - verdicts*p.praise) / (verdicts*p.praise*(1-p.praise) + pairShrinkage)),
		float32(math.Log((float64(t.mentioned) + frequencyShrinkage) / (reviews*p.rate + frequencyShrinkage))),
	}
	some := func(n int32) float32 { return float32(n) / (float32(n) + countShrinkage) }
	*(*[extraViews]float32)(x[extraSides+side*extraSide+extraTraits:]) = [...]float32{
		some(t.positive), some(t.negative), some(max(t.mentioned-t.positive-t.negative, 0)),
	}
}
