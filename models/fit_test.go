package models

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/realdata"
)

func sameFit(a, b *Fitted) bool {
	return reflect.DeepEqual(a.Model, b.Model) && reflect.DeepEqual(a.Users, b.Users) && reflect.DeepEqual(a.Items, b.Items)
}

func TestFitIgnoresTestReviewsAndTheThreadCount(t *testing.T) {
	c, changed := synthetic(1100, 40), synthetic(1100, 40)
	for k, m := range changed.Mentions {
		if r := &changed.Reviews[m.Review]; r.Split == corpus.Test {
			changed.Mentions[k].Aspect, changed.Mentions[k].Polarity, r.Rating = "leak", -1, 77
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	eachKind(t, c, func(t *testing.T, opts Options) {
		runtime.GOMAXPROCS(1)
		want := mustFit(t, c, opts)
		runtime.GOMAXPROCS(5)
		if !sameFit(mustFit(t, changed, opts), want) {
			t.Error("the two fits differ")
		}
	})
}

func TestModelsFindTheSyntheticEffects(t *testing.T) {
	c := synthetic(300, 24)
	for kind, floor := range map[Kind]float64{Calibrated: 0.83, EFM: 0.77} {
		f := mustFit(t, c, Options{Kind: kind})
		if f.Validation.AUC < floor {
			t.Errorf("%s has an AUC of %.3f, want %v", kind, f.Validation.AUC, floor)
		}
		care := make([]float64, syntheticAspects)
		f.Model.Care(care, f.Users["u4"], f.Items["i0"], []Aspect{0, 1, 2, 3, 4, 5})
		if care[4] != slices.Max(care) {
			t.Errorf("%s: the user who always mentions aspect 4 cares %v", kind, care)
		}
	}
}

// One slice of MTER's tensor gives both the ranking and the rating. Here the kind of item
// says nothing of its rating, so a ranking that takes the slice over spoils the ratings.
func TestMTERRanksAUsersKindOfItemFirstAndStillRates(t *testing.T) {
	f := mustFit(t, synthetic(300, 24), Options{Kind: MTER, Iterations: 3000})
	if *f.Validation.RMSE > 1.17 {
		t.Errorf("the RMSE is %.3f", *f.Validation.RMSE)
	}
	var items []*Params
	for i := range 24 {
		items = append(items, f.Items[fmt.Sprint("i", i)])
	}
	var outcomes [][]metrics.Outcome
	scores := make([]float64, len(items))
	for u := range 300 {
		f.Model.Scores(scores, f.Users[fmt.Sprint("u", u)], items)
		outcomes = append(outcomes, nil)
		for i, score := range scores {
			outcomes[u] = append(outcomes[u], metrics.Outcome{Score: score, Positive: i%2 == u%2})
		}
	}
	if auc := metrics.GroupedAUC(outcomes); auc < 0.96 {
		t.Errorf("a user's own kind of item outranks the other with a chance of %.3f", auc)
	}
}

func TestEarlyStoppingKeepsTheBestFactors(t *testing.T) {
	now := &factors{rating: []float32{0}}
	counter := training{step: func() { now.rating[0]++ }, factors: func() *factors { return now }, firstCheck: 2, maxSteps: 1000, patience: 3}
	best, steps, err := counter.stopEarly(t.Context(), func(f *factors) float64 { return math.Abs(float64(f.rating[0]) - 9) }, func(int) {})
	if err != nil || steps != 9 || best.rating[0] != 9 || now.rating[0] != 28 {
		t.Errorf("kept %v after %d steps of %v: %v", best.rating, steps, now.rating, err)
	}
}

func TestDefaultIsSignedAndPersonal(t *testing.T) {
	f := mustFit(t, synthetic(300, 24), Options{})
	kind, harsh, item := f.Users["u2"], f.Users["u0"], f.Items["i2"]
	if bad, good := predictOne(f.Model, nil, item, "a2"), predictOne(f.Model, nil, item, "a1"); bad.Z > -0.3 || good.Z < 0.3 {
		t.Errorf("the item's fault has %+v, and its strength %+v", bad, good)
	}
	if a, b := predictOne(f.Model, harsh, item, "a1"), predictOne(f.Model, kind, item, "a1"); a.Z >= b.Z {
		t.Errorf("a harsh user has %+v, and a kind one %+v", a, b)
	}
	scores := make([]float64, 2)
	if f.Model.Scores(scores, kind, []*Params{f.Items["i4"], f.Items["i5"]}); scores[0] <= scores[1] {
		t.Errorf("a user of even items scores an even and an odd one %v", scores)
	}
	cosine := func(other string) float64 {
		all, x, y := []Aspect{0, 1, 2, 3, 4, 5}, make([]float64, 6), make([]float64, 6)
		f.Model.Taste(x, f.Users["u1"], item, all)
		f.Model.Taste(y, f.Users[other], item, all)
		return floats.Dot(x, y) / floats.Norm(x, 2) / floats.Norm(y, 2)
	}
	if alike, unlike := cosine("u7")+cosine("u13")+cosine("u19"), cosine("u4")+cosine("u10")+cosine("u16"); alike < unlike+0.3 {
		t.Errorf("cosines sum to %.2f for users who are alike, and %.2f for others", alike, unlike)
	}
}

func TestDescriptionsAreNotComplaints(t *testing.T) {
	c := synthetic(60, 24)
	for k, r := range c.Reviews {
		c.Mentions = append(c.Mentions, corpus.Mention{Review: k, Aspect: "colour"})
		if r.Item == "i3" {
			c.Mentions = append(c.Mentions, corpus.Mention{Review: k, Aspect: "a0"})
		}
	}
	f := mustFit(t, c, Options{})
	for _, aspect := range []string{"colour", "a0"} {
		if p := predictOne(f.Model, nil, f.Items["i3"], aspect); p.Z <= 0 {
			t.Errorf("%s, which is mostly described, has %+v", aspect, p)
		}
	}
}

// Two users have rated both items 5, so each has rated every item and no pair has an order.
func TestTinyCorpora(t *testing.T) {
	c := new(corpus.Corpus)
	for _, user := range []string{"0439893577", "a b/ü&1"} {
		for _, item := range []string{"a b/ü&1", "0439893577"} {
			c.Mentions = append(c.Mentions, corpus.Mention{Review: len(c.Reviews), Aspect: "a0", Opinion: "good", Polarity: 1})
			c.Reviews = append(c.Reviews, corpus.Review{User: user, Item: item, Rating: 5, Rated: true})
		}
	}
	eachKind(t, c, func(t *testing.T, opts Options) {
		f := mustFit(t, c, opts)
		user, item := f.Users["a b/ü&1"], f.Items["0439893577"]
		if user == nil || item == nil || f.Users["439893577"] != nil || f.Validation != nil {
			t.Fatalf("got the users %v and the validation %v", f.Users, f.Validation)
		}
		if rating, ok := f.Model.Rating(user, item); !ok || rating < 4.5 || rating > 5 {
			t.Errorf("the rating is %v", rating)
		}
		if p := predictOne(f.Model, user, item, "a0"); p.Sentiment <= 0 {
			t.Errorf("what all praise has %+v", p)
		}
		for _, small := range []*corpus.Corpus{c, {Reviews: c.Reviews}, {Reviews: c.Reviews[:1], Mentions: c.Mentions[:1]}} {
			f = reload(t, mustFit(t, small, opts))
			outputs(t, f.Model, f.Users["0439893577"], f.Items["a b/ü&1"])
			outputs(t, f.Model, f.Model.FoldIn([]Review{{}}), nil)
		}
	})
	outputs(t, mustFit(t, new(corpus.Corpus), Options{}).Model, nil, nil)
}

func TestRatingScales(t *testing.T) {
	stars := synthetic(40, 24)
	eachKind(t, stars, func(t *testing.T, opts Options) {
		f := mustFit(t, stars, opts)
		want, _ := f.Model.Rating(f.Users["u1"], f.Items["i1"])
		wantZ := predictOne(f.Model, f.Users["u1"], f.Items["i1"], "a2").Z
		for _, s := range []scale{{1, 10}, {0, 1}, {-2, 2}} {
			c := synthetic(40, 24)
			for k, r := range c.Reviews {
				c.Reviews[k].Rating = s.Low + (r.Rating-1)/4*(s.High-s.Low)
			}
			f = mustFit(t, c, opts)
			got, _ := f.Model.Rating(f.Users["u1"], f.Items["i1"])
			z := predictOne(f.Model, f.Users["u1"], f.Items["i1"], "a2").Z
			if math.Abs(got-(s.Low+(want-1)/4*(s.High-s.Low))) > 1e-4 || math.Abs(z-wantZ) > 1e-4 {
				t.Errorf("on %v the rating is %v and z is %v; in stars they are %v and %v", s, got, z, want, wantZ)
			}
		}
	})
}

func TestWithoutRatings(t *testing.T) {
	c := synthetic(300, 24)
	for k := range c.Reviews {
		c.Reviews[k].Rated = false
	}
	f := mustFit(t, c, Options{})
	if _, ok := f.Model.Rating(f.Users["u1"], f.Items["i1"]); ok || f.Validation.AUC < 0.83 || f.Validation.RMSE != nil {
		t.Errorf("a rating: %v; validation: %+v", ok, f.Validation)
	}
	for _, kind := range []Kind{EFM, MTER} {
		if _, err := Fit(t.Context(), c, Options{Kind: kind}); err == nil || !strings.Contains(err.Error(), "needs ratings") {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestRefitLearnsFromAllWithTheSameSettings(t *testing.T) {
	c := synthetic(40, 24)
	c.Mentions = append(c.Mentions, corpus.Mention{Review: len(c.Reviews), Aspect: "late", Polarity: 1})
	c.Reviews = append(c.Reviews, corpus.Review{User: "new", Item: "i0", Split: corpus.Test})
	eachKind(t, c, func(t *testing.T, opts Options) {
		first := mustFit(t, c, opts)
		all, err := Refit(t.Context(), c, first)
		if err != nil {
			t.Fatal(err)
		}
		if first.Users["new"] != nil || all.Users["new"] == nil || all.Model.Aspect("late") == Unknown || all.Settings != first.Settings {
			t.Errorf("the refit has %+v and the aspects %v", all.Settings, all.Model.Aspects())
		}
		outputs(t, all.Model, all.Users["new"], all.Items["i0"])
	})
}

func TestFitStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	opts := Options{Kind: MTER, Iterations: 1e9, Progress: func(int, int) { cancel() }}
	if _, err := Fit(ctx, synthetic(10, 24), opts); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMTERRatesMusic(t *testing.T) {
	in, err := corpus.Load(t.Context(), []string{realdata.Path(t, "music/profile.csv.gz")}, corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f := mustFit(t, &in.Corpus, Options{Kind: MTER, Iterations: 1500})
	if *f.Validation.RMSE > 0.95 || f.Validation.AUC < 0.65 {
		t.Errorf("the RMSE is %.3f and the AUC %.3f", *f.Validation.RMSE, f.Validation.AUC)
	}
}
