package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/generate"
	"github.com/seer-toolkit/seer/internal/pairs"
)

// The methods that go through seer.Model.
const (
	Product      = "seer"               // the defaults, with Fill
	NoFill       = "seer-no-fill"       // the defaults, which leave a stated demand unmet
	PaperILP     = "seer-paper-ilp"     // exact aspects, no sentence costs, Algorithm 2 as written
	PaperGreedy  = "seer-paper-greedy"  // PaperILP with the greedy solver
	PaperNetwork = "seer-paper-network" // PaperILP with δ from the network's sentence vectors
	PaperBare    = "seer-paper-bare"    // PaperILP without θ or substitution
)

// A method is options for seer.Model, a baseline that fit makes, or a generator of some kind.
type method struct {
	name      string
	options   seer.Options
	fit       fitter
	baseline  baseline.Method
	kind      generate.Kind
	generator *generate.Generator
	// rated says that it cannot do without ratings.
	rated bool
	// automatic says that it also runs with no demand.
	automatic bool
	// named says that it runs only if it is named.
	named bool
}

// A fitter readies a baseline from the train reviews.
type fitter func(ctx context.Context, e *Experiment, seed uint64) (baseline.Method, error)

// paperMethodOf has the name of PaperILP under each δ.
var paperMethodOf = map[seer.Delta]string{
	seer.TFIDF: PaperILP, seer.Network: PaperNetwork, seer.Encoder: "seer-paper-encoder", seer.SSE: "seer-paper-sse", seer.ESIM: "seer-paper-esim",
}

func allMethods(demand Demand) []method {
	bare := paperOptions(seer.ILP, seer.Off)
	bare.CoherenceWeight = new(0.0)
	productBy := func(delta seer.Delta) method {
		return method{name: Product + "-" + string(delta), options: seer.Options{Fill: demand != Automatic, Delta: delta}, automatic: true, named: true}
	}
	paperBy := func(delta seer.Delta) method {
		m := method{name: paperMethodOf[delta], options: paperOptions(seer.ILP, seer.Paper), named: delta != seer.Network}
		m.options.Delta = delta
		return m
	}
	return slices.DeleteFunc([]method{
		{name: Product, options: seer.Options{Fill: demand != Automatic}, automatic: true},
		{name: NoFill},
		productBy(seer.Network), productBy(seer.Encoder), productBy(seer.SSE), productBy(seer.ESIM),
		{name: PaperILP, options: paperOptions(seer.ILP, seer.Paper)},
		{name: PaperGreedy, options: paperOptions(seer.Greedy, seer.Paper)},
		paperBy(seer.Network), paperBy(seer.Encoder), paperBy(seer.SSE), paperBy(seer.ESIM),
		{name: PaperBare, options: bare},
		{name: "efm-template", fit: template(baseline.EFM), rated: true},
		{name: "mter-template", fit: template(baseline.MTER), rated: true},
		{name: "profile", fit: profile, automatic: true},
		{name: "textrank", fit: selector((*baseline.Library).TextRank), automatic: true},
		{name: "representative", fit: selector((*baseline.Library).Representative), automatic: true},
		{name: "comprehensive", fit: selector((*baseline.Library).Comprehensive)},
		{name: "characteristic", fit: selector((*baseline.Library).Characteristic), automatic: true},
		{name: "characteristic+", fit: selector((*baseline.Library).CharacteristicPlus)},
		{name: "random", fit: random, automatic: true},
		generator(generate.Att2Seq),
		generator(generate.ExpansionNet),
		generator(generate.APRef2Seq),
	}, func(m method) bool { return demand == Automatic && !m.automatic })
}

// ExplanationMethods returns the names of the methods that run under a demand unless others are named,
// in the order of the tables.
func ExplanationMethods(demand Demand) []string { return methodNames(demand, false) }

// KnownMethods is ExplanationMethods with those that run only if they are named.
func KnownMethods(demand Demand) []string { return methodNames(demand, true) }

func methodNames(demand Demand, named bool) (names []string) {
	for _, m := range allMethods(demand) {
		if named || !m.named {
			names = append(names, m.name)
		}
	}
	return names
}

// IsBaseline reports whether a method is other than seer under some options.
func IsBaseline(name string) bool { return !strings.HasPrefix(name, Product) }

func paperOptions(solver seer.Solver, substitute seer.Substitution) seer.Options {
	return seer.Options{Solver: solver, Substitute: substitute, ExactAspects: true, SentenceWeight: new(0.0)}
}

func selector(of func(*baseline.Library) baseline.Method) fitter {
	return func(_ context.Context, e *Experiment, _ uint64) (baseline.Method, error) { return of(e.library), nil }
}

func template(fit func(context.Context, *corpus.Corpus, uint64) (baseline.Method, error)) fitter {
	return func(ctx context.Context, e *Experiment, seed uint64) (baseline.Method, error) {
		return fit(ctx, e.Corpus, seed)
	}
}

