package models

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

// reload returns f as it is after saving and loading.
func reload(t *testing.T, f *Fitted) *Fitted {
	t.Helper()
	data, err := Marshal(f.Model)
	if err != nil {
		t.Fatal(err)
	}
	loaded := &Fitted{Users: map[string]*Params{}, Items: map[string]*Params{}}
	if loaded.Model, err = Unmarshal(data); err != nil {
		t.Fatal(err)
	}
	for _, owners := range [][2]map[string]*Params{{f.Users, loaded.Users}, {f.Items, loaded.Items}} {
		for id, p := range owners[0] {
			owners[1][id] = new(Params)
			if data, _ = p.MarshalBinary(); owners[1][id].UnmarshalBinary(data) != nil {
				t.Fatalf("%s does not load", id)
			}
		}
	}
	return loaded
}

func TestSavedModelsPredictTheSameEvenForStrangers(t *testing.T) {
	c := synthetic(400, 24)
	eachKind(t, c, func(t *testing.T, opts Options) {
		f := mustFit(t, c, opts)
		loaded := reload(t, f)
		for _, user := range []string{"u0", "u7", "stranger"} {
			for _, item := range []string{c.Reviews[0].Item, "i5", "novelty"} {
				got, want := outputs(t, loaded.Model, loaded.Users[user], loaded.Items[item]), outputs(t, f.Model, f.Users[user], f.Items[item])
				if !slices.Equal(got, want) {
					t.Errorf("%s on %s: loaded %v, fitted %v", user, item, got, want)
				}
			}
		}
	})
}

func TestAddingAnAspectKeepsIdsAndPredictions(t *testing.T) {
	c := synthetic(40, 24)
	eachKind(t, c, func(t *testing.T, opts Options) {
		f := mustFit(t, c, opts)
		m, err := AddAspects(f.Model, "a", "a3", "a") // "a" sorts before the others
		if err != nil {
			t.Fatal(err)
		}
		m = reload(t, &Fitted{Model: m}).Model
		if want := append(slices.Clone(f.Model.Aspects()), "a"); !slices.Equal(m.Aspects(), want) || m.Aspect("a") != syntheticAspects || f.Model.Aspect("a") != Unknown {
			t.Fatalf("the aspects are %q, and the original's %q", m.Aspects(), f.Model.Aspects())
		}
		user, item := f.Users["u0"], f.Items[c.Reviews[0].Item]
		for _, name := range m.Aspects() {
			if got, want := predictOne(m, user, item, name), predictOne(f.Model, user, item, name); got != want {
				t.Errorf("%s has %+v, and had %+v", name, got, want)
			}
		}
		newcomer, care := m.FoldIn([]Review{{Mentions: []corpus.Mention{{Aspect: "a", Polarity: -1}}}}), make([]float64, 2)
		m.Care(care, user, item, []Aspect{m.Aspect("a")})
		if m.Care(care[1:], newcomer, item, []Aspect{m.Aspect("a")}); care[1] <= care[0] {
			t.Errorf("a user who never mentioned it and one who did care %v", care)
		}
	})
}

func TestDamagedDataNeverPanics(t *testing.T) {
	c, rng := synthetic(10, 24), rand.New(rand.NewPCG(1, 0))
	damage := func(data []byte) []byte {
		data = slices.Clone(data)
		data[rng.IntN(1+rng.IntN(len(data)))] = byte(rng.Uint32())
		return data
	}
	eachKind(t, c, func(t *testing.T, opts Options) {
		f := mustFit(t, c, opts)
		global, _ := Marshal(f.Model)
		own, _ := f.Users["u0"].MarshalBinary()
		aspects, numbers, predictions := []Aspect{0, 5}, make([]float64, 2), make([]Prediction, 2)
		for range 500 {
			if _, err := Unmarshal(global[:rng.IntN(len(global))]); err == nil || new(Params).UnmarshalBinary(own[:rng.IntN(len(own))]) == nil {
				t.Fatal("data that was cut short loaded")
			}
			m, err := Unmarshal(damage(global))
			if err != nil {
				m = f.Model
			}
			p := new(Params)
			_ = p.UnmarshalBinary(damage(own)) // p stays usable
			m.Predict(predictions, p, p, aspects)
			m.Taste(numbers, p, p, aspects)
			m.Care(numbers, p, p, aspects)
			m.Scores(numbers, p, []*Params{p, nil})
			m.Rating(p, p)
			m.FoldIn([]Review{{p, 4, true, c.Mentions[:2]}})
		}
	})
}

