package eval

import (
	"bufio"
	"fmt"
	"io"
	"math"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/jsonl"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/parallel"
)

// ExplanationScores is the outcome of Explanations.
type ExplanationScores struct {
	Split string `json:"split"`
	// Reviews counts the cases, and ExactReviews those that are Exact.
	Reviews      int `json:"reviews"`
	ExactReviews int `json:"exact_reviews"`
	// LeftOutReviews counts the held-out reviews past ExplanationOptions.ItemReviews.
	LeftOutReviews int `json:"left_out_reviews"`
	// NewItemReviews counts the cases whose item has no train sentence at all.
	NewItemReviews int                      `json:"new_item_reviews"`
	Methods        map[string]*MethodScores `json:"methods"`
	// Solvers is the paper's Table 3, if both of its methods were run.
	Solvers *SolverScores `json:"solvers,omitempty"`
	// Deltas is its Table 4: the ROUGE-L of PaperILP under each δ that was run.
	Deltas map[seer.Delta]float64 `json:"deltas,omitempty"`
	// Skipped says which methods could not be run, and why.
	Skipped []string `json:"skipped,omitempty"`

	// Names orders the methods.
	Names []string `json:"-"`
	Cases []Case   `json:"-"`
}

// MethodScores is one method's figures over all cases, and over the Exact ones.
type MethodScores struct {
	Figures
	Exact Figures `json:"exact"`
	// FullLength is a baseline's figures over all cases when it may write as many
	// sentences as the demand has, even where Product writes fewer or none.
	FullLength *Figures `json:"full_length,omitempty"`
}

// Figures sums up one method's answers to some cases. An empty answer scores 0
// and stays in the means.
type Figures struct {
	Measures[float64]
	BLEU float64 `json:"bleu"`
	// Distinct is the share of different texts among the explanations that are not empty.
	Distinct float64 `json:"distinct"`
	// Answered is the share of explanations that are not empty, and Size is their mean size.
	Answered float64 `json:"answered"`
	Size     struct {
		Sentences float64 `json:"sentences"`
		Words     float64 `json:"words"`
		Reviews   float64 `json:"reviews"`
	} `json:"size"`
	// Intervals are 95% bootstrap intervals of the means.
	Intervals Measures[metrics.Interval] `json:"intervals"`
	// PValues are of one-tailed paired t-tests that Product is ahead of this method.
	// They are nil for Product itself, and if it was not run.
	PValues *Measures[float64] `json:"p_values,omitempty"`
}

// column is one method's answers to all cases, to the Exact ones, and at full length.
type column struct{ all, exact, full []*Answer }

func (s *ExplanationScores) column(method int) (c column) {
	for _, one := range s.Cases {
		a := &one.Answers[method]
		if c.all = append(c.all, a); one.Exact {
			c.exact = append(c.exact, a)
		}
		if a.FullLength != nil {
			c.full = append(c.full, a.FullLength)
		}
	}
	return c
}

func (s *ExplanationScores) summarise(seed uint64) {
	first := s.column(0)
	s.Reviews, s.ExactReviews = len(first.all), len(first.exact)
	s.Methods, s.Deltas = map[string]*MethodScores{}, map[seer.Delta]float64{}
	for _, name := range s.Names {
		s.Methods[name] = new(MethodScores)
	}
	parallel.For(len(s.Names), func(i int) {
		var product column
		if i > 0 && s.Names[0] == Product {
			product = first
		}
		c, m := s.column(i), s.Methods[s.Names[i]]
		m.Figures, m.Exact = figures(c.all, product.all, seed), figures(c.exact, product.exact, seed)
		if c.full != nil {
			m.FullLength = new(figures(c.full, product.all, seed))
		}
	})
	for delta, name := range map[seer.Delta]string{seer.TFIDF: PaperILP, seer.Network: PaperNetwork} {
		if m := s.Methods[name]; m != nil {
			s.Deltas[delta] = m.RougeL
		}
	}
}

// figures takes a method's answers, and Product's to the same cases or nil.
func figures(answers, product []*Answer, seed uint64) (f Figures) {
	if product != nil {
		f.PValues = new(Measures[float64])
	}
	for k, mean := range f.all() {
		values, _ := paired(k, answers, answers)
		*mean, *f.Intervals.all()[k] = metrics.Mean(values), metrics.Bootstrap(values, seed)
		if f.PValues != nil {
			*f.PValues.all()[k] = metrics.PairedT(paired(k, product, answers))
		}
	}
	var counts []metrics.BLEUCounts
	var sentences, words, reviews []float64
	texts := map[string]bool{}
	for _, a := range answers {
		if counts = append(counts, a.bleu); len(a.Sentences) > 0 {
			texts[a.Text()] = true
			sentences, words, reviews = append(sentences, float64(len(a.Sentences))), append(words, float64(a.words)), append(reviews, float64(a.reviews))
		}
	}
	f.BLEU = metrics.BLEU(counts)
	f.Size.Sentences, f.Size.Words, f.Size.Reviews = metrics.Mean(sentences), metrics.Mean(words), metrics.Mean(reviews)
	if answered := float64(len(words)); answered > 0 {
		f.Distinct, f.Answered = float64(len(texts))/answered, answered/float64(len(answers))
	}
	return f
}

// paired returns two methods' scores by one measure, where it applies to both.
func paired(measure int, first, second []*Answer) (a, b []float64) {
	for i := range first {
		if x, y := *first[i].Scores.all()[measure], *second[i].Scores.all()[measure]; !math.IsNaN(x + y) {
			a, b = append(a, x), append(b, y)
		}
	}
	return a, b
}

// Dump writes a line of JSON for each case and method, from which the figures
// can be computed again.
func (s *ExplanationScores) Dump(w io.Writer) error {
	type line struct {
		User      string         `json:"user"`
		Item      string         `json:"item"`
		Method    string         `json:"method"`
		Text      string         `json:"text"`
		Reference string         `json:"reference"`
		Sentences []string       `json:"sentences"`
		Demand    map[string]int `json:"demand"`
		Exact     bool           `json:"exact"`
		// FullLength is the text of a baseline's Answer.FullLength.
		FullLength *string `json:"full_length,omitempty"`
	}
	buffer := bufio.NewWriter(w)
	for _, c := range s.Cases {
		for i, a := range c.Answers {
			l := line{c.User, c.Item, s.Names[i], a.Text(), paragraph(c.Reference), textsOf(a.Sentences), c.Demand, c.Exact, nil}
			if a.FullLength != nil {
				l.FullLength = new(a.FullLength.Text())
			}
			if err := jsonl.Write(buffer, l); err != nil {
				return err
			}
		}
	}
	return buffer.Flush()
}

// FormatP writes a p-value for a table.
func FormatP(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}
