package extractor

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Log odds that a relative adjective is praise.
const (
	priorOdds = 1.5 // what its prior polarity is worth
	tableOdds = 4.0 // what the ratings need to overrule the lexicon's table
	// What a verdict needs. Before a noun ("a thin pick") such a word mostly just says which
	// one is meant, so there the prior is not enough.
	predicativeOdds, noPriorOdds, attributiveOdds = 0.5, 2.0, 3.5
)

const (
	// pseudoCount is the weight, in mentions, of the prior that the ratings of praise and
	// of complaints lie one standard deviation apart.
	pseudoCount = 5
	// minVariance tells ratings that differ from rounding error.
	minVariance = 1e-9
	// minRated is how many ratings a pair needs, so that no single review decides.
	minRated = 5
	// anyNoun is the noun of the pair that pools all predicative uses of an adjective.
	anyNoun = ""
)

// Pair is a relative adjective, with its prior polarity and the noun that it is said of.
type Pair struct {
	Adjective, Noun string
	Prior           int8
}

func pairOf(c parse.Candidate, aspect string) Pair {
	return Pair{c.Base, aspect[strings.LastIndexByte(aspect, '_')+1:], c.Polarity}
}

// key is p's key in Learnt.Effects: "long wait" or "wait is long".
func (p Pair) key(attributive bool) string {
	if attributive {
		return p.Adjective + " " + p.Noun
	}
	return p.Noun + " is " + p.Adjective
}

// polarity returns p's sign, given the log odds from the ratings, or 0 if it is uncertain.
func (p Pair) polarity(attributive bool, evidence float64, neutral []string) int8 {
	if known := lexicon.PairPolarity(p.Adjective, p.Noun); known != 0 && float64(known)*evidence >= -tableOdds {
		return known
	}
	if listed(neutral, p.Adjective) {
		p.Prior = 0
	}
	needed := predicativeOdds
	if attributive {
		needed = attributiveOdds
	} else if p.Prior == 0 {
		needed = noPriorOdds
	}
	if odds := priorOdds*float64(p.Prior) + evidence; math.Abs(odds) >= needed {
		return int8(cmp.Compare(odds, 0))
	}
	return 0
}

func (l *Learnt) polarity(p Pair, attributive bool) int8 {
	if sign, ok := l.Effects[p.key(attributive)]; ok {
		return sign
	}
	return p.polarity(attributive, 0, l.Neutral)
}

// midRanks returns the mid-rank, from 0 to 1, of each rating. Ranks are the same
// on any scale, and keep a few angry reviews from deciding.
func midRanks(ratings Counter[float64]) map[float64]float64 {
	ranks, total := map[float64]float64{}, 0.0
	for _, rating := range slices.Sorted(maps.Keys(ratings)) {
		ranks[rating] = total + float64(ratings[rating])/2
		total += float64(ratings[rating])
	}
	for rating := range ranks {
		ranks[rating] /= total
	}
	return ranks
}

// moments sums ranks. n counts them, and signedN and sum take those of negated uses with a minus.
type moments struct{ n, signedN, sum, squares float64 }

func (m moments) plus(rank, n, sign float64) moments {
	return moments{m.n + n, m.signedN + sign*n, m.sum + sign*n*rank, m.squares + n*rank*rank}
}

// moments returns those of all candidates, by polarity and by pair. The keys are sorted so that rounding is always the same.
func (c *Counts) moments() (all moments, signs map[int8]moments, pairs map[Pair]moments) {
	ranks, signs, pairs := midRanks(c.Ratings), map[int8]moments{}, map[Pair]moments{}
	order := func(a, b RatedOpinion) int {
		return cmp.Or(cmp.Compare(a.Rating, b.Rating), cmp.Compare(a.Sign, b.Sign))
	}
	for _, k := range slices.SortedFunc(maps.Keys(c.Rated), order) {
		if rank, n := ranks[k.Rating], float64(c.Rated[k]); k.Pair == (Pair{}) {
			all, signs[k.Sign] = all.plus(rank, n, 1), signs[k.Sign].plus(rank, n, 1)
		} else {
			pairs[k.Pair] = pairs[k.Pair].plus(rank, n, float64(k.Sign))
		}
	}
	return all, signs, pairs
}

// learnPolarities returns the polarities that the ratings change, and the adjectives whose prior they contradict.
//
// Let the ratings' ranks have mean μ and variance σ², and let those of praise and of complaints
// with a fixed polarity lie g apart. A pair seen n times has a mean deviation d from μ, each
// negated case counting with the opposite sign. If d is normal about ±g/2 with
// variance τ² + σ²/n, the log odds of praise are g·d / (τ² + σ²/n). τ = σ/3
// allows for pairs differing among themselves, so that a slight drift over very
// many reviews proves nothing. A prior is dropped where the adjective's pooled
// uses lie on the other side of the midpoint between praise and complaint.
func (c *Counts) learnPolarities() (effects map[string]int8, neutral []string) {
	all, signs, pairs := c.moments()
	mean := all.sum / all.n
	variance := all.squares/all.n - mean*mean
	if all.n == 0 || variance < minVariance {
		return nil, nil
	}
	deviation := func(m moments) float64 { return m.sum - m.signedN*mean }
	prior := pseudoCount * math.Sqrt(variance) / 2
	praise := (deviation(signs[1]) + prior) / (signs[1].n + pseudoCount)
	gap := praise - (deviation(signs[-1])-prior)/(signs[-1].n+pseudoCount)
	if gap <= 0 {
		return nil, nil // the ratings do not follow the text
	}
	logOdds := func(m moments, centre float64) float64 {
		if m.n < minRated {
			return 0
		}
		return gap * (deviation(m) - centre*m.signedN) / m.n / (variance/9 + variance/m.n)
	}
	for p, m := range pairs {
		if p.Noun == anyNoun && float64(p.Prior)*logOdds(m, praise-gap/2) < 0 {
			neutral = append(neutral, p.Adjective)
		}
	}
	slices.Sort(neutral)
	// An adjective's comparative has no prior, and shares its key. It is sorted first, so that the plain form overwrites it.
	effects = map[string]int8{}
	for _, p := range slices.SortedFunc(maps.Keys(pairs), func(a, b Pair) int { return cmp.Compare(a.Prior*a.Prior, b.Prior*b.Prior) }) {
		for _, attributive := range []bool{false, true} {
			if sign := p.polarity(attributive, logOdds(pairs[p], 0), neutral); p.Noun != anyNoun && sign != p.polarity(attributive, 0, neutral) {
				effects[p.key(attributive)] = sign
			}
		}
	}
	return effects, neutral
}
