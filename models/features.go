package models

import "math"

// sufficientStats holds the sums over a user's or an item's reviews from which the default
// model's features are computed. It is stored as their Params.factors.
type sufficientStats [statsLength]float32

const (
	sumRated       = iota // reviews with a rating
	sumStars              // stars above the mean and the other side's bias
	sumOtherBias          // the other side's bias
	sumResidual           // verdict (1 or 0) less the aspect's share of praise, p
	sumVariance           // p(1 − p) of each verdict
	sumAspectPrior        // p of each aspect mentioned, less the overall share
	sumLength             // log of the review's number of aspects over the average
	sumDescriptive        // mentions without a verdict, less the aspect's share of such
	statsLength
)

// Pseudo-counts: each is added to the divisor of a mean, to shrink it towards zero.
const (
	biasShrinkage      = 5   // reviews
	lengthShrinkage    = 2   // reviews
	mentionShrinkage   = 10  // mentions
	residualShrinkage  = 5   // variance, over all aspects
	pairShrinkage      = 1.5 // variance, of one aspect
	frequencyShrinkage = 0.5 // mentions of one aspect
	countShrinkage     = 2   // mentions of one aspect, of one polarity
)

// reviewStats returns what one review adds. otherBias is the rating bias of its
// item, for a user's sums, or of its user, for an item's.
func (m *calibrated) reviewStats(r *review, otherBias float64) (e sufficientStats) {
	if r.rating > 0 {
		e[sumRated], e[sumStars], e[sumOtherBias] = 1, float32(r.rating-m.meanStars-otherBias), float32(otherBias)
	}
	e[sumLength] = float32(math.Log((float64(len(r.stances)) + 1) / (m.length() + 1)))
	for _, s := range r.stances {
		p := &m.priors[s.aspect]
		e[sumAspectPrior] += float32(p.praise - m.unseen.praise)
		e[sumDescriptive] -= float32(p.descriptive)
		if s.polarity == 0 {
			e[sumDescriptive]++
			continue
		}
		e[sumResidual] += float32(float64(s.tally().positive) - p.praise)
		e[sumVariance] += float32(p.praise * (1 - p.praise))
	}
	return e
}

func (e *sufficientStats) add(o sufficientStats, times float32) {
	for i, x := range o {
		e[i] += times * x
	}
}

// bias returns how many stars more than the mean a user gives, or an item gets.
func (e *sufficientStats) bias() float64 { return float64(e[sumStars] / (e[sumRated] + biasShrinkage)) }

var zeroStats sufficientStats

// stats is zero if p is nil. The caller must not change it.
func (p *Params) stats() *sufficientStats { return (*sufficientStats)(p.row(zeroStats[:])) }

// aspectProfile describes the reviews that mention an aspect.
type aspectProfile struct {
	// stars and length are their means, less those of all reviews. ratingSlope is the
	// regression coefficient of their stars on their verdict on the aspect.
	stars, length, ratingSlope float32
}

func (c *aspectProfile) code(to *codec) {
	to.float(&c.stars)
	to.float(&c.length)
	to.float(&c.ratingSlope)
}

// features describes a user, an item and an aspect. The regression reads the
// first linearFeatures, which are zero for a side that is unknown. The network
// reads them all.
type features [allFeatures]float32

// The layout of features. Each side (the user or the item) has overall features, which
// are the same for all aspects, and then those of the one aspect. The extra features
// are read only by the network.
const (
	linearOverall, linearPerAspect = 5, 2
	extraOverall, extraPerAspect   = 3, 3
	linearSide, extraSide          = linearOverall + linearPerAspect, extraOverall + extraPerAspect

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

// setOverall sets one side's features that do not depend on the aspect.
func (x *features) setOverall(side int, v volume, e *sufficientStats) {
	reviews, mentions := float32(v.reviews), float32(v.mentions)
	*(*[linearOverall]float32)(x[linearSides+side*linearSide:]) = [...]float32{
		float32(e.bias()),
		e[sumResidual] / (e[sumVariance] + residualShrinkage),
		e[sumAspectPrior] / (mentions + mentionShrinkage),
		e[sumLength] / (reviews + lengthShrinkage),
		e[sumDescriptive] / (mentions + mentionShrinkage),
	}
	*(*[extraOverall]float32)(x[extraSides+side*extraSide:]) = [...]float32{
		float32(math.Log(v.reviews + 1)),
		float32(math.Log(float64(max(e[sumVariance], 0)) + 1)),
		e[sumOtherBias] / (e[sumRated] + biasShrinkage),
	}
}

// setAspect sets the aspect's own features.
func (x *features) setAspect(p *prior, c aspectProfile) {
	x[0], x[1] = 1, float32(p.logit)
	*(*[extraAspect]float32)(x[linearFeatures:]) = [...]float32{float32(p.logRate), float32(p.descriptive), c.stars, c.length, c.ratingSlope}
}

// setPerAspect sets one side's features from t, its counts for the aspect.
func (x *features) setPerAspect(side int, reviews float64, p *prior, t tally) {
	verdicts := float64(t.positive) + float64(t.negative)
	*(*[linearPerAspect]float32)(x[linearSides+side*linearSide+linearOverall:]) = [...]float32{
		float32((float64(t.positive) - verdicts*p.praise) / (verdicts*p.praise*(1-p.praise) + pairShrinkage)),
		float32(math.Log((float64(t.mentioned) + frequencyShrinkage) / (reviews*p.rate + frequencyShrinkage))),
	}
	some := func(n int32) float32 { return float32(n) / (float32(n) + countShrinkage) }
	*(*[extraPerAspect]float32)(x[extraSides+side*extraSide+extraOverall:]) = [...]float32{
		some(t.positive), some(t.negative), some(max(t.mentioned-t.positive-t.negative, 0)),
	}
}