func TestPredictionsDoNotAllocateOrDependOnTheirBatch(t *testing.T) {
	c := synthetic(400, 24)
	eachKind(t, c, func(t *testing.T, opts Options) {
		f := mustFit(t, c, opts)
		user, item, items := f.Users["u0"], f.Items["i0"], []*Params{f.Items["i1"], nil}
		aspects := slices.Repeat([]Aspect{0, 1, 2, 3, 4, 5, Unknown}, 3)
		numbers, predictions := make([]float64, len(aspects)), make([]Prediction, len(aspects))
		if n := testing.AllocsPerRun(5, func() {
			f.Model.Predict(predictions, user, item, aspects)
			f.Model.Taste(numbers, user, item, aspects)
			f.Model.Care(numbers, user, item, aspects)
			f.Model.Scores(numbers, user, items)
			f.Model.Rating(user, item)
		}); n > 0 {
			t.Errorf("%v allocations", n)
		}
		if alone := predictOne(f.Model, user, item, "a5"); alone != predictions[19] {
			t.Errorf("alone %+v, in a batch %+v", alone, predictions[19])
		}
	})
}

func TestFoldingInAKnownUserIsExactByDefault(t *testing.T) {
	c := synthetic(40, 24)
	f := mustFit(t, c, Options{})
	if got := f.Model.FoldIn(reviewsBy(c, f, "u3")); !reflect.DeepEqual(got, f.Users["u3"]) {
		t.Errorf("folded in %+v, fitted %+v", got, f.Users["u3"])
	}
}

func TestFoldInIsPersonal(t *testing.T) {
	c := synthetic(100, 24)
	eachKind(t, c, func(t *testing.T, opts Options) {
		f := mustFit(t, c, opts)
		newcomer := func(stars float64, polarity int8) *Params {
			said := []corpus.Mention{{Aspect: "a1", Polarity: polarity}, {Aspect: "never_seen", Polarity: 1}}
			return f.Model.FoldIn([]Review{{f.Items["i0"], stars, true, said}, {f.Items["i2"], stars, true, said}, {nil, 0, false, said}})
		}
		glad, cross, item := newcomer(5, 1), newcomer(1, -1), f.Items["i4"]
		high, _ := f.Model.Rating(glad, item)
		low, _ := f.Model.Rating(cross, item)
		if a, b := predictOne(f.Model, glad, item, "a1"), predictOne(f.Model, cross, item, "a1"); a.Z <= b.Z || a.Sentiment <= b.Sentiment || high <= low {
			t.Errorf("a glad user has %+v and rates %v; a cross one has %+v and rates %v", a, high, b, low)
		}
		care := make([]float64, 2)
		if f.Model.Care(care, cross, item, []Aspect{1, 2}); care[0] <= care[1] {
			t.Errorf("the user cares %v for their own aspect and another", care)
		}
		if f.Model.FoldIn(nil) != nil {
			t.Error("no reviews gave a user")
		}
	})
}

func TestRegressionFindsTheOptimumFromAFarGuess(t *testing.T) {
	var examples regression
	for k := range 4000 { // one in four is positive at x = 0, and three in four at x = 1
		examples.add([]float32{1, float32(k % 2)}, (k/2%4 == 0) == (k%2 == 0))
	}
	w := examples.fit([]float64{6, 3}, 1e-3)
	if math.Abs(w[0]+math.Log(3)) > 1e-3 || math.Abs(w[1]-2*math.Log(3)) > 1e-3 {
		t.Errorf("the weights are %v, want −log 3 and 2 log 3", w)
	}
}
