package judge

import (
	"math"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
)

const (
	// regionCount is the number of parts of a sentence that are pooled.
	regionCount = 6
	// modifierSubwords is how far before an opinion its negation and degree are looked for.
	modifierSubwords = 3
	// minDeviation keeps a constant dimension from being divided by zero.
	minDeviation = 1e-3
)

// features are the mean subword vector of each region of a mention's sentence, or nil
// for a region that is empty.
type features [regionCount][]float32

// pool returns the features of a mention.
func pool(encoding infer.Encoding, aspect, opinion corpus.Span) (f features) {
	if aspect.Empty() {
		aspect = corpus.Span{Start: opinion.Start, End: opinion.Start}
	}
	modifiers := opinion.Start
	if i := slices.IndexFunc(encoding.Subwords, func(s infer.Subword) bool { return s.End > opinion.Start }); i >= 0 {
		modifiers = encoding.Subwords[max(0, i-modifierSubwords)].Start
	}
	for i, region := range [regionCount]corpus.Span{
		aspect,
		opinion,
		{Start: modifiers, End: opinion.Start},
		{End: min(aspect.Start, opinion.Start)}, // before both
		{Start: min(aspect.End, opinion.End), End: max(aspect.Start, opinion.Start)}, // between them
		{End: math.MaxInt},
	} {
		if slices.ContainsFunc(encoding.Subwords, func(s infer.Subword) bool { return max(s.Start, region.Start) < min(s.End, region.End) }) {
			f[i] = encoding.Span(region.Start, region.End)
		}
	}
	return f
}

// standardiser gives each of the encoder's dimensions a mean of 0 and a variance of 1.
type standardiser struct {
	Mean  Floats `json:"mean"`
	Scale Floats `json:"scale"`
}

func newStandardiser(cases []example, width int) standardiser {
	s, n := standardiser{make(Floats, width), make(Floats, width)}, float32(0)
	for _, c := range cases {
		for _, region := range c.features {
			if region != nil {
				vek32.Add_Inplace(s.Mean, region)
				vek32.Add_Inplace(s.Scale, vek32.Mul(region, region))
				n++
			}
		}
	}
	for i := range width {
		s.Mean[i] /= n
		s.Scale[i] = float32(1 / (math.Sqrt(float64(max(0, s.Scale[i]/n-s.Mean[i]*s.Mean[i]))) + minDeviation))
	}
	return s
}

// standardised returns the heads' input.
func (s standardiser) standardised(f features) []float32 {
	row := make([]float32, regionCount*len(s.Mean))
	s.apply(row, f)
	return row
}

// apply writes the regions side by side into row, with zeros for an empty one. Each gets the
// same length, since a mean of many subwords is short and one telling word would be lost in it.
func (s standardiser) apply(row []float32, f features) {
	for i, region := range f {
		part := row[i*len(s.Mean):][:len(s.Mean)]
		if region == nil {
			clear(part)
		} else {
			vek32.Mul_Inplace(vek32.Sub_Into(part, region, s.Mean), s.Scale)
			vek32.MulNumber_Inplace(part, float32(math.Sqrt(float64(len(part))))/max(vek32.Norm(part), minDeviation))
		}
	}
}
