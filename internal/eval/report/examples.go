package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/metrics"
)

const (
	// An example's demand is of about the size of an explanation's.
	leastExampleDemand, mostExampleDemand = 2, 4
	// referenceWords is how much of a user's review an example shows.
	referenceWords = 110
	editsShown     = 4
	// treeNodes is about how many aspects the page shows.
	treeNodes = 150
)

// example is a test review with its explanations: those to show, and the rest.
type example struct {
	*eval.Case
	Percentile int
	// Title is the item's, if it has one, and Written is the start of the reference, masked.
	Title, Written string
	Shown, Rest    []answer
}

type answer struct {
	Sentences            []baseline.Sentence
	Method, Class, Score string
}

// AutomaticExamples show the product beside its explanation for another user, and the best baseline.
func (f *results) AutomaticExamples() []example {
	examples := f.examples(f.Automatic, eval.Similarity, 90, 70, 50, 30, 10)
	for i, e := range examples {
		if e.OtherUser != "" {
			examples[i].Shown = slices.Insert(e.Shown, 1, answer{e.Answers[0].Other, eval.Product + ", for another user", class(eval.Product), ""})
		}
	}
	return examples
}

// StatedExamples show the product beside the paper's method and the best baseline.
func (f *results) StatedExamples() []example { return f.examples(f.Stated, eval.RougeL, 80, 50, 20) }

// examples are at fixed percentiles of the product's score, so that none is picked for looking good.
func (f *results) examples(s *eval.ExplanationScores, m eval.Measure, percentiles ...int) (examples []example) {
	var answered, typical []*eval.Case
	for i := range s.Cases {
		if c := &s.Cases[i]; len(c.Answers[0].Sentences) > 0 {
			if answered = append(answered, c); c.Length >= leastExampleDemand && c.Length <= mostExampleDemand {
				typical = append(typical, c)
			}
		}
	}
	if len(typical) < len(percentiles) {
		typical = answered
	}
	slices.SortStableFunc(typical, func(a, b *eval.Case) int { return cmp.Compare(a.Answers[0].Scores[m], b.Answers[0].Scores[m]) })
	shown, last := []string{eval.Product, eval.PaperILP, bestBaseline(s, m)}, len(typical)
	for _, percentile := range percentiles {
		at := percentile * len(typical) / 100
		if at == last {
			continue
		}
		e := example{Case: typical[at], Percentile: percentile, Title: f.titles[typical[at].Item], Written: firstWords(f.screen.Mask(typical[at].Reference), referenceWords)}
		for i, name := range s.Names {
			a := answer{e.Answers[i].Sentences, name, class(name), measureTerms[m].Name + " " + eval.Figure(e.Answers[i].Scores[m]).String()}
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

func firstWords(text string, n int) string {
	if words := strings.Fields(text); len(words) > n {
		return strings.Join(words[:n], " ") + " …"
	}
	return text
}

// edits is how many of the product's sentences were edited, with an evenly spaced sample of the different ones.
type edits struct {
	Edited, Sentences int
	Sample            []baseline.Sentence
}

// Edits are those of the automatic explanations.
func (f *results) Edits() (e edits) {
	seen := map[string]bool{}
	for _, c := range f.Automatic.Cases {
		for _, s := range c.Answers[0].Sentences {
			if e.Sentences++; s.Edit == nil {
				continue
			}
			if e.Edited++; !seen[s.Text] {
				seen[s.Text], e.Sample = true, append(e.Sample, s)
			}
		}
	}
	e.Sample = metrics.EvenlySpaced(e.Sample, editsShown)
	return e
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
