package eval

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/metrics"
)

// Measure is a measure of explanations, named by its JSON key.
type Measure string

// The measures under an Automatic demand.
const (
	// Similarity is the tf-idf cosine of the explanation with the whole held-out review.
	Similarity Measure = "similarity"
	// OwnUserWins is 1 if that is higher than for the other user's explanation, and ½ if it is the same.
	OwnUserWins Measure = "own_user_wins"
	// SameAsOther is 1 if the two have the same sentences, in any order and before any edit.
	SameAsOther Measure = "same_as_other"
	// FMR, the feature matching ratio, is the share of the review's aspects whose word the explanation has.
	FMR Measure = "fmr"
)

// The measures under a Stated demand.
const (
	// Coverage is the share of the demand met by sentences that have the aspect's word, singular
	// or plural. A text meets one unit of demand, however often it is shown, and a filled one none.
	Coverage Measure = "coverage"
	// HierarchyCoverage also takes a sentence that implies the aspect, or whose
	// opinion is of a synonym or a part.
	HierarchyCoverage Measure = "hierarchy_coverage"
	Rouge1            Measure = "rouge1"
	Rouge2            Measure = "rouge2"
	BLEU              Measure = "bleu"
	// PolarityAgreement is the share with the same sign, among the aspects that the
	// reference praises or complains of and the explanation has an opinion of. A
	// mere description does not agree. PolarityRecall counts silence against it too.
	PolarityAgreement Measure = "polarity_agreement"
	PolarityRecall    Measure = "polarity_recall"
)

// The measures under both.
const (
	RougeL Measure = "rougeL"
	// Attested is the share of its (aspect, polarity) claims that some review of the item makes.
	// AttestedInTrain counts only the train reviews, and so not the user's own.
	Attested        Measure = "attested"
	AttestedInTrain Measure = "attested_in_train"
	// Answered is the share of explanations that are not empty. The rest are of those alone:
	// the share of different texts, and the mean sizes.
	Answered  Measure = "answered"
	Distinct  Measure = "distinct"
	Sentences Measure = sizePrefix + "sentences"
	Words     Measure = sizePrefix + "words"
	Reviews   Measure = sizePrefix + "reviews"
	Edits     Measure = sizePrefix + "edits"
)

// sizePrefix starts the measures that the JSON has under "size".
const sizePrefix = "size."

// meansUnder lists the measures that get an interval and a test.
var meansUnder = map[Demand][]Measure{
	Automatic: {Similarity, OwnUserWins, SameAsOther, FMR, RougeL, Attested, AttestedInTrain, Answered},
	Stated:    {Coverage, HierarchyCoverage, Rouge1, Rouge2, RougeL, PolarityAgreement, PolarityRecall, Attested, AttestedInTrain, Answered},
}

// casesOf says which cases a measure applies to, if not to all.
var casesOf = map[Measure]string{
	OwnUserWins:       "scored reviews by a known user with another to compare",
	SameAsOther:       "scored reviews by a known user with another to compare",
	FMR:               "scored reviews that name an aspect",
	PolarityAgreement: "explanations that have an opinion of an aspect which the review judges",
	PolarityRecall:    "scored reviews that praise or complain of an aspect",
	Attested:          "explanations that praise or complain",
	AttestedInTrain:   "explanations that praise or complain",
}

// Lead returns by how much a is better than b.
func (m Measure) Lead(a, b Figure) Figure {
	if m == SameAsOther {
		return b - a
	}
	return a - b
}

// Figures sums up one method's answers to some cases. An empty answer scores 0
// and stays in the means.
type Figures struct {
	Values map[Measure]Figure
	// Intervals are 95% bootstrap intervals of the means.
	Intervals map[Measure]*metrics.Interval
	// PValues are of one-tailed paired t-tests that Product is ahead of this method.
	// They are nil for Product itself, and if it was not run.
	PValues map[Measure]Figure
	// ReversePValues are of the tests that this method is ahead of Product.
	ReversePValues map[Measure]Figure
	Reasons        Reasons
}

