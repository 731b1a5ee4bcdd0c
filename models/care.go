package models

import "math"

// Care is a logistic regression on how often the category, the item and the
// user mention an aspect. It is the same in every kind of model.
const (
	careFeatures = 6
	// careRows bounds the cases that it is fitted to.
	careRows = 200_000
	// How many reviews at the general rate are added to an item's and to a user's own.
	careItemSmoothing, careUserSmoothing = 10, 5
)

// careGuess is what the weights are drawn towards, and so what tiny corpora get.
var careGuess = [careFeatures]float64{0, 0, 1, 0.7, 1, 0.5}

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

// careCase describes one aspect, which byUser of the user's reviews mention, and
// byItem of the item's. The user's features are zero for an unknown user.
func careCase(p *prior, user writer, byUser, itemReviews, byItem float64) [careFeatures]float32 {
	return [...]float32{
		1,
		float32(p.logRate),
		float32(math.Log((byItem + careItemSmoothing*p.rate) / (itemReviews + careItemSmoothing))),
		float32(math.Log((byUser + 1) / (user.typical*p.rate + 1))),
		float32(byUser / (user.reviews + careUserSmoothing)),
		float32(user.wordiness),
	}
}

func (c *category) Care(dst []float64, user, item *Params, aspects []Aspect) {
	w, itemReviews := c.writer(user.volume()), item.volume().reviews
	for k, a := range aspects {
		x := careCase(c.prior(a), w, float64(user.tally(a).mentioned), itemReviews, float64(item.tally(a).mentioned))
		dst[k] = sigmoid(exactDot(c.careWeights[:], x[:]))
	}
}

// fitCare predicts, from all other reviews, whether a review mentions each of
// the aspects that the item's other reviews do.
func (c *category) fitCare(d *dataset) {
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
			_, mentioned := r.find(t.aspect)
			if mentioned {
				p = c.priorOf(c.all.tallies[t.aspect].minus(tally{mentioned: 1}))
				byUser, byItem = byUser-1, byItem-1
			}
			if byItem > 0 {
				x := careCase(&p, w, float64(byUser), float64(item.reviews-1), float64(byItem))
				cases.add(x[:], mentioned)
			}
		}
	}
	narrow(c.careWeights[:], cases.fit(careGuess[:], weightRidge))
}
