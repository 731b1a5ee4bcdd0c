package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/models"
)

const (
	// level is that of the paper's significance tests.
	level   = 0.05
	missing = "–"
)

// table has this model's columns, and then one for each of Categories.
type table struct {
	Title, Note         string
	Columns, Categories []string
	Rows                []row
}

type row struct {
	Name, Class      string
	Cells, Published []string
}

func count(n int) string           { return humanize.Comma(int64(n)) }
func decimal(value float64) string { return fmt.Sprintf("%.3f", value) }
func fine(value float64) string    { return fmt.Sprintf("%.4f", value) }
func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

// cells returns a row of the paper's, with a figure for each measure in each cell.
// Of the two versions that the paper has of some rows, it takes that of base.
func (f *results) cells(name string, format func(float64) string, measures ...string) []string {
	cells := make([]string, len(f.Paper.Categories))
	for i := range cells {
		var parts []string
		for _, measure := range measures {
			for _, key := range []string{name, string(f.base()) + " " + name} {
				if values := f.Paper.Figures[measure][key]; values != nil {
					parts = append(parts, format(values[i]))
				}
			}
		}
		cells[i] = cmp.Or(strings.Join(parts, " / "), missing)
	}
	return cells
}

// base is the sentiment model whose published figures are shown.
func (f *results) base() models.Kind {
	if f.Sentiment.Kind == models.MTER {
		return models.MTER
	}
	return models.EFM
}

// Base names base for the page.
func (f *results) Base() string { return strings.ToUpper(string(f.base())) }

// Data is the paper's Table 2.
func (f *results) Data() table {
	opinions := map[string]bool{}
	for _, m := range f.corpus.Mentions {
		opinions[m.Opinion] = true
	}
	n := f.Manifest.Counts
	t := table{Title: "Table 2: the data", Note: "A sentence counts once for each opinion in it.", Columns: []string{"this model"}, Categories: f.Paper.Categories}
	add := func(name string, ours int) {
		t.Rows = append(t.Rows, row{Name: name, Cells: []string{count(ours)}, Published: f.cells(name, humanize.Commaf, "data")})
	}
	add("users", n.Users)
	add("items", n.Items)
	add("aspects", n.Aspects)
	add("opinions", len(opinions))
	add("reviews", n.Reviews)
	add("sentences", n.Mentions)
	return t
}

// Solvers is the paper's Table 3.
func (f *results) Solvers() table {
	t := table{Title: "Table 3: greedy against the ILP", Note: "No test review has an exact candidate.", Columns: []string{"this model"}, Categories: f.Paper.Categories}
	s := f.Explanations.Solvers
	if s == nil {
		return t
	}
	t.Note = fmt.Sprintf("On the paper's objective, over %s instances. Greedy ends with a swap search, which the paper's lacks. Times are of whole requests: %.0f ms for all under the ILP.",
		count(s.Instances), 1000*s.Seconds[seer.ILP])
	add := func(name, key string, ours float64) {
		t.Rows = append(t.Rows, row{Name: name, Cells: []string{percent(ours)}, Published: f.cells(key, percent, "solvers")})
	}
	add("coverage, greedy over ILP", "coverage", s.Coverage)
	add("cost, greedy over ILP", "cost", 1+s.ExcessCost)
	add("time, greedy over ILP", "solve_time", s.Seconds[seer.Greedy]/s.Seconds[seer.ILP])
	add("optimum proved by the ILP", "proven", s.Proven)
	add("optimum found by greedy", "", s.GreedyOptimal)
	return t
}

// Deltas is the paper's Table 4.
func (f *results) Deltas() table {
	t := table{
		Title: "Table 4: ROUGE-L by the choice of δ", Columns: []string{"this model"}, Categories: f.Paper.Categories,
		Note: "All under " + eval.PaperILP + ". The trained network's sentence vectors stand in for SSE and ESIM, the paper's two neural measures.",
	}
	for _, delta := range []seer.Delta{seer.TFIDF, seer.Network, "SSE", "ESIM"} {
		ours := missing
		if score, ran := f.Explanations.Deltas[delta]; ran {
			ours = fine(score)
		}
		t.Rows = append(t.Rows, row{Name: string(delta), Cells: []string{ours}, Published: f.cells(string(delta), fine, "deltas")})
	}
	return t
}

// Ranking is the paper's Table 5.
func (f *results) Ranking() table {
	s := f.Opinions
	t := table{
		Title: "Table 5: MRR / Recall@10 of the hidden opinion", Columns: []string{"MRR", "95% interval", "Recall@10"}, Categories: f.Paper.Categories,
		Note: fmt.Sprintf("On %s test sentences. A model has one of the three networks; scripts/reproduce trains them all.", count(s.Sentences)),
	}
	add := func(name, class, key string, r *eval.RankScores) {
		cells := []string{missing, missing, missing}
		if r != nil {
			cells = []string{decimal(r.MRR), decimal(r.Intervals["mrr"].Low) + "–" + decimal(r.Intervals["mrr"].High), decimal(r.RecallAt10)}
		}
		t.Rows = append(t.Rows, row{name, class, cells, f.cells(key, decimal, "mrr", "recall_at_10")})
	}
	if s.Priors != nil {
		add("network and priors", "product", "", &s.RankScores)
		add("priors alone", "", "", s.Priors)
	}
	for _, context := range []string{"asc2v", "rc2v", "c2v"} {
		if context == s.Context {
			add(strings.ToUpper(context)+" alone", "", context, &s.Network)
		} else {
			add(strings.ToUpper(context)+" alone", "absent", context, nil)
		}
	}
	add("most frequent for the aspect", "", "", &s.AspectFrequency)
	add("most frequent", "", "", &s.Frequency)
	return t
}

