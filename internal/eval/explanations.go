package eval

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/metrics"
)

// caseChunk is how many requests every method answers before the next are taken,
// so that their items are read once.
const caseChunk = 64

// DefaultItemReviews is the most held-out reviews of one item that are explained
// by default. A request takes time in proportion to its item's train reviews, so
// explaining all of an item's would take time quadratic in its size.
const DefaultItemReviews = 50

// ExplanationOptions says what to evaluate. The zero value is every method, on test.
type ExplanationOptions struct {
	Validation bool
	// Methods are some of ExplanationMethods.
	Methods []string
	// ItemReviews is the most reviews of one item to explain, or 0 for DefaultItemReviews.
	ItemReviews int
	Seed        uint64
	// Progress, which may be nil, counts the reviews.
	Progress func(done, total int)
}

// Case is a held-out review as a request, with each method's answer.
type Case struct {
	// Request's Length is the sum of its Demand.
	baseline.Request
	// Reference is what the user wrote: the review's scored sentences.
	Reference []baseline.Sentence
	// Exact says that train has a sentence of the item on some demanded aspect.
	Exact bool
	// Answers are in the order of ExplanationScores.Names.
	Answers []Answer

	// verdicts holds the reference's summed polarity of each aspect.
	verdicts map[string]int
}

// Answer is one method's explanation of one Case.
type Answer struct {
	Sentences []baseline.Sentence
	// Scores holds NaN for a measure that does not apply to the case.
	Scores Measures[float64]
	// FullLength is set for a baseline. Sentences are at most as many as Product's,
	// which is what equal length means; FullLength has up to as many as the demand.
	FullLength *Answer

	corpusCounts
}

// Text returns the explanation as one paragraph.
func (a *Answer) Text() string { return paragraph(a.Sentences) }

func paragraph(sentences []baseline.Sentence) string { return strings.Join(textsOf(sentences), " ") }

func textsOf(sentences []baseline.Sentence) []string {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.Text
	}
	return texts
}

// Explanations has each method explain each held-out review of a model, which
// must be open with seer.TrainOnly, and scores that against what the user wrote
// (Le & Lauw 2020, sections 6.1 and 6.3). c is the model's corpus.
func Explanations(ctx context.Context, model *seer.Model, c *corpus.Corpus, opts ExplanationOptions) (*ExplanationScores, error) {
	split := corpus.Test
	if opts.Validation {
		split = corpus.Validation
	}
	tree, err := bundle.Of(model).Tree()
	if err != nil {
		return nil, err
	}
	e := &experiment{model: model, corpus: c, library: baseline.NewLibrary(c), tree: tree, usualPolarities: usualPolarities(c), seed: opts.Seed}
	s := &ExplanationScores{Split: split.String()}
	s.Cases, s.LeftOutReviews = samplePerItem(e.cases(split), cmp.Or(opts.ItemReviews, DefaultItemReviews))
	if len(s.Cases) == 0 {
		return nil, fmt.Errorf("the model has no %s review with a sentence to score; train it on more reviews, or with a larger %[1]s share in --split", split)
	}
	for _, one := range s.Cases {
		if !e.library.Has(one.Item) {
			s.NewItemReviews++
		}
	}
	methods, err := e.prepare(ctx, opts.Methods, s)
	if err != nil {
		return nil, err
	}
	runs := make([]map[seer.Solver]solverRun, (len(s.Cases)+caseChunk-1)/caseChunk)
	timing := slices.Contains(s.Names, PaperILP) && slices.Contains(s.Names, PaperGreedy)

	var progress sync.Mutex
	done := 0
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, chunk := range slices.Collect(slices.Chunk(s.Cases, caseChunk)) {
		workers.Go(func() (err error) {
			if err = e.answer(ctx, methods, chunk); err == nil && timing {
				runs[i], err = e.timeSolvers(ctx, chunk)
			}
			progress.Lock()
			defer progress.Unlock()
			if done += len(chunk); opts.Progress != nil && err == nil {
				opts.Progress(done, len(s.Cases))
			}
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	if timing {
		s.Solvers = compareSolvers(runs)
	}
	s.summarise(opts.Seed)
	return s, nil
}

// cases returns the split's reviews that have a scored sentence, item by item.
func (e *experiment) cases(split corpus.Split) (cases []Case) {
	for r, sentences := range baseline.Reviews(e.corpus, e.corpus.Scored(split)) {
		if len(sentences) == 0 {
			continue
		}
		review := e.corpus.Reviews[r]
		c := Case{
			Request:   baseline.Request{User: review.User, Item: review.Item, Demand: map[string]int{}},
			Reference: sentences, verdicts: map[string]int{},
		}
		for _, s := range sentences {
			for aspect, polarity := range s.Polarities {
				c.Demand[aspect]++
				c.Length++
				c.verdicts[aspect] += polarity
				c.Exact = c.Exact || e.library.Candidates(c.Item, aspect) > 0
			}
		}
		cases = append(cases, c)
	}
	slices.SortStableFunc(cases, func(a, b Case) int { return strings.Compare(a.Item, b.Item) })
	return cases
}

// samplePerItem keeps up to n cases of each item, evenly spaced, and counts the others.
// The cases are sorted by item.
func samplePerItem(cases []Case, n int) (kept []Case, leftOut int) {
	start := 0
	for i := range cases {
		if i+1 == len(cases) || cases[i+1].Item != cases[i].Item {
			kept, start = append(kept, metrics.EvenlySpaced(cases[start:i+1], n)...), i+1
		}
	}
	return kept, len(cases) - len(kept)
}

// answer gives some cases their Answers.
func (e *experiment) answer(ctx context.Context, methods []method, cases []Case) error {
	// The product sets the length for the baselines, so it runs even if it is not scored.
	product, err := e.explain(ctx, cases, seer.Options{})
	if err != nil {
		return err
	}
	scorers := make([]*scorer, len(cases))
	for i := range cases {
		scorers[i] = newScorer(&cases[i], e.tree)
	}
	for _, m := range methods {
		explanations := product
		if m.baseline == nil && m.name != Product {
			if explanations, err = e.explain(ctx, cases, m.options); err != nil {
				return err
			}
		}
		for i, scorer := range scorers {
			var a Answer
			if m.baseline == nil {
				a = scorer.score(explanations[i])
			} else {
				a = scorer.scoreBaseline(m.baseline, len(product[i]))
			}
			cases[i].Answers = append(cases[i].Answers, a)
		}
	}
	return ctx.Err()
}
