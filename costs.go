package seer

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// A sentence's own cost has two parts.
//
// Faults are counted in steps, where one step is more than coherence,
// representation and wording together can gain by any one choice. A sentence
// with a fault is therefore shown only for want of a better one, and the worse
// fault always weighs more than all the lesser ones.
const (
	againstUserSteps   = 1 // it goes against the sentiment predicted for the user
	readsBadlySteps    = 2 // it has a wording.Flaws
	hidesMajoritySteps = 4 // it would leave out what most reviewers say
)

// Preferences are traded against representation. They are given for each
// candidate of the aspect, since that cost grows with their number.
const (
	unlikeCost  = 2.0  // times 1 − wording.Style.Likeness
	blemishCost = 0.04 // each, for being untidy, hedged, roundabout or without a verdict
	asideCost   = 0.05 // each, in an automatic demand, for being hedged, roundabout or on another of its aspects
	mostDislike = unlikeCost + 4*blemishCost + 3*asideCost
	// nearBytes is the most that stands between an aspect and its opinion in a plain statement.
	nearBytes = 24
	// extraCandidates keeps preferences in play against θ where there are few candidates.
	extraCandidates = 10
)

// clearPraise is how many times more reviews must praise an aspect than complain
// of it for that to be a clear majority. For complaints, any majority is clear.
const clearPraise = 2

// majority returns the polarity that the explanation of an aspect must not hide, or 0.
func (w *want) majority() int8 {
	switch {
	case w.Negative > w.Positive:
		return -1
	case w.Positive > 0 && w.Positive >= clearPraise*w.Negative:
		return 1
	}
	return 0
}

// need returns a want in the form that wording.Settle takes.
func (p *plan) need(w *want) wording.Need {
	need := wording.Need{Demand: w.Demand, Tiers: func(rank int) *wording.Tier {
		if w.offers[rank] == nil {
			w.offers[rank] = &wording.Tier{Offers: p.price(w, p.pool(w, rank).candidates)}
		}
		return w.offers[rank]
	}}
	if w.majority() < 0 && orOne(p.request.SentenceWeight) > 0 {
		need.VitalRanks = w.counted
	}
	return need
}

// price gives each candidate of a want its own cost.
func (p *plan) price(w *want, candidates []candidate) []wording.Offer {
	weight, majority := orOne(p.request.SentenceWeight), w.majority()
	scale := float64(len(candidates) + extraCandidates)
	step := scale*(1+mostDislike) + orOne(p.request.CoherenceWeight)
	offers := make([]wording.Offer, len(candidates))
	var hiding []int
	for i := range candidates {
		c, offer := &candidates[i], &offers[i]
		offer.Gist, offer.Vital, offer.Contrary = &c.sentence.gist, c.verdict() < 0, c.verdict() > 0
		if offer.Withheld = c.sentence.withheld; weight == 0 || offer.Withheld {
			continue
		}
		offer.Cost = weight * (scale*p.dislike(w, c) + step*faultSteps(c, w.Predicted))
		if majority < 0 && c.verdict() >= 0 || majority > 0 && c.Polarity < 0 {
			hiding = append(hiding, i)
		}
	}
	// One sentence is enough to tell of a majority, so the best few of the others go free.
	slices.SortStableFunc(hiding, func(a, b int) int { return cmp.Compare(offers[a].Cost, offers[b].Cost) })
	for _, i := range hiding {
		if w.spared < w.Demand-1 {
			w.spared++
		} else {
			offers[i].Cost += weight * step * hidesMajoritySteps
		}
	}
	return offers
}

func (p *plan) dislike(w *want, c *candidate) float64 {
	cost := unlikeCost * (1 - p.model.style.Likeness(c.sentence.words, c.usual, p.reader))
	// "Not uncomfortable" is an odd way to praise, and an opinion far from its aspect is more often misread.
	roundabout := c.Negated && c.Polarity > 0 || !c.aspectSpan.Empty() && gap(c.aspectSpan, c.OpinionSpan) > nearBytes
	cost += blemishCost * count(c.sentence.untidy, c.sentence.hedged, roundabout, c.verdict() == 0)
	if p.automatic() { // nobody asked for these aspects, so each is best told in one plain verdict of its own
		repeats := slices.ContainsFunc(c.sentence.mentions, func(m *mention) bool {
			return slices.ContainsFunc(p.wants, func(other *want) bool { return other != w && other.name == m.Aspect })
		})
		cost += asideCost * count(c.sentence.hedged, roundabout, repeats)
	}
	return cost
}

// count returns how many of some conditions hold.
func count(conditions ...bool) (n float64) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

func faultSteps(c *candidate, predicted float64) (steps float64) {
	if float64(c.Polarity)*predicted < 0 {
		steps += againstUserSteps
	}
	if c.sentence.flaws != 0 {
		steps += readsBadlySteps
	}
	return steps
}
