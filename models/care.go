package models

import "math"

// Care is a logistic regression on how often the category, the item and the
// user mention an aspect. It is the same in every kind of model.
const (
	careFeatures = 6
	// careRows bounds the cases that it is fitted to.
	careRows = 200_000
	// careUserShrinkage is added to the number of a user's reviews.
	careUserShrinkage = 5
	// An aspect's stickiness is drawn towards the average by this many pairs of
	// reviews, and kept within bounds.
	stickinessPairs         = 60
	leastSticky, mostSticky = 0.003, 0.5
)

// careGuess is what the weights are drawn towards, and so what tiny corpora get.
var careGuess = [careFeatures]float64{0.5, 0.1, 1, 0.6, 1, 0.7}

// writer is what Care needs of a user.
type writer struct {
	// typical is how many reviews of average length their mentions would fill.
	reviews, typical float64
	// wordiness is the log of their reviews' length against the average.
	wordiness float64
}

func (c *category) writer(v volume) writer {
	typical := v.mentions / c.length()
	return writer{v.reviews, typical, math.Log((typical + 2) / (v.reviews + 2))}
}

// repeats counts the ordered pairs of one item's reviews whose first mentions an
// aspect, and those among them whose second does too.
type repeats struct{ pairs, both float64 }

// stickiness is the correlation ρ between two reviews of one item in mentioning
// the aspect. It is high for "tuner", which only some items have, and low for
// "price". In the beta-binomial model, an item's rate of mentions is best
// estimated by adding 1/ρ − 1 reviews at the category's rate to its own.
func (r repeats) stickiness(rate, average float64) float64 {
	return clamp((r.both-r.pairs*rate+stickinessPairs*average)/(r.pairs*(1-rate)+stickinessPairs), leastSticky, mostSticky)
}

// findRepeats returns each aspect's repeats, and their average stickiness.
func (c *category) findRepeats(d *dataset) (all []repeats, average float64) {
	all = make([]repeats, len(c.names))
	for _, item := range d.items {
		for _, t := range item.tallies {
			all[t.aspect].pairs += float64(t.mentioned) * float64(item.reviews-1)
			all[t.aspect].both += float64(t.mentioned) * float64(t.mentioned-1)
		}
	}
	sum, weight := 0.1, 1.0 // as if one aspect had been seen
	for a, r := range all {
		sum += (r.both - r.pairs*c.priors[a].rate) / (r.pairs + stickinessPairs)
		weight += r.pairs / (r.pairs + stickinessPairs)
	}
	return all, sum / weight
}

// careCase describes one aspect, which byUser of the user's reviews mention, and
// byItem of the item's. The user's features are zero for an unknown user.
func careCase(p *prior, stickiness float64, user writer, byUser, itemReviews, byItem float64) [careFeatures]float32 {
	added := 1/stickiness - 1
	return [...]float32{
		1,
		float32(p.logRate),
		float32(math.Log((byItem + added*p.rate) / (itemReviews + added))),
		float32(math.Log((byUser + 1) / (user.typical*p.rate + 1))),
		float32(byUser / (user.reviews + careUserShrinkage)),
		float32(user.wordiness),
	}
}

func (c *category) Care(dst []float64, user, item *Params, aspects []Aspect) {
	w, itemReviews := c.writer(user.volume()), item.volume().reviews
	for k, a := range aspects {
		stickiness := leastSticky
		if c.knows(a) {
			stickiness = float64(c.stickiness[a])
		}
		x := careCase(c.prior(a), stickiness, w, float64(user.tally(a).mentioned), itemReviews, float64(item.tally(a).mentioned))
		dst[k] = sigmoid(exactDot(c.careWeights[:], x[:]))
	}
}

// fitCare predicts, from all other reviews, whether a review mentions each of
// the aspects that the item's other reviews do.
func (c *category) fitCare(d *dataset) {
	all, average := c.findRepeats(d)
	for a, r := range all {
		c.stickiness = append(c.stickiness, float32(r.stickiness(c.priors[a].rate, average)))
	}
	total := 0
	for _, item := range d.items {
		total += int(item.reviews) * len(item.tallies)
	}
	var cases regression
	for r := range spaced(d.reviews, total, careRows) {
		user, item := d.owners(r)
		w := c.writer(user.volume().without(r))
		for _, t := range item.tallies {
			p, byUser, byItem := c.priors[t.aspect], user.tally(t.aspect).mentioned, t.mentioned
			others, itemReviews := all[t.aspect], float64(item.reviews-1)
			_, mentioned := r.find(t.aspect)
			if mentioned {
				p = c.priorOf(c.all.tallies[t.aspect].minus(tally{mentioned: 1}))
				byUser, byItem = byUser-1, byItem-1
				others = repeats{others.pairs - itemReviews, others.both - 2*float64(byItem)}
			}
			others.pairs -= float64(byItem)
			if byItem > 0 {
				x := careCase(&p, others.stickiness(p.rate, average), w, float64(byUser), itemReviews, float64(byItem))
				cases.add(x[:], mentioned)
			}
		}
	}
	narrow(c.careWeights[:], cases.fit(careGuess[:], weightRidge))
}
