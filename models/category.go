package models

import "math"

// itemSmoothing is how many verdicts at the category's share of praise are added
// to an item's own, where a model has nothing better than counts.
const itemSmoothing = 3

// category is what every kind of model knows: the aspects, what all reviews
// together say of them, the weights of Care, and the calibration.
type category struct {
	kind  Kind
	names []string // of the aspects, by id
	ids   numbering
	scale scale
	// all counts every review. It has a tally for each aspect, in order.
	all Params
	// smoothing is how many verdicts at the overall share of praise are added to an aspect's own.
	smoothing    float64
	careWeights  [careFeatures]float32
	correlations []float32 // intraclass, by aspect
	calibration  calibration

	// unseen is the prior of an Unknown aspect, and so holds the overall share of praise.
	unseen prior
	priors []prior
}

// prior is what is expected of an aspect, knowing nothing of user or item.
type prior struct {
	// praise is the share of verdicts that are positive, and logit its log odds.
	praise, logit float64
	// rate is the share of reviews that mention the aspect.
	rate, logRate float64
	// descriptive is the share of mentions that give no verdict.
	descriptive float64
}

func newCategory(kind Kind, d *dataset) *category {
	c := &category{kind: kind, names: d.names, ids: d.aspects, scale: d.scale, smoothing: 1, calibration: calibration{slope: 1}}
	c.all.tallies = make([]tally, len(d.names))
	for _, item := range d.items {
		c.all.reviews += item.reviews
		c.all.mentions += item.mentions
		for _, t := range item.tallies {
			c.all.tallies[t.aspect] = t.plus(c.all.tallies[t.aspect])
		}
	}
	c.computePriors()
	c.smoothing = c.bestSmoothing()
	c.computePriors()
	c.fitCare(d)
	return c
}

// bestSmoothing returns the smoothing under which each verdict is best
// predicted by the others on its aspect.
func (c *category) bestSmoothing() float64 {
	best, most := 0.0, math.Inf(-1)
	for _, weight := range [...]float64{4, 2, 8, 16, 32} {
		var likelihood float64
		for _, t := range c.all.tallies {
			if t.positive > 0 {
				likelihood += float64(t.positive) * math.Log(t.minus(tally{positive: 1}).praise(c.unseen.praise, weight))
			}
			if t.negative > 0 {
				likelihood += float64(t.negative) * math.Log1p(-t.minus(tally{negative: 1}).praise(c.unseen.praise, weight))
			}
		}
		if likelihood > most {
			best, most = weight, likelihood
		}
	}
	return best
}

// computePriors sets unseen and priors from the tallies.
func (c *category) computePriors() {
	positive, verdicts := 1.0, 2.0 // Laplace's rule
	for _, t := range c.all.tallies {
		positive += float64(t.positive)
		verdicts += float64(t.positive) + float64(t.negative)
	}
	c.unseen.praise = positive / verdicts
	c.unseen = c.priorOf(tally{})
	c.priors = make([]prior, len(c.all.tallies))
	for a, t := range c.all.tallies {
		c.priors[a] = c.priorOf(t)
	}
}

func (c *category) priorOf(t tally) prior {
	praise, rate := t.praise(c.unseen.praise, c.smoothing), (float64(t.mentioned)+0.5)/(float64(c.all.reviews)+1)
	return prior{praise, logit(praise), rate, math.Log(rate), float64(t.mentioned-t.positive-t.negative) / (float64(t.mentioned) + 1)}
}

func (c *category) knows(a Aspect) bool { return uint(a) < uint(len(c.names)) }

func (c *category) prior(a Aspect) *prior {
	if !c.knows(a) {
		return &c.unseen
	}
	return &c.priors[a]
}

// length returns how many aspects a review mentions on average.
func (c *category) length() float64 {
	return (float64(c.all.mentions) + 1) / (float64(c.all.reviews) + 1)
}

// praiseByCounts returns the chance of praise by the item's counts alone.
func (c *category) praiseByCounts(item *Params, a Aspect) float64 {
	return item.tally(a).praise(c.prior(a).praise, itemSmoothing)
}

// index returns a new user's reviews in the model's indexes, and their counts.
func (c *category) index(reviews []Review) ([]*review, *Params) {
	own := make([]*review, len(reviews))
	for k, r := range reviews {
		own[k] = &review{rating: c.scale.toStars(r.Rating, r.Rated)}
		for _, m := range r.Mentions {
			own[k].addMention(c.Aspect(m.Aspect), m.Polarity)
		}
	}
	return own, countReviews(own)
}

func (c *category) Aspects() []string { return c.names }

func (c *category) Aspect(name string) Aspect { return Aspect(c.ids.find(name)) }

func (c *category) base() *category { return c }

func (c *category) code(to *codec) {
	to.text((*string)(&c.kind))
	list(to, &c.names, to.text)
	c.all.code(to)
	to.doubles(&c.scale.Low, &c.scale.High, &c.smoothing, &c.calibration.slope, &c.calibration.intercept)
	to.array(c.careWeights[:])
	to.floats(&c.correlations)
	if to.reading {
		c.ids = make(numbering, len(c.names))
		for _, name := range c.names {
			c.ids.add(name)
		}
		to.require(len(c.ids) == len(c.names))
		to.require(len(c.all.tallies) == len(c.names) && len(c.correlations) == len(c.names) && c.smoothing > 0)
		c.computePriors()
	}
}
