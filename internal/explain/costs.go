package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// A candidate's cost is its preference (preference.go) and its faults.
//
// Faults are counted in steps, where one step is more than coherence, representation and
// preference together can gain by any one choice. A sentence with a fault is therefore shown
// only for want of a better one, and the worse fault always weighs more than all the lesser ones.
const (
	againstUserSteps   = 1 // it goes against the sentiment predicted for the user
	readsBadlySteps    = 2 // it has a wording.Flaws
	hidesMajoritySteps = 4 // it would leave out what most reviewers say
)

const (
	// Representation grows with the size of a tier, so preference is multiplied by that size,
	// and by deltaPerPreference. extraCandidates is added to the size, so that θ does not
	// outweigh preference in a small tier.
	deltaPerPreference, extraCandidates = 0.04, 10
	// noVerdictCost is added to the preference of a sentence that gives no verdict on the demanded aspect.
	noVerdictCost = 1.0
	// redundancyCost is added, under an automatic demand, to that of a sentence that also
	// tells what another aspect's will.
	redundancyCost = 10.0
)

// priced is the best way to show a candidate to the user, and its cost.
type priced struct {
	option *option
	cost   float64
}

// costs is the third stage. It prices each candidate, indexed by aspect, tier and candidate.
// With a sentence weight of 0, as in the paper, all costs are 0.
func (e *Engine) costs(q *query, demand []aspectDemand, aspects []aspectCandidates) [][][]priced {
	reader, prices := newReader(q, demand), make([][][]priced, len(aspects))
	for i := range aspects {
		a := &aspects[i]
		prices[i] = priceAspect(q, a, func(c *candidate) priced {
			weights, overlap := &e.weights.automatic, wording.Overlap{}
			extra := noVerdictCost * count(c.polarityOnDemand() == 0)
			if q.automatic() {
				extra += redundancyCost * redundancy(c.mention, demand, i)
			} else {
				weights, overlap = &e.weights.stated, e.style.Overlap(c.sentence.words, c.overlap, reader)
			}
			option, cost := q.preference(c.mention, weights, overlap)
			return priced{option, min(cost+extra, maxPreference)}
		})
	}
	return prices
}

func newReader(q *query, demand []aspectDemand) wording.Reader {
	reader := wording.Reader{Unigrams: &q.user.unigrams, Aspects: make(map[string]bool, len(demand))}
	for _, d := range demand {
		reader.Aspects[d.name[strings.LastIndexByte(d.name, '_')+1:]] = true
		reader.Sentences += d.sentences
	}
	return reader
}

// priceAspect scales the preferences of one aspect's candidates, and adds their faults.
func priceAspect(q *query, a *aspectCandidates, preference func(*candidate) priced) [][]priced {
	weight, majority := orOne(q.SentenceWeight), a.majority()
	// One sentence is enough to tell of a majority, so the aspect's other sentences may go against it.
	exemptions := a.sentences - 1
	prices := make([][]priced, len(a.tiers))
	for t, tier := range a.tiers {
		own := make([]priced, len(tier.candidates))
		scale := float64(len(tier.candidates) + extraCandidates)
		step := scale*(1+deltaPerPreference*maxPreference) + orOne(q.CoherenceWeight)
		var minority []int
		for i := range tier.candidates {
			c := &tier.candidates[i]
			if !q.mayShow(c.mention) {
				continue
			}
			predicted := a.predicted
			if c.via == ViaFill {
				predicted = q.predicted(c.mention)
			} else if majority < 0 && c.polarityOnDemand() >= 0 || majority > 0 && c.Polarity < 0 {
				minority = append(minority, i)
			}
			faults := againstUserSteps*count(float64(c.Polarity)*predicted < 0) + readsBadlySteps*count(c.sentence.flaws != 0)
			own[i] = preference(c)
			own[i].cost = weight * (scale*deltaPerPreference*own[i].cost + step*faults)
		}
		slices.SortStableFunc(minority, func(i, j int) int { return cmp.Compare(own[i].cost, own[j].cost) })
		exempt := min(exemptions, len(minority))
		for _, i := range minority[exempt:] {
			own[i].cost += max(weight, 1) * step * count(weight > 0) * hidesMajoritySteps
		}
		prices[t], exemptions = own, exemptions-exempt
	}
	return prices
}
