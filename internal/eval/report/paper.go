package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/models"
)

// published holds the paper's figures by measure and row, one for each category.
type published struct {
	Categories []string
	Figures    map[string]map[string][]float64
}

// PaperTables are the paper's Tables 2 to 7, with this model's figures beside the published ones.
func (f *results) PaperTables() []table {
	tables := []table{
		f.data(), f.solvers(), f.deltas(), f.networks(),
		f.comparison("Coverage", eval.Coverage), f.comparison("ROUGE-1 / ROUGE-L", eval.Rouge1, eval.RougeL),
	}
	for i := range tables {
		tables[i].Title += fmt.Sprintf(" (the paper's Table %d)", i+2)
		tables[i].Categories = f.Paper.Categories
	}
	return tables
}

// published returns a row of the paper's, with a figure for each measure in each cell.
// Of the two versions that the paper has of some rows, it takes that of Base.
func (f *results) published(name string, format func(eval.Figure) string, measures ...string) []string {
	cells := make([]string, len(f.Paper.Categories))
	for i := range cells {
		var parts []string
		for _, measure := range measures {
			for _, key := range []string{name, strings.ToLower(f.Base()) + " " + name} {
				if values := f.Paper.Figures[measure][key]; values != nil {
					parts = append(parts, format(eval.Figure(values[i])))
				}
			}
		}
		cells[i] = strings.Join(parts, " / ")
	}
	return cells
}

// Base is the sentiment model whose published figures are shown.
func (f *results) Base() string {
	if f.Sentiment.Kind == models.MTER {
		return "MTER"
	}
	return "EFM"
}

var thisModel = []term{{Name: "this model"}}

// notRun fills the cell of a method that only the paper has a figure for.
const notRun = "not run"

func (f *results) data() table {
	opinions := map[string]bool{}
	for _, m := range f.reviews.Mentions {
		opinions[m.Opinion] = true
	}
	n := f.Manifest.Counts
	t := table{Title: "The data", Note: "Over all reviews. A sentence counts once for each opinion in it.", Columns: thisModel}
	if f.reviews.Sample != nil {
		t.Note += " The distinct opinions are those of the sample."
	}
	add := func(name string, ours int) {
		theirs := f.published(name, func(n eval.Figure) string { return humanize.Commaf(float64(n)) }, "data")
		t.Rows = append(t.Rows, row{Name: name, Cells: []cell{{Text: count(ours)}}, Published: theirs})
	}
	add("users", n.Users)
	add("items", n.Items)
	add("aspects", n.Aspects)
	add("opinions", len(opinions))
	add("reviews", n.Reviews)
	add("sentences", n.Mentions)
	return t
}

func (f *results) solvers() table {
	s := f.Stated.Solvers
	timeRatio, reason := s.TimeRatio()
	t := table{
		Title: "The greedy solver against the exact one", Columns: thisModel, reasons: []eval.Reasons{s.Reasons, {"time": reason}},
		Note: fmt.Sprintf("On %s requests. The paper selects the sentences of the lowest cost, which is the sum of two parts: δ (delta), how far each sentence that is left out is from "+
			"the nearest one shown; and θ (theta), how far the taste of each reviewer who is quoted is from the user's. The exact solver, an integer linear program (ILP), finds the "+
			"lowest. The greedy one adds a sentence at a time, and here then tries swaps. Times are of whole requests.", count(s.Instances)),
	}
	add := func(name, key string, ours eval.Figure, decimals int) {
		percent := func(share eval.Figure) string { return share.Percent(decimals) }
		t.Rows = append(t.Rows, row{Name: name, Cells: []cell{{Text: percent(ours)}}, Published: f.published(key, percent, "solvers")})
	}
	add("coverage, greedy over exact", "coverage", s.Coverage, 1)
	add("cost, greedy over exact", "cost", 1+s.ExcessCost, 2)
	add("time, greedy over exact", "solve_time", timeRatio, 0)
	add("lowest cost proved in time", "proven", s.Proven, 1)
	add("lowest cost found by greedy", "", s.GreedyOptimal, 1)
	return t
}

func (f *results) deltas() table {
	t := table{
		Title: "ROUGE-L by the way δ is measured", Columns: thisModel,
		Note:    "δ is the distance between two sentences. All rows are of the paper's method. `seer report --methods seer-paper-sse,seer-paper-esim` runs the last two.",
		reasons: []eval.Reasons{{"deltas": f.Stated.Methods[eval.PaperILP].Reasons[string(eval.RougeL)]}},
	}
	for _, delta := range []term{
		{string(seer.TFIDF), "by the words that they share"}, {string(seer.Network), "by this model's network"},
		{"SSE", "by a neural sentence encoder"}, {"ESIM", "by a neural model of sentence pairs"},
	} {
		r := row{Name: delta.Name, Meaning: delta.Meaning, Class: "absent", Cells: []cell{{Text: notRun}}, Published: f.published(delta.Name, eval.Figure.String, "deltas")}
		if score, ran := f.Stated.Deltas[seer.Delta(strings.ToLower(delta.Name))]; ran {
			r.Class, r.Cells[0].Text = "", score.String()
		}
		t.Rows = append(t.Rows, r)
	}
	return t
}

func (f *results) networks() table {
	s := f.Opinions
	t := table{
		Title: "MRR / Recall@10 of the network alone", Columns: thisModel, reasons: []eval.Reasons{s.Reasons},
		Note: "A model has one of the three networks, chosen by `seer train --context`.",
	}
	for _, network := range []term{
		{"C2V", "context2vec, which reads only the words around the gap"}, {"RC2V", "C2V told a random aspect and verdict, as a control"},
		{"ASC2V", "C2V told the aspect and the user's predicted verdict"},
	} {
		key := strings.ToLower(network.Name)
		r := row{Name: network.Name, Meaning: network.Meaning, Class: "absent", Cells: []cell{{Text: notRun}}, Published: f.published(key, eval.Figure.String, "mrr", "recall_at_10")}
		if key == s.Context {
			r.Class, r.Cells[0].Text = "", s.Network.MRR.String()+" / "+s.Network.RecallAt10.String()
		}
		t.Rows = append(t.Rows, r)
	}
	return t
}

// comparison has the methods that the paper has too, and the product.
func (f *results) comparison(title string, measures ...eval.Measure) table {
	t, keys := methodTable(title, f.Stated, allReviews, measures...), make([]string, len(measures))
	for i, m := range measures {
		keys[i], t.Columns[i].Meaning = string(m), ""
	}
	for _, name := range []string{"att2seq", "expansionnet", "ap-ref2seq"} {
		if f.Stated.Methods[name] == nil {
			t.Rows = append(t.Rows, row{Name: name, Meaning: "a text generator", Class: "absent", Cells: slices.Repeat([]cell{{Text: notRun}}, len(measures))})
			t.Note = "A generator is trained and run only if it is named: `seer report --methods att2seq,expansionnet,ap-ref2seq`."
		}
	}
	for i, r := range t.Rows {
		t.Rows[i].Published = f.published(r.Name, eval.Figure.String, keys...)
	}
	t.Rows = slices.DeleteFunc(t.Rows, func(r row) bool { return r.Name != eval.Product && cmp.Or(r.Published...) == "" })
	return t
}
