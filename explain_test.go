package seer_test

import (
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/sample"
)

// randomRequests pairs a model's users and items at random. Every other request
// has a demand, of aspects that some reviews have.
func randomRequests(tb testing.TB, model *seer.Model, n int) ([]seer.Request, *corpus.Corpus) {
	tb.Helper()
	c, err := bundle.Of(model).Corpus()
	if err != nil {
		tb.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() corpus.Mention { return c.Mentions[random.IntN(len(c.Mentions))] }
	requests := make([]seer.Request, n)
	for i := range requests {
		m := pick()
		requests[i] = seer.Request{User: c.Reviews[pick().Review].User, Item: c.Reviews[m.Review].Item}
		if i%2 == 1 {
			requests[i].Demand = map[string]int{pick().Aspect: 1, pick().Aspect: 1, m.Aspect: 1 + random.IntN(3)}
		}
	}
	return requests, c
}

func TestExplanationsKeepTheirPromises(t *testing.T) {
	model := sampleModel(t)
	requests, _ := randomRequests(t, model, 300)
	var all strings.Builder
	if _, err := io.Copy(&all, sample.Reviews()); err != nil {
		t.Fatal(err)
	}
	edits := 0
	for i, request := range requests {
		request.Sources, request.Delta = true, []seer.Delta{seer.TFIDF, seer.TFIDF, seer.Network}[i%3]
		e, left := explain(t, model, request), map[string]int{}
		for _, a := range e.Aspects {
			left[a.Name] = a.Demand - e.Unmet[a.Name]
		}
		for n, s := range e.Sentences {
			left[s.Aspect]--
			switch review := s.Source.Before + s.Original + s.Source.After; {
			case s.Reviewer == request.User:
				t.Errorf("%+v shows the user's own sentence", request)
			case !strings.Contains(all.String(), `"`+review+`"`):
				t.Errorf("nobody wrote %q", review)
			case slices.Index(texts(e), s.Text) != n:
				t.Errorf("%+v shows %q twice", request, s.Text)
			case s.Edited != (s.Text != s.Original) || s.Edited && corpus.Name(s.Text[s.OpinionSpan[0]:s.OpinionSpan[1]]) != s.Opinion:
				t.Errorf("the edit is not marked in %+v", s)
			case s.Edited:
				edits++
			}
		}
		for aspect, n := range left {
			if n != 0 {
				t.Errorf("%+v: %s is off by %d", request, aspect, n)
			}
		}
		if !e.Optimal || !e.Personal || len(e.Sentences) == 0 {
			t.Errorf("%+v: %+v", request, e)
		}
	}
	if edits == 0 {
		t.Error("no sentence was edited")
	}
}

func TestGreedyNeverBeatsTheILP(t *testing.T) {
	model := sampleModel(t)
	requests, _ := randomRequests(t, model, 100)
	for _, request := range requests {
		total := func(solver seer.Solver) float64 {
			request.Options = seer.Options{Solver: solver, Substitute: seer.Off}
			cost := explain(t, model, request).Cost
			return cost.Coherence + cost.Representation + cost.Sentences
		}
		if exact, greedy := total(seer.ILP), total(seer.Greedy); exact > greedy+1e-6 {
			t.Errorf("%+v: %g against %g", request, exact, greedy)
		}
	}
}

func TestAnswersAreTheSameAloneTogetherAndAtOnce(t *testing.T) {
	requests, _ := randomRequests(t, sampleModel(t), 100)
	for i := 0; i < len(requests); i += 3 {
		requests[i].Substitute = seer.Paper
	}
	together, model := sampleModel(t).ExplainAll(t.Context(), requests), sampleModel(t)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for i, request := range requests {
				if alone, err := model.Explain(t.Context(), request); err != nil || !reflect.DeepEqual(alone, together[i].Explanation) {
					t.Errorf("%+v: alone %+v, %v; together %+v", request, alone, err, together[i])
				}
			}
		})
	}
	callers.Wait()
}

func TestTrainOnlyShowsNothingHeldOut(t *testing.T) {
	model := sampleModel(t, seer.TrainOnly())
	requests, c := randomRequests(t, model, 100)
	for _, request := range requests {
		for _, s := range explain(t, model, request).Sentences {
			if !slices.ContainsFunc(c.Reviews, func(r corpus.Review) bool {
				return r.User == s.Reviewer && r.Item == request.Item && r.Split == corpus.Train
			}) {
				t.Fatalf("%q is not from a train review", s.Text)
			}
		}
	}
}

func TestTrainOnlyCountsNothingHeldOut(t *testing.T) {
	model := sampleModel(t, seer.TrainOnly())
	_, c := randomRequests(t, model, 0)
	tree, err := model.Aspects("", 1)
	if want := len(c.Only(corpus.Train).Mentions); err != nil || tree.Mentions != want {
		t.Errorf("got %+v, %v; want %d mentions", tree, err, want)
	}
}

