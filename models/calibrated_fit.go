package models

import (
	"context"

	"github.com/seer-toolkit/seer/internal/parallel"
)

const (
	// sentimentRows bounds the verdicts that the weights are fitted to.
	sentimentRows = 400_000
	biasRounds    = 10
	// ownersPerBlock is how many users or items one thread takes at a time.
	ownersPerBlock = 1024
)

// sentimentGuess is what the weights are drawn towards, and so what tiny corpora
// get: the aspect's log odds, moved by each side's ratings and verdicts.
var sentimentGuess = [features]float64{
	0, 1,
	0.3, 0.4, 0, 0, 0, 0.7, 0, 0,
	0.3, 0.4, 0, 0, 0, 1.5, 0, 0,
}

// fitCalibrated fits the default model, and completes d's Params.
func fitCalibrated(ctx context.Context, c *category, d *dataset) (*calibrated, error) {
	m := &calibrated{category: c}
	userBias := m.fitBiases(d)
	for i, own := range d.byItem {
		var sum evidence
		for _, r := range own {
			sum.add(m.evidence(r, userBias[r.user]), 1)
		}
		d.items[i].factors = sum[:]
	}
	m.linkItems(d)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	parallel.Blocks(len(d.users), ownersPerBlock, func(from, to int) {
		for u := from; u < to; u++ {
			own := d.byUser[u]
			m.complete(d.users[u], own, func(k int) *Params { return d.items[own[k].item] })
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.fitWeights(d, userBias)
	return m, nil
}

// fitBiases fits stars ≈ mean + user's bias + item's bias by alternating ridge
// regressions. It returns the users' biases.
func (m *calibrated) fitBiases(d *dataset) []float64 {
	var rated float64
	for _, r := range d.reviews {
		if r.rating > 0 {
			rated++
			m.meanStars += (r.rating - m.meanStars) / rated
		}
	}
	users, items := make([]float64, len(d.users)), make([]float64, len(d.items))
	solve := func(biases []float64, groups [][]*review, other func(*review) float64) {
		for k, own := range groups {
			sum, n := 0.0, float64(biasShrinkage)
			for _, r := range own {
				if r.rating > 0 {
					sum, n = sum+r.rating-m.meanStars-other(r), n+1
				}
			}
			biases[k] = sum / n
		}
	}
	for range biasRounds {
		solve(items, d.byItem, func(r *review) float64 { return users[r.user] })
		solve(users, d.byUser, func(r *review) float64 { return items[r.item] })
	}
	return users
}

// fitWeights predicts each verdict from all the other reviews.
func (m *calibrated) fitWeights(d *dataset, userBias []float64) {
	var cases regression
	var x [features]float64
	for r := range spaced(d.reviews, int(m.all.mentions), sentimentRows) {
		user, item := d.owners(r)
		without := func(p *Params, otherBias float64) side {
			e := *p.evidence()
			e.add(m.evidence(r, otherBias), -1)
			return newSide(p.volume().without(r), &e)
		}
		both := pair{without(user, item.evidence().bias()), without(item, userBias[r.user])}
		for _, s := range r.stances {
			if s.polarity != 0 {
				own := s.tally()
				p := m.priorOf(m.all.tallies[s.aspect].minus(own))
				m.describe(&x, &both, &p, user.tally(s.aspect).minus(own), item.tally(s.aspect).minus(own))
				cases.add(x[:], s.polarity > 0)
			}
		}
	}
	copy(m.weights[:], cases.fit(sentimentGuess[:], weightRidge))
}
