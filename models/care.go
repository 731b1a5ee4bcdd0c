package models

import "math"

// Care is a logistic regression on how often the category, the item and the
// user mention an aspect. It is the same in every kind of model.
const (
	careFeatures = 6
	// careRows bounds the examples that it is fitted to.
	careRows = 200_000
	// careUserShrinkage is added to the number of a user's reviews.
	careUserShrinkage = 5
	// An aspect's intraclass correlation is shrunk towards the average with the weight
	// of this many pairs of reviews, and then clipped.
	correlationPairs               = 60
	minCorrelation, maxCorrelation = 0.003, 0.5
)

// carePriorMean is what the weights are shrunk towards, so tiny corpora get about these.
var carePriorMean = [careFeatures]float64{0.5, 0.1, 1, 0.6, 1, 0.7}

// activity is what Care needs of a user.
type activity struct {
	// effectiveReviews is how many reviews of average length their mentions would fill.
	reviews, effectiveReviews float64
	// logLengthRatio is the log of their mentions per review over the category's.
	logLengthRatio float64
}

func (c *category) activity(v volume) activity {
	effectiveReviews := v.mentions / c.length()
	return activity{v.reviews, effectiveReviews, math.Log((effectiveReviews + 2) / (v.reviews + 2))}
}

// cooccurrence counts the ordered pairs of one item's reviews whose first mentions an
// aspect, and those among them whose second does too.
type cooccurrence struct{ pairs, both float64 }

// intraclassCorrelation is the correlation ρ between two reviews of one item in mentioning
// the aspect. It is high for "tuner", which only some items have, and low for
// "price". In the beta-binomial model, an item's rate of mentions is best
// estimated by adding 1/ρ − 1 reviews at the category's rate to its own.
func (r cooccurrence) intraclassCorrelation(rate, average float64) float64 {
	return clamp((r.both-r.pairs*rate+correlationPairs*average)/(r.pairs*(1-rate)+correlationPairs), minCorrelation, maxCorrelation)
}

// countCooccurrences returns each aspect's counts, and the average intraclass correlation.
func (c *category) countCooccurrences(d *dataset) (all []cooccurrence, average float64) {
	all = make([]cooccurrence, len(c.names))
	for _, item := range d.items {
		for _, t := range item.tallies {
			all[t.aspect].pairs += float64(t.mentioned) * float64(item.reviews-1)
			all[t.aspect].both += float64(t.mentioned) * float64(t.mentioned-1)
		}
	}
	sum, weight := 0.1, 1.0 // as if one aspect had been seen
	for a, r := range all {
		sum += (r.both - r.pairs*c.priors[a].rate) / (r.pairs + correlationPairs)
		weight += r.pairs / (r.pairs + correlationPairs)
	}
	return all, sum / weight
}

// careExample returns the features of one aspect, which byUser of the user's reviews mention, and
// byItem of the item's. The user's features are zero for an unknown user.
func careExample(p *prior, intraclassCorrelation float64, user activity, byUser, itemReviews, byItem float64) [careFeatures]float32 {
	pseudoReviews := 1/intraclassCorrelation - 1
	return [...]float32{
		1,
		float32(p.logRate),
		float32(math.Log((byItem + pseudoReviews*p.rate) / (itemReviews + pseudoReviews))),
		float32(math.Log((byUser + 1) / (user.effectiveReviews*p.rate + 1))),
		float32(byUser / (user.reviews + careUserShrinkage)),
		float32(user.logLengthRatio),
	}
}

func (c *category) Care(dst []float64, user, item *Params, aspects []Aspect) {
	w, itemReviews := c.activity(user.volume()), item.volume().reviews
	for k, a := range aspects {
		intraclassCorrelation := minCorrelation
		if c.knows(a) {
			intraclassCorrelation = float64(c.correlations[a])
		}
		x := careExample(c.prior(a), intraclassCorrelation, w, float64(user.tally(a).mentioned), itemReviews, float64(item.tally(a).mentioned))
		dst[k] = sigmoid(exactDot(c.careWeights[:], x[:]))
	}
}

// fitCare predicts, from all other reviews, whether a review mentions each of
// the aspects that the item's other reviews do.
func (c *category) fitCare(d *dataset) {
	all, average := c.countCooccurrences(d)
	for a, r := range all {
		c.correlations = append(c.correlations, float32(r.intraclassCorrelation(c.priors[a].rate, average)))
	}
	total := 0
	for _, item := range d.items {
		total += int(item.reviews) * len(item.tallies)
	}
	var examples regression
	for r := range subsample(d.reviews, total, careRows) {
		user, item := d.owners(r)
		w := c.activity(user.volume().without(r))
		for _, t := range item.tallies {
			p, byUser, byItem := c.priors[t.aspect], user.tally(t.aspect).mentioned, t.mentioned
			others, itemReviews := all[t.aspect], float64(item.reviews-1)
			_, mentioned := r.find(t.aspect)
			if mentioned {
				p = c.priorOf(c.all.tallies[t.aspect].minus(tally{mentioned: 1}))
				byUser, byItem = byUser-1, byItem-1
				others = cooccurrence{others.pairs - itemReviews, others.both - 2*float64(byItem)}
			}
			others.pairs -= float64(byItem)
			if byItem > 0 {
				x := careExample(&p, others.intraclassCorrelation(p.rate, average), w, float64(byUser), itemReviews, float64(byItem))
				examples.add(x[:], mentioned)
			}
		}
	}
	copyAsFloat32(c.careWeights[:], examples.fit(carePriorMean[:], weightRidge))
}