func aspectNames(e *seer.Explanation) (names []string) {
	for _, a := range e.Aspects {
		names = append(names, a.Name)
	}
	return names
}

func TestUsersGetWhatTheyCareAbout(t *testing.T) {
	model := sampleModel(t)
	for user, want := range map[string]string{sample.Hiker: "strap", sample.Commuter: "pocket"} {
		if got := aspectNames(explain(t, model, seer.Request{User: user, Item: sample.Item})); !slices.Contains(got, want) {
			t.Errorf("%s gets %q, and not %s", user, got, want)
		}
	}
	stranger := explain(t, model, seer.Request{User: "nobody", Item: sample.Item})
	if stranger.Personal || len(stranger.Sentences) == 0 || len(stranger.Notices) != 1 || slices.Contains(aspectNames(stranger), "fabric") {
		t.Errorf("a stranger gets %+v", stranger)
	}
	silent := []seer.Review{{Text: "It came on Monday."}}
	if e := explain(t, model, seer.Request{Item: sample.Item, Reviews: silent}); e.Personal || !strings.Contains(e.Notices[0], "not used") {
		t.Errorf("one whose review says nothing gets %+v", e)
	}
	own := slices.Repeat([]seer.Review{{Text: "The fabric is flimsy."}, {Text: "I love the tough fabric.", Rating: new(5.0)}}, 3)
	if e := explain(t, model, seer.Request{User: "nobody", Item: sample.Item, Reviews: own}); !e.Personal || !slices.Contains(aspectNames(e), "fabric") {
		t.Errorf("one who writes of nothing but fabric gets %q", aspectNames(e))
	}
}

func TestBadRequests(t *testing.T) {
	model := sampleModel(t)
	if _, err := model.Explain(t.Context(), seer.Request{Item: "B0002"}); !errors.Is(err, seer.ErrUnknownItem) || !strings.Contains(err.Error(), "B0002") {
		t.Errorf("an unknown item: %v", err)
	}
	for want, request := range map[string]seer.Request{
		"no item":  {},
		"negative": {Demand: map[string]int{"strap": -1}},
		"no name":  {Demand: map[string]int{" ": 1}},
		"limit":    {Demand: map[string]int{"strap": math.MaxInt, "price": math.MaxInt}},
		"rating":   {Reviews: []seer.Review{{Rating: new(math.Inf(1))}}},
		"cplex":    {Options: seer.Options{Solver: "cplex"}},
		"NaN":      {Options: seer.Options{CoherenceWeight: new(math.NaN())}},
	} {
		if _, err := model.Explain(t.Context(), request); !errors.Is(err, seer.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v, want %q in it", request, err, want)
		}
	}
}

func TestADeadlineGivesTheBestSoFar(t *testing.T) {
	model, request := sampleModel(t), seer.Request{User: sample.Hiker, Item: sample.Item, Demand: map[string]int{"zipper": 3, "strap": 2}}
	ctx, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	if e, err := model.Explain(ctx, request); err != nil || len(e.Sentences) != 5 || e.Optimal != (e.Gap == 0) {
		t.Errorf("got %+v, %v", e, err)
	}
	ctx, cancel = context.WithCancel(t.Context())
	cancel()
	if _, err := model.Explain(ctx, request); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestRecommendLeavesOutWhatTheUserHas(t *testing.T) {
	model := sampleModel(t)
	_, c := randomRequests(t, model, 0)
	all, err := model.Recommend(t.Context(), seer.Request{User: sample.Hiker}, 100)
	if err != nil {
		t.Fatal(err)
	}
	own := slices.DeleteFunc(c.Reviews, func(r corpus.Review) bool { return r.User != sample.Hiker })
	if len(all)+len(own) != bundle.Of(model).Manifest.Counts.Items {
		t.Errorf("%d items beside the user's %d", len(all), len(own))
	}
	for i, r := range all {
		if i > 0 && r.Score > all[i-1].Score || slices.ContainsFunc(own, func(o corpus.Review) bool { return o.Item == r.Item }) {
			t.Errorf("item %d is %+v", i, r)
		}
		if want := explain(t, model, seer.Request{User: sample.Hiker, Item: r.Item}); !reflect.DeepEqual(r.Explanation, want) {
			t.Errorf("item %d has %+v, want %+v", i, r.Explanation, want)
		}
	}
	if top, err := model.Recommend(t.Context(), seer.Request{User: sample.Hiker}, 2); err != nil || !reflect.DeepEqual(top, all[:2]) {
		t.Errorf("the top two are %+v, %v", top, err)
	}
}
