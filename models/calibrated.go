package models

import (
	"cmp"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// calibrated is the default model. It is a logistic regression whose features
// measure how the user's and the item's reviews differ from the category's average
// for the aspect. A small network adds a correction, with a weight fitted on validation.
//
// Both are fitted leave-one-out, with each review removed from its own features, so they
// learn how well a history predicts a new review. A user's Params are sums over their
// reviews, which makes folding in exact.
type calibrated struct {
	*category
	meanStars float64
	profiles  []aspectProfile // by aspect
	weights   [linearFeatures]float32
	network   network
	// blendWeight, from 0 to 1, multiplies the network's correction.
	blendWeight float64
}

func (m *calibrated) aspectProfile(a Aspect) aspectProfile {
	if !m.knows(a) {
		return aspectProfile{}
	}
	return m.profiles[a]
}

// logits calls yield with the regression's log odds of praise for aspects[k],
// and with the network's correction.
func (m *calibrated) logits(user, item *Params, aspects []Aspect, yield func(k int, linear, correction float64)) {
	const block = 2 * kernel.BlockRows
	var x features
	x.setOverall(userSide, user.volume(), user.stats())
	x.setOverall(itemSide, item.volume(), item.stats())
	var batch [block * rowLength]float32
	var units [block * hidden]float32
	var corrections [block]float32
	for from := 0; from < len(aspects); from += block {
		some := aspects[from:min(from+block, len(aspects))]
		for k, a := range some {
			own, p := (*features)(batch[k*rowLength:]), m.prior(a)
			*own = x
			own.setAspect(p, m.aspectProfile(a))
			own.setPerAspect(userSide, user.volume().reviews, p, user.tally(a))
			own.setPerAspect(itemSide, item.volume().reviews, p, item.tally(a))
		}
		if m.blendWeight > 0 {
			m.network.forward(corrections[:], units[:], batch[:])
		}
		for k := range some {
			yield(from+k, float64(kernel.Dot(m.weights[:], batch[k*rowLength:])), float64(corrections[k]))
		}
	}
}

// raw returns the log odds of praise.
func (m *calibrated) raw(user, item *Params, a Aspect) (logit float64, ok bool) {
	m.logits(user, item, []Aspect{a}, func(_ int, linear, correction float64) { logit = linear + m.blendWeight*correction })
	return logit, true
}

func (m *calibrated) Predict(dst []Prediction, user, item *Params, aspects []Aspect) {
	m.logits(user, item, aspects, func(k int, linear, correction float64) {
		p := sigmoid(m.calibration.logit(linear + m.blendWeight*correction))
		dst[k] = predict(2*p-1, p)
	})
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
	return m.scale.fromStars(m.meanStars + user.stats().bias() + item.stats().bias())
}

func (m *calibrated) FoldIn(reviews []Review) *Params { return foldIn(m, reviews) }

// revise adjusts the sums. A new item has no neighbours until the next training, and ranks by its base score.
func (m *calibrated) revise(side int, p *Params, own []*review, others []*Params, sign int32) {
	m.addStats(p, own, others, sign)
	if side == itemSide {
		m.setBaseScore(p)
	} else if sign > 0 {
		p.links = linksOfUser(p.links, own, others)
	}
}

// addStats adds some reviews to p's sums, or subtracts them if sign is -1.
func (m *calibrated) addStats(p *Params, own []*review, others []*Params, sign int32) {
	sum := *p.stats()
	for k, r := range own {
		sum.add(m.reviewStats(r, others[k].stats().bias()), float32(sign))
	}
	p.factors = sum[:]
}

func (m *calibrated) addAspect() { m.profiles = append(m.profiles, aspectProfile{}) }

func (m *calibrated) code(c *codec) {
	c.doubles(&m.meanStars, &m.blendWeight)
	list(c, &m.profiles, func(own *aspectProfile) { own.code(c) })
	c.require(len(m.profiles) == len(m.names))
	c.array(m.weights[:])
	c.array(m.network.weights[:])
}
