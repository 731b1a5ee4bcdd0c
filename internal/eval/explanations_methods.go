package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
)

// The methods that go through seer.Model.
const (
	Product      = "seer"               // the defaults
	PaperILP     = "seer-paper-ilp"     // exact aspects, no sentence costs, Algorithm 2 as written
	PaperGreedy  = "seer-paper-greedy"  // PaperILP with the greedy solver
	PaperNetwork = "seer-paper-network" // PaperILP with δ from the network's sentence vectors
	PaperBare    = "seer-paper-bare"    // PaperILP without θ or substitution
)

// experiment is what the methods draw on.
type experiment struct {
	model *seer.Model
	// corpus has every split, and library only train.
	corpus          *corpus.Corpus
	library         *baseline.Library
	tree            *hierarchy.Tree
	usualPolarities map[string]int
	seed            uint64
}

// A method is either options for seer.Model, or a baseline that fit makes.
type method struct {
	name     string
	options  seer.Options
	fit      func(context.Context, *experiment) (baseline.Method, error)
	baseline baseline.Method
	// rated says that it cannot do without ratings.
	rated bool
}

func allMethods() []method {
	bare, network := paperOptions(seer.ILP, seer.Off), paperOptions(seer.ILP, seer.Paper)
	bare.CoherenceWeight, network.Delta = new(0.0), seer.Network
	return []method{
		{name: Product},
		{name: PaperILP, options: paperOptions(seer.ILP, seer.Paper)},
		{name: PaperGreedy, options: paperOptions(seer.Greedy, seer.Paper)},
		{name: PaperNetwork, options: network},
		{name: PaperBare, options: bare},
		template("efm-template", baseline.EFM),
		template("mter-template", baseline.MTER),
		selector("textrank", (*baseline.Library).TextRank),
		selector("representative", (*baseline.Library).Representative),
		selector("comprehensive", (*baseline.Library).Comprehensive),
		selector("characteristic", (*baseline.Library).Characteristic),
		selector("characteristic+", (*baseline.Library).CharacteristicPlus),
		{name: "random", fit: func(_ context.Context, e *experiment) (baseline.Method, error) { return e.library.Random(e.seed), nil }},
	}
}

// ExplanationMethods returns the names of the methods, in the order of the tables.
func ExplanationMethods() (names []string) {
	for _, m := range allMethods() {
		names = append(names, m.name)
	}
	return names
}

func paperOptions(solver seer.Solver, substitute seer.Substitution) seer.Options {
	return seer.Options{Solver: solver, Substitute: substitute, ExactAspects: true, SentenceWeight: new(0.0)}
}

func selector(name string, of func(*baseline.Library) baseline.Method) method {
	return method{name: name, fit: func(_ context.Context, e *experiment) (baseline.Method, error) { return of(e.library), nil }}
}

func template(name string, fit func(context.Context, *corpus.Corpus, uint64) (baseline.Method, error)) method {
	return method{name: name, rated: true, fit: func(ctx context.Context, e *experiment) (baseline.Method, error) { return fit(ctx, e.corpus, e.seed) }}
}

// prepare readies the named methods, or all, and lists them in s.
func (e *experiment) prepare(ctx context.Context, names []string, s *ExplanationScores) (methods []method, err error) {
	for _, name := range names {
		if !slices.Contains(ExplanationMethods(), name) {
			return nil, fmt.Errorf("there is no method %q", name)
		}
	}
	rated := slices.ContainsFunc(e.corpus.Reviews, func(r corpus.Review) bool { return r.Rated && r.Split == corpus.Train })
	for _, m := range allMethods() {
		if len(names) == 0 && m.rated && !rated {
			s.Skipped = append(s.Skipped, m.name+" needs ratings, and the train reviews have none")
		} else if len(names) == 0 || slices.Contains(names, m.name) {
			s.Names, methods = append(s.Names, m.name), append(methods, m)
		}
	}
	fits, ctx := errgroup.WithContext(ctx)
	for i := range methods {
		if m := &methods[i]; m.fit != nil {
			fits.Go(func() (err error) {
				m.baseline, err = m.fit(ctx, e)
				return err
			})
		}
	}
	return methods, fits.Wait()
}

// explain returns the sentences of the model's explanation of each case.
func (e *experiment) explain(ctx context.Context, cases []Case, options seer.Options) ([][]baseline.Sentence, error) {
	answers, err := e.ask(ctx, cases, options)
	explanations := make([][]baseline.Sentence, len(answers))
	for i, answer := range answers {
		for _, s := range answer.Sentences {
			claims := e.library.Polarities(answer.Item, s.Reviewer, s.Original)
			if _, stated := claims[s.About]; !stated { // it is only implied
				claims[s.About] = int(s.Sentiment)
			}
			if s.Edited {
				claims[s.About] += e.editedPolarity(&s) - int(s.Sentiment)
			}
			explanations[i] = append(explanations[i], baseline.Sentence{Text: s.Text, Reviewer: s.Reviewer, Review: s.Review, Polarities: claims})
		}
	}
	return explanations, err
}

// ask puts the cases to the model.
func (e *experiment) ask(ctx context.Context, cases []Case, options seer.Options) ([]*seer.Explanation, error) {
	requests := make([]seer.Request, len(cases))
	for i, c := range cases {
		requests[i] = seer.Request{User: c.User, Item: c.Item, Demand: c.Demand, Options: options}
	}
	answers := make([]*seer.Explanation, len(cases))
	for i, result := range e.model.ExplainAll(ctx, requests) {
		if answers[i] = result.Explanation; cases[i].Length > seer.MaxDemand {
			answers[i] = new(seer.Explanation) // it was refused, which scores 0
		} else if result.Err != nil {
			return nil, fmt.Errorf("user %q, item %q: %w", cases[i].User, cases[i].Item, result.Err)
		}
	}
	return answers, nil
}

// editedPolarity returns the usual polarity of a sentence's new opinion, reversed if
// the sentence reverses that of its old one, as by negation.
func (e *experiment) editedPolarity(s *seer.Sentence) int {
	if int(s.Sentiment)*e.usualPolarities[s.OriginalOpinion] < 0 {
		return -e.usualPolarities[s.Opinion]
	}
	return e.usualPolarities[s.Opinion]
}

// usualPolarities returns the sign of each opinion's summed polarity in train, ignoring negation.
func usualPolarities(c *corpus.Corpus) map[string]int {
	sums := map[string]int{}
	for _, m := range c.Mentions {
		if m.Negated {
			m.Polarity = -m.Polarity
		}
		if c.Reviews[m.Review].Split == corpus.Train {
			sums[m.Opinion] += int(m.Polarity)
		}
	}
	for opinion, sum := range sums {
		sums[opinion] = cmp.Compare(sum, 0)
	}
	return sums
}
