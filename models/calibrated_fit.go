package models

import (
	"context"
	"math/rand/v2"

	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/internal/parallel"
)

const (
	// sentimentRows bounds the verdicts that the weights are fitted to.
	sentimentRows = 400_000
	// networkRows is the fewest that the network is fitted to.
	networkRows = 10 * networkBatch
	// One review in hiddenOneIn is fitted as if its user were unknown, and likewise for its item.
	hiddenOneIn = 50
	biasRounds  = 10
	// ownersPerBlock is how many users or items one thread takes at a time.
	ownersPerBlock = 1024
)

// sentimentPriorMean is what the weights are shrunk towards, so tiny corpora get about
// these: the aspect's log odds, adjusted by the user's and the item's ratings and verdicts.
var sentimentPriorMean = [linearFeatures]float64{
	0, 1,
	0.3, 0.4, 0, 0, 0, 0.7, 0,
	0.3, 0.4, 0, 0, 0, 1.5, 0,
}

// fitCalibrated fits the default model, and completes d's Params but for the users' links. The
// network is fitted only if blendWeight is above 0 and there are enough verdicts.
func fitCalibrated(ctx context.Context, c *category, d *dataset, blendWeight float64, seed uint64) (*calibrated, error) {
	m := &calibrated{category: c}
	userBias := m.fitBiases(d)
	for i, own := range d.byItem {
		var sum sufficientStats
		for _, r := range own {
			sum.add(m.reviewStats(r, userBias[r.user]), 1)
		}
		d.items[i].factors = sum[:]
	}
	m.linkItems(d)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	parallel.Blocks(len(d.users), ownersPerBlock, func(from, to int) {
		for u := from; u < to; u++ {
			m.addStats(d.users[u], d.byUser[u], d.itemsOf(u), 1)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.fitProfiles(d)
	examples := m.leaveOneOut(d, userBias)
	copyAsFloat32(m.weights[:], examples.fit(sentimentPriorMean[:], weightRidge))
	if blendWeight == 0 || len(examples.positive) < networkRows {
		return m, nil
	}
	offsets := make([]float32, len(examples.positive))
	for k := range offsets {
		offsets[k] = kernel.Dot(m.weights[:], examples.features[k*allFeatures:])
	}
	n, err := fitNetwork(ctx, examples, offsets, seed)
	if err != nil {
		return nil, err
	}
	m.network, m.blendWeight = *n, blendWeight
	return m, nil
}

// fitBlendWeight sets the weight of the network's correction to its coefficient in a
// logistic regression on the validation verdicts, clipped to 0 and the present weight.
func (m *calibrated) fitBlendWeight(d *dataset, heldOut []review) {
	var examples regression
	for k := range heldOut {
		user, item := d.owners(&heldOut[k])
		stances := heldOut[k].stances
		m.logits(user, item, heldOut[k].aspects(), func(k int, linear, correction float64) {
			if stances[k].polarity != 0 {
				examples.add([]float32{1, float32(linear), float32(correction)}, stances[k].polarity > 0)
			}
		})
	}
	m.blendWeight = clamp(examples.fit([]float64{0, 1, 0}, weightRidge)[2], 0, m.blendWeight)
}

func (m *calibrated) fitProfiles(d *dataset) {
	m.profiles = make([]aspectProfile, len(m.names))
	for k := range d.reviews {
		r := &d.reviews[k]
		e := m.reviewStats(r, 0)
		for _, s := range r.stances {
			c, t, p := &m.profiles[s.aspect], m.all.tallies[s.aspect], m.priors[s.aspect].praise
			c.stars += e[sumStars] / float32(t.mentioned+mentionShrinkage)
			c.length += e[sumLength] / float32(t.mentioned+mentionShrinkage)
			if s.polarity != 0 {
				variance := float64(t.positive+t.negative) * p * (1 - p)
				c.ratingSlope += e[sumStars] * float32((float64(s.tally().positive)-p)/(variance+2*residualShrinkage))
			}
		}
	}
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

// leaveOneOut returns an example for each verdict, with features from all the other reviews.
// It sometimes hides the user or the item, so that the model learns to handle unknown ones.
func (m *calibrated) leaveOneOut(d *dataset, userBias []float64) *regression {
	examples := &regression{features: make([]float32, 0, min(int(m.all.mentions), sentimentRows)*allFeatures)}
	var x features
	rng := rand.New(rand.NewPCG(0, 1))
	for r := range subsample(d.reviews, int(m.all.mentions), sentimentRows) {
		user, item := d.owners(r)
		sides, others := [...]*Params{userSide: user, itemSide: item}, [2]volume{}
		for side, otherBias := range [...]float64{userSide: item.stats().bias(), itemSide: userBias[r.user]} {
			var e sufficientStats
			if rng.IntN(hiddenOneIn) > 0 {
				e, others[side] = *sides[side].stats(), sides[side].volume().without(r)
				e.add(m.reviewStats(r, otherBias), -1)
			}
			x.setOverall(side, others[side], &e)
		}
		for _, s := range r.stances {
			if s.polarity == 0 {
				continue
			}
			p := m.priorOf(m.all.tallies[s.aspect].minus(s.tally()))
			x.setAspect(&p, m.profiles[s.aspect])
			for side, owner := range sides {
				var t tally
				if others[side].reviews > 0 {
					t = owner.tally(s.aspect).minus(s.tally())
				}
				x.setPerAspect(side, others[side].reviews, &p, t)
			}
			examples.add(x[:], s.polarity > 0)
		}
	}
	return examples
}