func profile(_ context.Context, e *Experiment, _ uint64) (baseline.Method, error) {
	return e.library.Profile(e.Corpus, e.texts, e.vectoriser), nil
}

func random(_ context.Context, e *Experiment, seed uint64) (baseline.Method, error) {
	return e.library.Random(seed), nil
}

// prepare readies the named methods, or the default ones, and lists them in s.
func (e *Experiment) prepare(ctx context.Context, opts ExplanationOptions, s *ExplanationScores) (methods []method, err error) {
	names, defaults := slices.Concat(opts.Methods, opts.Also), len(opts.Methods) == 0
	for _, name := range names {
		if !slices.Contains(KnownMethods(s.Demand), name) {
			return nil, fmt.Errorf("there is no method %q for the %s demand", name, s.Demand)
		}
	}
	rated := slices.ContainsFunc(e.Corpus.Reviews, func(r corpus.Review) bool { return r.Rated && r.Split == corpus.Train })
	for _, m := range allMethods(s.Demand) {
		if defaults && m.rated && !rated {
			s.Skipped = append(s.Skipped, m.name+" needs ratings, and the train reviews have none")
		} else if defaults && !m.named || slices.Contains(names, m.name) {
			s.Names, methods = append(s.Names, m.name), append(methods, m)
		}
	}
	for _, m := range methods { // one at a time, since two methods may need the same pair model
		if err := pairs.Supply(ctx, bundle.Of(e.model), string(m.options.Delta), opts.Seed, opts.Log); err != nil {
			return nil, err
		}
	}
	fits, ctx := errgroup.WithContext(ctx)
	for i := range methods {
		if m := &methods[i]; m.fit != nil {
			fits.Go(func() (err error) {
				m.baseline, err = m.fit(ctx, e, opts.Seed)
				return err
			})
		} else if m.kind != "" {
			fits.Go(func() (err error) {
				m.generator, err = generate.Train(ctx, e.Corpus, generate.Tuned(m.kind), opts.Seed, opts.Log)
				return err
			})
		}
	}
	err = fits.Wait()
	s.Generators = map[string]generate.Summary{}
	for _, m := range methods {
		if m.generator != nil {
			s.Generators[m.name] = m.generator.Summary
		}
	}
	return methods, err
}

// explain returns the sentences of a method's answer to each request.
func (e *Experiment) explain(ctx context.Context, m method, requests []baseline.Request) ([][]baseline.Sentence, error) {
	if m.generator != nil {
		return e.generate(ctx, m.generator, requests)
	}
	explanations := make([][]baseline.Sentence, len(requests))
	if m.baseline != nil {
		for i, r := range requests {
			explanations[i] = m.baseline(r)
		}
		return explanations, nil
	}
	answers, err := e.ask(ctx, requests, m.options)
	for i, answer := range answers {
		for _, s := range answer.Sentences {
			explanations[i] = append(explanations[i], e.sentence(answer.Item, &s))
		}
	}
	return explanations, err
}

// sentence puts one of the model's sentences into the form that is scored.
func (e *Experiment) sentence(item string, s *seer.Sentence) baseline.Sentence {
	scored := baseline.Sentence{
		Text: s.Text, Reviewer: s.Reviewer, Review: s.Review, Filled: s.Via == seer.ViaFill,
		Polarities: e.library.Polarities(item, s.Reviewer, s.Original),
	}
	if _, stated := scored.Polarities[s.About]; !stated { // it is only implied
		scored.Polarities[s.About] = int(s.Sentiment)
	}
	if s.Edited {
		scored.Polarities[s.About] += e.editedPolarity(s) - int(s.Sentiment)
		scored.Edit = &baseline.Edit{Original: s.Original, From: s.OriginalOpinion, To: s.Opinion, AttestedBy: s.AttestedBy}
	}
	return scored
}

// ask puts requests to the model.
func (e *Experiment) ask(ctx context.Context, asked []baseline.Request, options seer.Options) ([]*seer.Explanation, error) {
	requests := make([]seer.Request, len(asked))
	for i, r := range asked {
		requests[i] = seer.Request{User: r.User, Item: r.Item, Demand: r.Demand, Options: options}
	}
	answers := make([]*seer.Explanation, len(asked))
	for i, result := range e.model.ExplainAll(ctx, requests) {
		if answers[i] = result.Explanation; asked[i].Length > seer.MaxDemand {
			answers[i] = new(seer.Explanation) // it was refused, which scores 0
		} else if result.Err != nil {
			return nil, fmt.Errorf("user %q, item %q: %w", asked[i].User, asked[i].Item, result.Err)
		}
	}
	return answers, nil
}

// editedPolarity returns the usual polarity of a sentence's new opinion, reversed if
// the sentence reverses that of its old one, as by negation.
func (e *Experiment) editedPolarity(s *seer.Sentence) int {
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
