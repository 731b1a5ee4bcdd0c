package eval

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/generate"
	"github.com/seer-toolkit/seer/internal/jsonl"
	"github.com/seer-toolkit/seer/internal/parallel"
)

// ExplanationScores is the outcome of Explanations.
type ExplanationScores struct {
	Demand Demand `json:"demand"`
	Split  string `json:"split"`
	// Sample is nil if the whole model was read.
	Sample *Sample `json:"sample,omitempty"`
	// HeldOutReviews counts the reviews of the split that were read, Reviews the cases, and ExactReviews those that are Exact.
	HeldOutReviews int `json:"held_out_reviews"`
	Reviews        int `json:"reviews"`
	ExactReviews   int `json:"exact_reviews"`
	// LeftOutReviews counts the held-out reviews past ExplanationOptions.ItemReviews.
	LeftOutReviews int `json:"left_out_reviews"`
	// NewItemReviews counts the cases whose item has no train sentence at all.
	NewItemReviews int                      `json:"new_item_reviews"`
	Methods        map[string]*MethodScores `json:"methods"`
	// Solvers is the paper's Table 3, if both of its methods were run.
	Solvers *SolverScores `json:"solvers,omitempty"`
	// Deltas is its Table 4: the ROUGE-L of PaperILP under each δ that was run.
	Deltas map[seer.Delta]Figure `json:"deltas,omitempty"`
	// Generators says how each text generator that was run was trained.
	Generators map[string]generate.Summary `json:"generators,omitempty"`
	// Skipped says which methods could not be run, and why.
	Skipped []string `json:"skipped,omitempty"`

	// Names orders the methods.
	Names []string `json:"-"`
	Cases []Case   `json:"-"`
}

// Scope says which of the held-out reviews were scored, and why the others were not.
func (s *ExplanationScores) Scope() string {
	count := func(n int) string { return humanize.Comma(int64(n)) }
	text := fmt.Sprintf("Scored on %s of the %s %s reviews.", count(s.Reviews), count(s.HeldOutReviews), s.Split)
	if unfit := s.HeldOutReviews - s.Reviews - s.LeftOutReviews; unfit > 0 && s.Demand == Automatic {
		text += fmt.Sprintf(" Left out: %s whose item has under %d train reviews.", count(unfit), MinItemReviews)
	} else if unfit > 0 {
		text += fmt.Sprintf(" Left out: %s that give no opinion, or whose user, item, aspect or opinion is new.", count(unfit))
	}
	if s.LeftOutReviews > 0 {
		text += fmt.Sprintf(" Left out of the most reviewed items: %s, which `seer eval explanations --item-reviews N` takes in.", count(s.LeftOutReviews))
	}
	if s.NewItemReviews > 0 {
		text += fmt.Sprintf(" For %s of those scored, train has no opinion of the item to select.", count(s.NewItemReviews))
	}
	return text + " An empty explanation scores 0."
}

// column returns one method's answers to all cases, and to the Exact ones.
func (s *ExplanationScores) column(method int) (all, exact []*Answer) {
	all, exact = []*Answer{}, []*Answer{}
	for _, one := range s.Cases {
		if all = append(all, &one.Answers[method]); one.Exact {
			exact = append(exact, &one.Answers[method])
		}
	}
	return all, exact
}

func (s *ExplanationScores) summarise(seed uint64) {
	first, firstExact := s.column(0)
	s.Reviews, s.ExactReviews = len(first), len(firstExact)
	s.Methods, s.Deltas = map[string]*MethodScores{}, map[seer.Delta]Figure{}
	for _, name := range s.Names {
		s.Methods[name] = &MethodScores{fullLength: s.Demand == Stated && IsBaseline(name)}
	}
	parallel.For(len(s.Names), func(i int) {
		var product, productExact []*Answer
		if i > 0 && s.Names[0] == Product {
			product, productExact = first, firstExact
		}
		all, exact := s.column(i)
		m := s.Methods[s.Names[i]]
		if m.Figures = figures(s.Demand, all, product, seed); s.Demand == Stated {
			m.Exact = figures(s.Demand, exact, productExact, seed)
		}
	})
	for delta, name := range paperMethodOf {
		if m := s.Methods[name]; m != nil {
			s.Deltas[delta] = m.Values[RougeL]
		}
	}
}

// dumpLine is one method's answer to one case.
type dumpLine struct {
	User      string   `json:"user"`
	Item      string   `json:"item"`
	Method    string   `json:"method"`
	Text      string   `json:"text"`
	Reference string   `json:"reference"`
	Sentences []string `json:"sentences"`
	// Originals are the sentences before any edit, sorted, and Filled those that meet no demand.
	Originals []string       `json:"originals"`
	Filled    []string       `json:"filled,omitempty"`
	Demand    map[string]int `json:"demand,omitempty"`
	Exact     bool           `json:"exact"`
	// Aspects are the reference's.
	Aspects []string   `json:"aspects,omitempty"`
	Other   *dumpOther `json:"other,omitempty"`
	// FullLength repeats a baseline's Text, under a key that the first release documented.
	FullLength *string `json:"full_length,omitempty"`
}

type dumpOther struct {
	User      string   `json:"user"`
	Text      string   `json:"text"`
	Originals []string `json:"originals"`
}

// Dump writes a line of JSON for each case and method, from which the figures
// can be computed again.
func (s *ExplanationScores) Dump(w io.Writer) error {
	buffer := bufio.NewWriter(w)
	for _, c := range s.Cases {
		for i, a := range c.Answers {
			line := dumpLine{
				User: c.User, Item: c.Item, Method: s.Names[i], Text: a.Text(), Reference: c.Reference, Sentences: textsOf(a.Sentences),
				Originals: originals(a.Sentences), Demand: c.Demand, Exact: c.Exact, Aspects: slices.Sorted(maps.Keys(c.Discussed)),
			}
			for _, sentence := range a.Sentences {
				if sentence.Filled {
					line.Filled = append(line.Filled, sentence.Text)
				}
			}
			if c.OtherUser != "" {
				line.Other = &dumpOther{c.OtherUser, paragraph(a.Other), originals(a.Other)}
			}
			if s.Methods[s.Names[i]].fullLength {
				line.FullLength = &line.Text
			}
			if err := jsonl.Write(buffer, line); err != nil {
				return err
			}
		}
	}
	return buffer.Flush()
}
