package eval

import (
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

// opinionFrequencies is the baseline that ranks opinions by their use in train.
type opinionFrequencies struct {
	overall  map[string]int
	byAspect map[string]map[string]int
	rising   []int // the values of overall
}

func countOpinions(train []corpus.Mention) *opinionFrequencies {
	f := &opinionFrequencies{overall: map[string]int{}, byAspect: map[string]map[string]int{}}
	for _, m := range train {
		if f.byAspect[m.Aspect] == nil {
			f.byAspect[m.Aspect] = map[string]int{}
		}
		f.overall[m.Opinion]++
		f.byAspect[m.Aspect][m.Opinion]++
	}
	f.rising = slices.Sorted(maps.Values(f.overall))
	return f
}

// rank returns an opinion's place by its use with an aspect, and then by its use
// with any. Ties count against it.
func (f *opinionFrequencies) rank(aspect, opinion string) (rank int) {
	uses, overall := f.byAspect[aspect], f.overall[opinion]
	own := uses[opinion]
	if own == 0 { // behind all that are as common overall, and the aspect's rarer ones
		rarer, _ := slices.BinarySearch(f.rising, overall)
		rank = len(f.rising) - rarer
	}
	for other, n := range uses {
		asCommon := f.overall[other] >= overall
		if own == 0 && !asCommon || own > 0 && (n > own || n == own && asCommon) {
			rank++
		}
	}
	return rank
}
