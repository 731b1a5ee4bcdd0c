package extract

import (
	"math"
	"strings"

	"github.com/seer-toolkit/seer/aspects/extract/internal/parse"
	"github.com/seer-toolkit/seer/aspects/lexicon"
)

// The log odds that a relative adjective praises, before any rating is seen,
// and those that a verdict needs. Before a noun ("a thin pick") such a word
// mostly just says which one is meant, so there it needs more than its lean.
const (
	leanOdds        = 1.5
	knownOdds       = 4.0
	predicativeOdds = 0.5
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
	if known := lexicon.Effect(u.adjective, u.noun); known != 0 {
		odds = knownOdds * float64(known)
		if odds*evidence >= 0 || math.Abs(evidence) <= knownOdds {
			return known // until the ratings outweigh it
		}
	}
	needed := predicativeOdds
	if u.attributive {
		needed = attributiveOdds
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

func (r *ratings) add(c parse.Candidate, rating float64) {
	r.all.add(rating)
	switch {
	case c.Relative && len(c.Readings) > 0:
		u := useOf(c, c.Readings[0].Aspect[0].Name)
		u.attributive = false
		if r.uses[u] == nil {
			u.noun = strings.Clone(u.noun)
			r.uses[u] = new([2]moments)
		}
		if c.Negated {
			r.uses[u][1].add(rating)
		} else {
			r.uses[u][0].add(rating)
		}
	case c.Relative || c.Polarity == 0:
	case c.Polarity > 0 != c.Negated:
		r.praise.add(rating)
	default:
		r.complaints.add(rating)
	}
}

// effects returns the verdicts that the ratings change.
//
// Let ratings have mean μ and variance σ², and let those of sure praise and sure
// complaint lie g apart. A use seen n times has a mean deviation d from μ, each
// negated case counting with the opposite sign. If d is normal about ±g/2 with
// variance τ² + σ²/n, the log odds of praise are g·d / (τ² + σ²/n). τ = g/3
// allows for uses differing among themselves, so that a slight drift over very
// many reviews proves nothing. The scale of the ratings cancels out.
func (r *ratings) effects() map[string]int8 {
	mean := r.all.sum / r.all.n
	variance := r.all.squares/r.all.n - mean*mean
	if r.all.n == 0 || variance <= 1e-9*mean*mean {
		return nil
	}
	deviation := func(m moments) float64 { return m.sum - m.n*mean }
	guess := pseudoCount * math.Sqrt(variance) / 2
	gap := (deviation(r.praise)+guess)/(r.praise.n+pseudoCount) - (deviation(r.complaints)-guess)/(r.complaints.n+pseudoCount)
	if gap <= 0 {
		return nil // the ratings do not follow the text
	}
	effects := map[string]int8{}
	for u, seen := range r.uses {
		n := seen[0].n + seen[1].n
		if n < minRated {
			continue
		}
		evidence := gap * (deviation(seen[0]) - deviation(seen[1])) / n / (gap*gap/9 + variance/n)
		for _, u.attributive = range []bool{false, true} {
			if sign := u.verdict(evidence); sign != u.verdict(0) {
				effects[u.key()] = sign
			}
		}
	}
	return effects
}

// minRated is how many ratings a use needs, so that no single review decides.
const minRated = 3
