package report

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/seer-toolkit/seer/internal/eval"
)

// level is that of the significance tests.
const level = 0.05

// The marks of a figure that is compared with the product's.
const (
	clearlyAhead  = "▲"
	ahead         = "△"
	clearlyBehind = "▾"
)

// markMeanings is in the order of a table's key.
var markMeanings = []term{
	{clearlyAhead, "clearly ahead of seer"}, {ahead, "ahead of seer, though that may be chance"}, {clearlyBehind, "clearly behind seer"},
}

// table has this model's columns, and then one for each of Categories.
type table struct {
	Title, Note string
	// Columns are defined under the table, if they have a Meaning.
	Columns    []term
	Categories []string
	Rows       []row
	// reasons say why there are dashes.
	reasons []eval.Reasons
}

type row struct {
	Name, Meaning, Class string
	Cells                []cell
	Published            []string
}

type cell struct{ Mark, Text string }

// Ahead reports whether the cell's figure is better than the product's.
func (c cell) Ahead() bool { return c.Mark == ahead || c.Mark == clearlyAhead }

// Wide reports whether a phone is too narrow for the table's columns.
func (t table) Wide() bool { return len(t.Columns)+len(t.Categories) > 3 }

// Key explains the marks and the dashes that the table has.
func (t table) Key() (key []term) {
	for _, mark := range markMeanings {
		if slices.ContainsFunc(t.Rows, func(r row) bool {
			return slices.ContainsFunc(r.Cells, func(c cell) bool { return c.Mark == mark.Name })
		}) {
			key = append(key, mark)
		}
	}
	for _, reason := range eval.DistinctReasons(t.reasons...) {
		key = append(key, term{eval.Dash, "not measured: " + reason})
	}
	return key
}

func count(n int) string { return humanize.Comma(int64(n)) }

// markOf compares a method's figure with the product's. Sizes are neither ahead nor behind.
func markOf(product, method *eval.Figures, m eval.Measure) string {
	ours, theirs := product.Values[m], method.Values[m]
	lead := m.Lead(theirs, ours)
	reverseP, tested := method.ReversePValues[m]
	switch {
	case isSize(m) || theirs.String() == ours.String():
		return ""
	case lead > 0 && tested && reverseP < level:
		return clearlyAhead
	case lead > 0:
		return ahead
	case lead < 0 && tested && method.PValues[m] < level:
		return clearlyBehind
	}
	return ""
}

func isSize(m eval.Measure) bool { return m == eval.Words || m == eval.Reviews }

// Which way a figure is better.
const higher, lower = 1, -1

// rivalCell marks a figure that is better than the product's, where no test was made.
func rivalCell(ours, rival, better eval.Figure) cell {
	if better*(rival-ours) > 0 && rival.String() != ours.String() {
		return cell{ahead, rival.String()}
	}
	return cell{Text: rival.String()}
}

// A subset picks some of a method's figures.
type subset func(*eval.MethodScores) *eval.Figures

func allReviews(m *eval.MethodScores) *eval.Figures   { return m.Figures }
func exactReviews(m *eval.MethodScores) *eval.Figures { return m.Exact }

// methodTable has a row for each method, and a column for each measure.
func methodTable(title string, s *eval.ExplanationScores, of subset, measures ...eval.Measure) table {
	t := table{Title: title}
	for _, m := range measures {
		t.Columns = append(t.Columns, measureTerms[m])
	}
	for _, name := range s.Names {
		figures, r := of(s.Methods[name]), row{Name: name, Class: class(name)}
		for _, m := range measures {
			c := cell{markOf(of(s.Methods[eval.Product]), figures, m), figures.Values[m].String()}
			if isSize(m) {
				c.Text = figures.Values[m].Decimals(1)
			}
			r.Cells, t.reasons = append(r.Cells, c), append(t.reasons, eval.Reasons{string(m): figures.Reasons[string(m)]})
		}
		t.Rows = append(t.Rows, r)
	}
	return t
}

// introduced adds what each method does.
func (t table) introduced() table {
	for i, r := range t.Rows {
		t.Rows[i].Meaning = methodMeanings[r.Name]
	}
	return t
}

// AutomaticTable is the headline comparison.
func (f *results) AutomaticTable() table {
	return methodTable("seer beside simple methods", f.Automatic, allReviews,
		eval.Similarity, eval.OwnUserWins, eval.SameAsOther, eval.FMR, eval.RougeL, eval.Attested, eval.Distinct, eval.Answered, eval.Words).introduced()
}

