package explain

import (
	"math"
	"slices"

	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// A preference is the cost of one way to show one mention to one user. Relevance is fitted to
// each category's validation reviews. No review says what is right or specific, so those costs
// are set here.
const (
	wrongCost      = 40.0 // times the chance that the mention is wrong, which is small if it may be shown at all
	fragmentCost   = 12.0 // times the chance that its sentence makes no sense alone
	unspecificCost = 7.0  // times the chance that its sentence tells nothing
	genericCost    = 1.0  // for an opinion such as "great"
	wholeItemCost  = 2.0  // for a verdict on the whole item, which the star rating gives already
	styleCost      = 0.5  // each, for being untidy or roundabout
	hedgeCost      = 1.0  // for a "but" or an "if", after which a verdict is more often misread
	wordCost       = 0.1  // for each word past conciseWords
	supportGain    = 0.4  // times the log of how many reviews give the verdict
	relevanceGain  = 1.8  // for each standard deviation of relevance among an item's sentences
	// These multiply three features of relevance again. The fit gives them little weight, since
	// an item's reviews predict a new one far better than its author's do, but a shopper
	// should see what matters to them.
	networkGain, userGain, careGain = 0.4, 100, 3.0

	conciseWords = 20
	// maxGain bounds what relevance can gain or lose, and so what the personal features can.
	maxGain = 8.0
	// A preference is from 0 to maxPreference, and neutralPreference without any cost or gain.
	neutralPreference, maxPreference = 20.0, 70.0
	// nearBytes is the most that stands between an aspect and its opinion in a plain statement.
	nearBytes = 24
)

// An edit is made only if the network gives its word minEditProbability for this user,
// and at least minEditLift times the word's share of all opinions.
const minEditProbability, minEditLift = 0.002, 1.0

// qualityCost is the part of a preference that is the same for every user: of the
// mention as it was written, or with an opinion that some other mentions attest.
func qualityCost(m *mention, attestedBy []*mention) float64 {
	s := m.sentence
	standalone := 1.0
	right, specific, generic := m.confidence(), wording.Specificity(s.words), wording.GenericOpinion(m.Opinion)
	if m.Scores.Specific > 0 {
		standalone, specific = float64(m.Scores.Standalone), float64(m.Scores.Specific)
	}
	// "Not uncomfortable" is an odd way to praise, and an opinion far from its aspect is more often misread.
	roundabout := m.Negated && m.Polarity > 0 || !m.AspectSpan.Empty() && gap(m.AspectSpan, m.OpinionSpan) > nearBytes
	cost := styleCost*count(s.untidy, roundabout) + hedgeCost*count(s.hedged) + wordCost*float64(max(0, len(s.words)-conciseWords))
	if len(attestedBy) > 0 { // it now names an attribute
		right, specific, generic = min(right, attestedBy[0].confidence()), max(specific, 0.9), false
	}
	return cost + wrongCost*(1-right) + fragmentCost*(1-standalone) + unspecificCost*(1-specific) + genericCost*count(generic) + wholeItemCost*count(m.tally.wholeItem)
}

// preference returns the best option of a mention for the user of a query, and its cost.
// overlap is only for a stated demand.
func (q *query) preference(m *mention, weights *weights, overlap wording.Overlap) (best *option, cost float64) {
	cost = math.Inf(1)
	for i := range m.options {
		o := &m.options[i]
		if o.edit != nil && !q.allowsEdit(m, o) {
			continue
		}
		x := q.features(m, o, overlap)
		relevance := within(relevanceGain*weights.apply(&x), maxGain)
		personal := networkGain*x[networkFeature] + userGain*x[userFeature] + careGain*x[personalCareFeature]
		if c := o.quality - relevance - supportGain*x[supportFeature] - within(personal, maxGain); c < cost {
			best, cost = o, c
		}
	}
	return best, min(max(neutralPreference+cost, 0), maxPreference)
}

// allowsEdit reports whether the request permits an edit, someone other than its user
// attests it, and the network finds that the word fits the sentence and the user.
func (q *query) allowsEdit(m *mention, o *option) bool {
	if q.Substitute != "" && q.Substitute != Faithful || !slices.ContainsFunc(o.attestedBy, q.byAnother) {
		return false
	}
	probability := q.probability(m, o)
	return probability >= minEditProbability && probability >= minEditLift*float64(o.likelihood[0].Share)
}

// probability is the network's chance that this user would put an option's opinion in the mention's sentence.
func (q *query) probability(m *mention, o *option) float64 {
	praise := (1 + q.predicted(m)) / 2
	return (1-praise)*float64(o.likelihood[0].Probability) + praise*float64(o.likelihood[1].Probability)
}

// within returns x, or the nearer of -bound and bound.
func within(x, bound float64) float64 { return min(max(x, -bound), bound) }

// count returns how many of some conditions hold.
func count(conditions ...bool) (n float64) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