// figures takes a method's answers, and Product's to the same cases or nil.
func figures(demand Demand, answers, product []*Answer, seed uint64) *Figures {
	f := &Figures{Values: map[Measure]Figure{}, Intervals: map[Measure]*metrics.Interval{}}
	if product != nil {
		f.PValues, f.ReversePValues = map[Measure]Figure{}, map[Measure]Figure{}
	}
	// With too few cases in all, that is the reason for every measure.
	cases := func(narrower string) string {
		if len(answers) < MinCases {
			narrower = ""
		}
		return cmp.Or(narrower, "reviews to score")
	}
	for _, m := range meansUnder[demand] {
		values, _ := paired(m, answers, answers)
		f.Values[m], f.Intervals[m] = f.Reasons.mean(string(m), values, cases(casesOf[m]), seed)
		if product != nil {
			f.PValues[m], f.ReversePValues[m] = pValue(m, product, answers), pValue(m, answers, product)
		}
	}
	answered := slices.DeleteFunc(slices.Clone(answers), func(a *Answer) bool { return len(a.Sentences) == 0 })
	texts, reason := map[string]bool{}, cmp.Or(tooFew(len(answers), cases("")), tooFew(len(answered), "explanations that are not empty"))
	for _, a := range answered {
		texts[a.Text()] = true
	}
	f.Values[Distinct] = f.Reasons.figure(string(Distinct), share(len(texts), len(answered)), reason)
	for _, m := range []Measure{Sentences, Words, Reviews, Edits} {
		values, _ := paired(m, answered, answered)
		f.Values[m] = f.Reasons.figure(string(m), metrics.Mean(values), reason)
	}
	if demand == Stated {
		counts := make([]metrics.BLEUCounts, len(answers))
		for i, a := range answers {
			counts[i] = a.bleu
		}
		f.Values[BLEU] = f.Reasons.figure(string(BLEU), metrics.BLEU(counts), tooFew(len(answers), cases("")))
	}
	return f
}

// pValue tests whether the first method is ahead of the second.
func pValue(m Measure, first, second []*Answer) Figure {
	a, b := paired(m, first, second)
	if m.Lead(1, 0) < 0 {
		a, b = b, a
	}
	if len(a) < MinCases {
		return Unmeasured
	}
	return Figure(metrics.PairedT(a, b))
}

// paired returns two methods' scores by one measure, where it applies to both.
func paired(m Measure, first, second []*Answer) (a, b []float64) {
	for i := range first {
		x, applies := first[i].Scores[m]
		if y, both := second[i].Scores[m]; applies && both {
			a, b = append(a, x), append(b, y)
		}
	}
	return a, b
}

// fields returns the keys and values of f's JSON object.
func (f *Figures) fields() map[string]any {
	size := map[string]Figure{}
	fields := map[string]any{"size": size, "intervals": f.Intervals}
	for m, value := range f.Values {
		if key, isSize := strings.CutPrefix(string(m), sizePrefix); isSize {
			size[key] = value
		} else {
			fields[key] = value
		}
	}
	if f.PValues != nil {
		fields["p_values"] = f.PValues
	}
	if f.Reasons != nil {
		fields["unmeasured"] = f.Reasons
	}
	return fields
}

// MethodScores is one method's figures over all cases and, under a Stated demand, over the Exact ones.
type MethodScores struct {
	*Figures
	Exact *Figures
	// fullLength repeats the figures under the key "full_length", which the first release documented.
	fullLength bool
}

// MarshalJSON gives each measure a key of its own.
func (m *MethodScores) MarshalJSON() ([]byte, error) {
	fields := m.fields()
	if m.Exact != nil {
		fields["exact"] = m.Exact.fields()
	}
	if m.fullLength {
		fields["full_length"] = m.fields()
	}
	return json.Marshal(fields)
}