// Comparisons are the paper's Tables 6 and 7.
func (f *results) Comparisons() []table {
	build := func(title string, columns, measures []string, cells func(*eval.Figures) []string) table {
		t := table{
			Title: title, Columns: columns, Categories: f.Paper.Categories,
			Note: fmt.Sprintf("▾ behind %s, by a one-tailed paired t-test at %g. The last three generate text, and are not part of seer.", eval.Product, level),
		}
		for _, name := range f.Explanations.Names {
			t.Rows = append(t.Rows, row{name, class(name), cells(&f.Explanations.Methods[name].Figures), f.cells(name, decimal, measures...)})
		}
		for _, name := range []string{"att2seq", "expansion-net", "ap-ref2seq"} {
			t.Rows = append(t.Rows, row{name, "absent", []string{missing, missing}, f.cells(name, decimal, measures...)})
		}
		return t
	}
	return []table{
		build("Table 6: coverage", []string{"by the aspect's word", "with the hierarchy"}, []string{"coverage"}, func(m *eval.Figures) []string {
			p := pValues(m)
			return []string{tested(m.Coverage, p.Coverage), tested(m.HierarchyCoverage, p.HierarchyCoverage)}
		}),
		build("Table 7: ROUGE-1 / ROUGE-L", []string{"ROUGE-1", "ROUGE-L"}, []string{"rouge1", "rougeL"}, func(m *eval.Figures) []string {
			p := pValues(m)
			return []string{tested(m.Rouge1, p.Rouge1), tested(m.RougeL, p.RougeL)}
		}),
	}
}

func pValues(m *eval.Figures) *eval.Measures[float64] {
	return cmp.Or(m.PValues, &eval.Measures[float64]{Coverage: 1, HierarchyCoverage: 1, Rouge1: 1, RougeL: 1})
}

func tested(value, p float64) string {
	if p < level {
		return "▾ " + decimal(value)
	}
	return decimal(value)
}

// Details are every measure of every method.
func (f *results) Details() []table {
	s := f.Explanations
	build := func(title string, of subset) table {
		t := table{
			Title: title,
			Columns: []string{
				"coverage", "ROUGE-1", "ROUGE-2", "ROUGE-L", "p", "BLEU", "polarity", "its recall", "distinct", "answered", "words", "reviews",
			},
			Note: "p is that of " + eval.Product + " being ahead on ROUGE-L. Polarity is the agreement. Distinct, words and reviews are of the explanations that are not empty.",
		}
		for _, name := range s.Names {
			m, p := of(s.Methods[name]), missing
			if m.PValues != nil {
				p = eval.FormatP(m.PValues.RougeL)
			}
			t.Rows = append(t.Rows, row{Name: name, Class: class(name), Cells: []string{
				decimal(m.Coverage), fine(m.Rouge1), fine(m.Rouge2), fine(m.RougeL), p, fine(m.BLEU), decimal(m.PolarityAgreement), decimal(m.PolarityRecall),
				decimal(m.Distinct), decimal(m.Answered), fmt.Sprintf("%.1f", m.Size.Words), fmt.Sprintf("%.2f", m.Size.Reviews),
			}})
		}
		return t
	}
	return []table{
		build(fmt.Sprintf("Every measure, on all %s test reviews", count(s.Reviews)), allReviews),
		build(fmt.Sprintf("Every measure, on the %s with exact candidates", count(s.ExactReviews)), exactReviews),
		build("Every measure, with the baselines at full length", atFullLength),
	}
}

// Predictions compares the sentiment model with simple rules.
func (f *results) Predictions() table {
	s, b := f.Sentiment, f.Sentiment.Baseline
	t := table{
		Title: "The " + string(s.Kind) + " model against simple rules", Columns: []string{"this model", "rule"},
		Note: fmt.Sprintf("On %s test verdicts and %s ratings. ↓ lower is better.", count(s.Triples), count(s.Ratings)),
	}
	add := func(name string, ours, rule float64) {
		t.Rows = append(t.Rows, row{Name: name, Cells: []string{decimal(ours), decimal(rule)}})
	}
	add("polarity AUC, against the aspect's mean", s.AUC, b.AUC)
	add("Brier score ↓, against the aspect's mean", s.Brier, b.Brier)
	if s.RMSE != nil {
		add("rating RMSE ↓, against the item's mean", *s.RMSE, *b.RMSE)
	}
	add("NDCG@50, against the most reviewed items", s.NDCG, b.NDCG)
	add("demand recall@3, against the item's most mentioned aspects", s.DemandRecall, b.DemandRecall)
	return t
}
