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
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/progress"
)

// caseChunk is how many requests every method answers before the next are taken,
// so that their items are read once.
const caseChunk = 64

// DefaultItemReviews is the most held-out reviews of one item that are explained
// by default. A request takes time in proportion to its item's train reviews, so
// explaining all of an item's would take time quadratic in its size.
const DefaultItemReviews = 50

// Demand says who chooses the aspects that an explanation speaks of.
type Demand string

// The two protocols.
const (
	Stated    Demand = "stated"    // they are read off the held-out review (Le & Lauw 2020, section 6.1)
	Automatic Demand = "automatic" // each method chooses them, as in a shop
)

// ExplanationOptions says what to evaluate. The zero value is ExplanationMethods, on test, with a Stated demand.
type ExplanationOptions struct {
	Demand     Demand
	Validation bool
	// Methods are some of KnownMethods, which run in place of the default ones. Also are some that run besides.
	Methods, Also []string
	// ItemReviews is the most reviews of one item to explain, or 0 for DefaultItemReviews.
	ItemReviews int
	Seed        uint64
	// Progress, which may be nil, counts the reviews.
	Progress func(done, total int)
	// Log, which may be nil, is told of the training of a method's model.
	Log *progress.Log
}

// Answer is one method's explanation of one Case.
type Answer struct {
	Sentences []baseline.Sentence
	// Other is its explanation of the same item for the Case's OtherUser.
	Other []baseline.Sentence
	// Scores lacks the measures that do not apply to the case.
	Scores map[Measure]float64

	bleu metrics.BLEUCounts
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

// Explanations has each method explain each held-out review of a model, and scores
// that against what the user wrote.
func (e *Experiment) Explanations(ctx context.Context, opts ExplanationOptions) (*ExplanationScores, error) {
	split := corpus.Test
	if opts.Validation {
		split = corpus.Validation
	}
	s := &ExplanationScores{Demand: cmp.Or(opts.Demand, Stated), Split: split.String(), Sample: e.sample}
	for _, r := range e.Corpus.Reviews {
		if r.Split == split {
			s.HeldOutReviews++
		}
	}
	if s.HeldOutReviews == 0 {
		return nil, fmt.Errorf("the model has no %s review; train it on more reviews, or with a larger %[1]s share in --split", split)
	}
	cases := e.statedCases
	if s.Demand == Automatic {
		cases = e.automaticCases
	}
	s.Cases, s.LeftOutReviews = samplePerItem(cases(split), cmp.Or(opts.ItemReviews, DefaultItemReviews))
	if s.Demand == Automatic {
		e.drawOtherUsers(s.Cases, opts.Seed)
	}
	for _, one := range s.Cases {
		if !e.library.Has(one.Item) {
			s.NewItemReviews++
		}
	}
	methods, err := e.prepare(ctx, opts, s)
	defer closeGenerators(methods) //nolint:errcheck // the scores do not depend on it
	if err != nil {
		return nil, err
	}
	runs := make([]map[seer.Solver]solverRun, (len(s.Cases)+caseChunk-1)/caseChunk)
	timing := slices.Contains(s.Names, PaperILP) && slices.Contains(s.Names, PaperGreedy)

	var counting sync.Mutex
	done := 0
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, chunk := range slices.Collect(slices.Chunk(s.Cases, caseChunk)) {
		workers.Go(func() (err error) {
			if err = e.answer(ctx, methods, chunk); err == nil && timing {
				runs[i], err = e.timeSolvers(ctx, requestsOf(chunk))
			}
			counting.Lock()
			defer counting.Unlock()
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

// requestsOf returns each case's request, and then those of their other users.
func requestsOf(cases []Case) (requests []baseline.Request) {
	var others []baseline.Request
	for _, c := range cases {
		if requests = append(requests, c.Request); c.OtherUser != "" {
			others = append(others, baseline.Request{User: c.OtherUser, Item: c.Item, Length: c.Length})
		}
	}
	return append(requests, others...)
}

// answer gives some cases their Answers.
func (e *Experiment) answer(ctx context.Context, methods []method, cases []Case) error {
	scorers, requests := make([]*scorer, len(cases)), requestsOf(cases)
	for i := range cases {
		scorers[i] = e.newScorer(&cases[i])
	}
	for _, m := range methods {
		explanations, err := e.explain(ctx, m, requests)
		if err != nil {
			return err
		}
		others := explanations[len(cases):]
		for i, scorer := range scorers {
			a := Answer{Sentences: explanations[i]}
			if cases[i].OtherUser != "" {
				a.Other, others = others[0], others[1:]
			}
			cases[i].Answers = append(cases[i].Answers, scorer.score(a))
		}
	}
	return ctx.Err()
}