// StatedTable is the comparison under the paper's protocol.
func (f *results) StatedTable() table {
	t := methodTable("seer beside the paper's methods and simple ones", f.Stated, allReviews,
		eval.RougeL, eval.Coverage, eval.HierarchyCoverage, eval.PolarityAgreement, eval.Attested, eval.Answered, eval.Words).introduced()
	t.Note = "A template names each demanded aspect whether or not any review speaks of it, which is why its coverage is high."
	return t
}

// StatedDetails have the other measures, and the requests that are easier to meet.
func (f *results) StatedDetails() []table {
	return []table{
		methodTable("More measures", f.Stated, allReviews, eval.Rouge1, eval.Rouge2, eval.BLEU, eval.PolarityRecall, eval.AttestedInTrain, eval.Distinct, eval.Reviews),
		methodTable(fmt.Sprintf("Only the %s requests for which some train review speaks of a demanded aspect", count(f.Stated.ExactReviews)), f.Stated, exactReviews,
			eval.RougeL, eval.Rouge1, eval.Coverage, eval.PolarityAgreement, eval.Answered, eval.Words),
	}
}

var rankColumns = []term{
	{"MRR", "The mean of 1 / (the place of the hidden word among the guesses). It is 1 if the first guess is always right."},
	{"95% interval", "The range in which the MRR would probably lie on other test sentences."},
	{"Recall@10", "How often the hidden word is among the first ten guesses."},
}

// Guesses compares the ways to rank opinions.
func (f *results) Guesses() table {
	s := f.Opinions
	t := table{Title: fmt.Sprintf("Guessing the hidden word of %s test sentences", count(s.Sentences)), Columns: rankColumns, reasons: []eval.Reasons{s.Reasons}}
	add := func(name, meaning, class string, r *eval.RankScores) {
		t.Rows = append(t.Rows, row{Name: name, Meaning: meaning, Class: class, Cells: []cell{
			rivalCell(s.MRR, r.MRR, higher), {Text: eval.FormatInterval(r.Intervals["mrr"])}, rivalCell(s.RecallAt10, r.RecallAt10, higher),
		}})
	}
	if s.Priors == nil {
		add(eval.Product, "the network", "product", &s.RankScores)
	} else {
		add(eval.Product, "the network and its priors together", "product", &s.RankScores)
		add("network alone", "it reads the words around the gap", "", &s.Network)
		add("priors alone", "counts of the words used in like sentences, by this user and of this item", "", s.Priors)
	}
	add("commonest for the aspect", "", "", &s.AspectFrequency)
	add("commonest of all", "", "", &s.Frequency)
	return t
}

// Predictions compares the sentiment model with simple rules.
func (f *results) Predictions() table {
	s, b := f.Sentiment, f.Sentiment.Baseline
	t := table{
		Title: "seer beside simple rules", Columns: []term{{Name: eval.Product}, {Name: "the rule"}}, reasons: []eval.Reasons{s.Reasons},
		Note: fmt.Sprintf("On %s test verdicts and %s test ratings. The model was trained with `--sentiment %s`.", count(s.Triples), count(s.Ratings), s.Kind),
	}
	add := func(name, meaning string, ours, rule, better eval.Figure) {
		t.Rows = append(t.Rows, row{Name: name, Meaning: meaning, Cells: []cell{{Text: ours.String()}, rivalCell(ours, rule, better)}})
	}
	add("AUC", "How often a praise is ranked above a complaint; 0.5 is chance. The rule: the aspect's usual share of praise.", s.AUC, b.AUC, higher)
	add("Brier score", "The squared error of the predicted chance of praise; lower is better. The same rule.", s.Brier, b.Brier, lower)
	add("RMSE", "The typical error of the predicted rating; lower is better. The rule: the item's mean rating.", s.RMSE, b.RMSE, lower)
	add("NDCG@50", "How high the items that a user went on to review stand among 50 recommended, from 0 to 1. The rule: the most reviewed items.", s.NDCG, b.NDCG, higher)
	add("aspect recall@3", "The share of a review's aspects among the three that its user is thought to care about most. The rule: the item's most mentioned.", s.DemandRecall, b.DemandRecall, higher)
	return t
}
