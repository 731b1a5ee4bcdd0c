package extract

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/aspects/extract/internal/parse"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// The log odds that a relative adjective praises, before any rating is seen,
// and those that a verdict needs. Before a noun ("a thin pick") such a word
// mostly just says which one is meant, so there it needs more than its lean.
const (
	leanOdds        = 1.5
	knownOdds       = 4.0
	predicativeOdds = 0.5
	unleaningOdds   = 2.0
	attributiveOdds = 3.5
)

// pseudoCount is the weight, in mentions, of the guess that praise and
// complaint lie one standard deviation of the ratings apart.
const pseudoCount = 5

// use is a relative adjective with the noun that it is said of.
type use struct {
	adjective, noun string
	lean            int8
	attributive     bool
}

func useOf(c parse.Candidate, aspect string) use {
	return use{c.Base, aspect[strings.LastIndexByte(aspect, '_')+1:], c.Polarity, c.Attributive}
}

// key is u's key in Learnt.Effects: "long wait" or "wait is long".
func (u use) key() string {
	if u.attributive {
		return u.adjective + " " + u.noun
	}
	return u.noun + " is " + u.adjective
}

// verdict returns u's sign, given the log odds from the ratings, or 0 if it is unsure.
func (u use) verdict(evidence float64) int8 {
	odds := leanOdds * float64(u.lean)
	if known := lexicon.Effect(u.adjective, u.noun); known != 0 && float64(known)*evidence >= -knownOdds {
		return known // until the ratings outweigh it
	}
	needed := predicativeOdds
	if u.attributive {
		needed = attributiveOdds
	} else if u.lean == 0 {
		needed = unleaningOdds
	}
	switch odds += evidence; {
	case odds >= needed:
		return 1
	case odds <= -needed:
		return -1
	}
	return 0
}

func (e *Extractor) effect(u use) int8 {
	if sign, ok := e.learnt.Effects[u.key()]; ok {
		return sign
	}
	if listed(e.learnt.Neutral, u.adjective) {
		u.lean = 0
	}
	return u.verdict(0)
}

// moments sums ratings.
type moments struct{ n, sum, squares float64 }

func (m *moments) add(x float64) { m.n, m.sum, m.squares = m.n+1, m.sum+x, m.squares+x*x }

// ratings gathers the ratings of the reviews in which opinions occur.
type ratings struct {
	all, praise, complaints moments
	// uses has, for each use in its predicative form, the ratings where it is
	// affirmed and those where it is negated.
	uses map[use]*[2]moments
}

// ranksOf returns the mid-rank, from 0 to 1, of each rating of a train review.
// Ranks are the same on any scale, and keep a few angry reviews from deciding.
func ranksOf(reviews []corpus.Review) map[float64]float64 {
	ranks, total := map[float64]float64{}, 0.0
	for _, r := range reviews {
		if teaches(&r) {
			ranks[r.Rating]++
			total++
		}
	}
	below := 0.0
	for _, rating := range slices.Sorted(maps.Keys(ranks)) {
		count := ranks[rating]
		ranks[rating] = (below + count/2) / total
		below += count
	}
	return ranks
}

// add counts the opinions of one review, whose rating has a rank.
func (r *ratings) add(candidates []parse.Candidate, rank float64) {
	counted := map[use]bool{}
	for _, c := range candidates {
		r.all.add(rank)
		switch {
		case c.Relative && len(c.Readings) > 0:
			own := useOf(c, c.Readings[0].Aspect[0].Name)
			own.attributive = false
			for _, u := range []use{own, {own.adjective, anyNoun, own.lean, false}} {
				if !counted[u] && (u == own || !c.Attributive) {
					counted[u] = true
					r.addUse(u, c.Negated, rank)
				}
			}
		case c.Relative || c.Polarity == 0:
		case c.Polarity > 0 != c.Negated:
			r.praise.add(rank)
		default:
			r.complaints.add(rank)
		}
	}
}

// anyNoun is the noun of the use that pools an adjective's predicative ones.
const anyNoun = ""

func (r *ratings) addUse(u use, negated bool, rating float64) {
	seen := r.uses[u]
	if seen == nil {
		seen, u.noun = new([2]moments), strings.Clone(u.noun)
		r.uses[u] = seen
	}
	if negated {
		seen[1].add(rating)
	} else {
		seen[0].add(rating)
	}
}

// learn returns the verdicts that the ratings change, and the adjectives whose
// lean they do not bear out.
//
// Let the ratings' ranks have mean μ and variance σ², and let those of sure praise and sure
// complaint lie g apart. A use seen n times has a mean deviation d from μ, each
// negated case counting with the opposite sign. If d is normal about ±g/2 with
// variance τ² + σ²/n, the log odds of praise are g·d / (τ² + σ²/n). τ = σ/3
// allows for uses differing among themselves, so that a slight drift over very
// many reviews proves nothing. A lean is dropped where all of the adjective's
// uses lie on the other side of the midpoint between praise and complaint.
func (r *ratings) learn() (effects map[string]int8, neutral []string) {
	mean := r.all.sum / r.all.n
	variance := r.all.squares/r.all.n - mean*mean
	if r.all.n == 0 || variance < minVariance {
		return nil, nil
	}
	deviation := func(m moments) float64 { return m.sum - m.n*mean }
	guess := pseudoCount * math.Sqrt(variance) / 2
	praise := (deviation(r.praise) + guess) / (r.praise.n + pseudoCount)
	gap := praise - (deviation(r.complaints)-guess)/(r.complaints.n+pseudoCount)
	if gap <= 0 {
		return nil, nil // the ratings do not follow the text
	}
	logOdds := func(seen *[2]moments, centre float64) float64 {
		n := seen[0].n + seen[1].n
		if n < minRated {
			return 0
		}
		d := (deviation(seen[0]) - deviation(seen[1]) - centre*(seen[0].n-seen[1].n)) / n
		return gap * d / (variance/9 + variance/n)
	}
	for u, seen := range r.uses {
		if u.noun == anyNoun && float64(u.lean)*logOdds(seen, praise-gap/2) < 0 {
			neutral = append(neutral, u.adjective)
		}
	}
	slices.Sort(neutral)
	effects = map[string]int8{}
	for u, seen := range r.uses {
		if u.noun == anyNoun {
			continue
		}
		if listed(neutral, u.adjective) {
			u.lean = 0
		}
		evidence := logOdds(seen, 0)
		for _, u.attributive = range []bool{false, true} {
			if sign := u.verdict(evidence); sign != u.verdict(0) {
				effects[u.key()] = sign
			}
		}
	}
	return effects, neutral
}

// minVariance tells ratings that differ from rounding error.
const minVariance = 1e-9

// minRated is how many ratings a use needs, so that no single review decides.
const minRated = 5
