package explain

import (
	"cmp"
	"slices"
	"strings"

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
	overlapCost       = 2.0  // times 1 − wording.Style.ExpectedOverlap
	styleCost         = 0.04 // each, for being untidy, hedged, roundabout or without a verdict
	digressionCost    = 0.05 // each, in an automatic demand, for being hedged, roundabout or on another of its aspects
	maxPreferenceCost = overlapCost + 4*styleCost + 3*digressionCost
	// nearBytes is the most that stands between an aspect and its opinion in a plain statement.
	nearBytes = 24
	// extraCandidates keeps preferences in play against θ where there are few candidates.
	extraCandidates = 10
)

// costs is the third stage. It returns what it costs to show each candidate, indexed
// by aspect, tier and candidate. With a sentence weight of 0, as in the paper, all are 0.
func (e *Engine) costs(q *query, aspects []aspectCandidates) [][][]float64 {
	reader := wording.Reader{Unigrams: &q.user.unigrams, Aspects: make(map[string]bool, len(aspects))}
	demanded := make(map[string]bool, len(aspects))
	for _, a := range aspects {
		reader.Aspects[a.name[strings.LastIndexByte(a.name, '_')+1:]] = !q.automatic()
		reader.Sentences += a.sentences
		demanded[a.name] = true
	}
	costs := make([][][]float64, len(aspects))
	for i := range aspects {
		a := &aspects[i]
		costs[i] = aspectCosts(q, a, func(c *candidate) float64 { return e.preferenceCost(q, a, c, reader, demanded) })
	}
	return costs
}

// aspectCosts adds up the preferences and the faults of one aspect's candidates.
func aspectCosts(q *query, a *aspectCandidates, preferenceCost func(*candidate) float64) [][]float64 {
	weight, majority := orOne(q.SentenceWeight), a.majority()
	// One sentence is enough to tell of a majority, so the aspect's other sentences may go against it.
	exemptions := a.sentences - 1
	costs := make([][]float64, len(a.tiers))
	for t, tier := range a.tiers {
		costs[t] = make([]float64, len(tier.candidates))
		scale := float64(len(tier.candidates) + extraCandidates)
		step := scale*(1+maxPreferenceCost) + orOne(q.CoherenceWeight)
		var minority []int
		for i := range tier.candidates {
			c := &tier.candidates[i]
			if weight == 0 || c.sentence.withheld {
				continue
			}
			costs[t][i] = weight * (scale*preferenceCost(c) + step*faultSteps(c, a.predicted))
			if majority < 0 && c.verdict() >= 0 || majority > 0 && c.Polarity < 0 {
				minority = append(minority, i)
			}
		}
		slices.SortStableFunc(minority, func(i, j int) int { return cmp.Compare(costs[t][i], costs[t][j]) })
		exempt := min(exemptions, len(minority))
		for _, i := range minority[exempt:] {
			costs[t][i] += weight * step * hidesMajoritySteps
		}
		exemptions -= exempt
	}
	return costs
}

// preferenceCost is lowest for a plain, tidy verdict in words that the user would write.
func (e *Engine) preferenceCost(q *query, a *aspectCandidates, c *candidate, reader wording.Reader, demanded map[string]bool) float64 {
	cost := overlapCost * (1 - e.style.ExpectedOverlap(c.sentence.words, c.overlap, reader))
	// "Not uncomfortable" is an odd way to praise, and an opinion far from its aspect is more often misread.
	roundabout := c.Negated && c.Polarity > 0 || !c.aspectSpan.Empty() && gap(c.aspectSpan, c.OpinionSpan) > nearBytes
	cost += styleCost * count(c.sentence.untidy, c.sentence.hedged, roundabout, c.verdict() == 0)
	if q.automatic() { // nobody asked for these aspects, so each is best told in one plain verdict of its own
		repeats := slices.ContainsFunc(c.sentence.mentions, func(m *mention) bool { return m.Aspect != a.name && demanded[m.Aspect] })
		cost += digressionCost * count(c.sentence.hedged, roundabout, repeats)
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
