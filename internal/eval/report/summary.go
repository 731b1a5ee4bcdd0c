package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/internal/eval"
)

const (
	// An example's demand is of about the size of an explanation's.
	leastExampleDemand, mostExampleDemand = 2, 4
	// treeNodes is about how many aspects the page shows.
	treeNodes = 300
)

// headline is one figure at the top of the page, with what to hold it against.
type headline struct {
	Name, Value string
	Against     []string
}

// Headlines sum up each stage.
func (f *results) Headlines() []headline {
	s := f.Explanations
	ours, paper := s.Methods[eval.Product], s.Methods[eval.PaperILP]
	best := func(of subset) string { return decimal(of(s.Methods[f.bestBaseline(of)]).RougeL) }
	return []headline{
		{"ROUGE-L", decimal(ours.RougeL), []string{
			decimal(paper.RougeL) + " the paper's method", best(allReviews) + " the best baseline", best(atFullLength) + " the best at full length",
		}},
		{"Coverage", decimal(ours.Coverage), []string{decimal(paper.Coverage) + " the paper's method", decimal(ours.HierarchyCoverage) + " with the hierarchy"}},
		{"Opinion MRR", decimal(f.Opinions.MRR), []string{
			decimal(f.Opinions.Network.MRR) + " the network alone", decimal(f.Opinions.AspectFrequency.MRR) + " the aspect's most frequent",
		}},
		{"Sentiment AUC", decimal(f.Sentiment.AUC), []string{decimal(f.Sentiment.Baseline.AUC) + " the aspect's mean"}},
	}
}

// bestBaseline returns the one with the highest ROUGE-L.
func (f *results) bestBaseline(of subset) string {
	s := f.Explanations
	baselines := slices.DeleteFunc(slices.Clone(s.Names), func(name string) bool { return s.Methods[name].FullLength == nil })
	return slices.MaxFunc(baselines, func(a, b string) int { return cmp.Compare(of(s.Methods[a]).RougeL, of(s.Methods[b]).RougeL) })
}

// example is a test review with its explanations: those to show, and the rest.
type example struct {
	*eval.Case
	Percentile  string
	Shown, Rest []answer
}

type answer struct {
	*eval.Answer
	Method, Class, Score string
}

// Examples are spread evenly over the product's ROUGE-L, so that none is picked for looking good.
func (f *results) Examples() (examples []example) {
	s := f.Explanations
	var answered, typical []*eval.Case
	for i := range s.Cases {
		if c := &s.Cases[i]; len(c.Answers[0].Sentences) > 0 {
			if answered = append(answered, c); c.Length >= leastExampleDemand && c.Length <= mostExampleDemand {
				typical = append(typical, c)
			}
		}
	}
	percentiles := []int{95, 80, 65, 50, 35, 20, 5}
	if len(typical) < len(percentiles) {
		typical = answered
	}
	slices.SortStableFunc(typical, func(a, b *eval.Case) int { return cmp.Compare(a.Answers[0].Scores.RougeL, b.Answers[0].Scores.RougeL) })
	shown, last := []string{eval.Product, eval.PaperILP, f.bestBaseline(allReviews)}, len(typical)
	for _, percentile := range percentiles {
		at := percentile * len(typical) / 100
		if at == last {
			continue
		}
		e := example{Case: typical[at], Percentile: fmt.Sprintf("%dth percentile", percentile)}
		for i, name := range s.Names {
			a := answer{&e.Answers[i], name, class(name), decimal(e.Answers[i].Scores.RougeL)}
			if slices.Contains(shown, name) {
				e.Shown = append(e.Shown, a)
			} else {
				e.Rest = append(e.Rest, a)
			}
		}
		examples, last = append(examples, e), at
	}
	return examples
}

// Tree returns the most mentioned part of the aspect tree.
func (f *results) Tree() *hierarchy.Summary {
	var mentions []int
	for _, node := range f.aspects.All {
		mentions = append(mentions, node.Mentions)
	}
	slices.Sort(mentions)
	return f.aspects.Prune(max(1, mentions[max(0, len(mentions)-treeNodes)]))
}
