package baseline

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

var aspects = []string{"zip", "strap", "pocket", "price"}

// randomCorpus has reviews of three items, which mostly praise the zip and complain
// of the strap. Only held-out sentences have the word "secret".
func randomCorpus(seed uint64, users int) *corpus.Corpus {
	random, c := rand.New(rand.NewPCG(seed, 0)), new(corpus.Corpus)
	filler := strings.Fields("the this very quite after weeks school trip rain daily")
	for u := range users {
		for item := range 3 {
			split := corpus.Split((u + item) % 5 / 2 * (u % 2))
			c.Reviews = append(c.Reviews, corpus.Review{User: fmt.Sprint("u", u), Item: fmt.Sprint("i", item), Rating: float64(1 + random.IntN(5)), Rated: true, Split: split})
			for s := range 1 + random.IntN(4) {
				m := corpus.Mention{Review: len(c.Reviews) - 1, Offset: s, Aspect: aspects[random.IntN(len(aspects))], Polarity: int8(random.IntN(3) - 1)}
				if usual, has := map[string]int8{"zip": 1, "strap": -1}[m.Aspect]; has && random.IntN(8) > 0 {
					m.Polarity = usual
				}
				m.Opinion = [][]string{{"flimsy", "poor"}, {"blue", "new"}, {"sturdy", "fine"}}[m.Polarity+1][random.IntN(2)]
				if split != corpus.Train {
					m.Opinion = "secret"
				}
				m.Text = m.Opinion + " " + m.Aspect
				for range random.IntN(5) {
					m.Text += " " + filler[random.IntN(len(filler))]
				}
				c.Mentions = append(c.Mentions, m)
			}
		}
	}
	return c
}

func vectorsOf(it *item) []tfidf.Vector {
	var texts []string
	for _, s := range it.sentences {
		texts = append(texts, s.Text)
	}
	_, vectors := tfidf.Fit(texts)
	return vectors
}

func TestTextRankSolvesItsEquations(t *testing.T) {
	for seed := range uint64(10) {
		vectors := append(vectorsOf(NewLibrary(randomCorpus(seed, 8)).items["i0"]), nil, tfidf.Vector{{Term: 99, Weight: 1}})
		n := len(vectors)
		system := mat.NewDense(n, n, nil)
		for j := range n {
			column := make([]float64, n)
			for i := range n {
				if i != j {
					column[i] = tfidf.Cosine(vectors[i], vectors[j])
				}
			}
			if degree := floats.Sum(column); degree > 0 {
				floats.Scale(-damping/degree, column)
			}
			column[j] = 1
			system.SetCol(j, column)
		}
		var want mat.VecDense
		if err := want.SolveVec(system, mat.NewVecDense(n, slices.Repeat([]float64{1 - damping}, n))); err != nil {
			t.Fatal(err)
		}
		if got := textRank(vectors); !floats.EqualApprox(got, want.RawVector().Data, 1e-6) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want.RawVector().Data)
		}
	}
}

func aspectOf(s Sentence) (aspect string, polarity int) {
	for aspect, polarity = range s.Polarities {
		break // each sentence of randomCorpus has one
	}
	return aspect, polarity
}

// distribution returns the shares of some sentences by demanded aspect and polarity.
func distribution(it *item, sentences []int, demand map[string]int) []float64 {
	shares := make([]float64, 3*len(aspects))
	for _, i := range sentences {
		if aspect, polarity := aspectOf(it.sentences[i]); demand == nil || demand[aspect] > 0 {
			shares[3*slices.Index(aspects, aspect)+polarity+1]++
		}
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}

func TestEachMethodShowsItsBestReview(t *testing.T) {
	demand := map[string]int{"zip": 2, "price": 1}
	for seed := range uint64(30) {
		l := NewLibrary(randomCorpus(seed, 12))
		it := l.items["i1"]
		vectors, all := vectorsOf(it), slices.Concat(it.reviews...)
		distance := func(demand map[string]int) func([]int) float64 {
			return func(review []int) float64 {
				d := floats.Distance(distribution(it, review, demand), distribution(it, all, demand), 2)
				return map[bool]float64{true: 9, false: d}[math.IsNaN(d)]
			}
		}
		for name, m := range map[string]struct {
			explain Method
			cost    func(review []int) float64
		}{
			"characteristic":  {l.Characteristic(), distance(nil)},
			"characteristic+": {l.CharacteristicPlus(), distance(demand)},
			"comprehensive": {l.Comprehensive(), func(review []int) (unmet float64) {
				for aspect, n := range demand {
					unmet += float64(max(0, n-len(slices.DeleteFunc(slices.Clone(review), func(i int) bool { return !slices.Contains(it.byAspect[aspect], i) }))))
				}
				return unmet
			}},
			"representative": {l.Representative(), func(review []int) (cost float64) {
				for _, other := range all {
					aspect, _ := aspectOf(it.sentences[other])
					nearest := 1.0
					for _, own := range review {
						if slices.Contains(it.byAspect[aspect], own) {
							nearest = min(nearest, (1-tfidf.Cosine(vectors[own], vectors[other]))/2)
						}
					}
					cost += nearest
				}
				return cost
			}},
		} {
			got := m.explain(Request{Item: "i1", Demand: demand, Length: 9})
			shown := it.reviews[slices.IndexFunc(it.reviews, func(r []int) bool { return it.sentences[r[0]].Reviewer == got[0].Reviewer })]
			best := slices.MinFunc(it.reviews, func(a, b []int) int { return cmp.Compare(m.cost(a), m.cost(b)) })
			if len(got) != len(shown) || m.cost(shown) > m.cost(best)+1e-9 {
				t.Errorf("seed %d: %s shows %v at cost %v, and the best is %v", seed, name, got, m.cost(shown), m.cost(best))
			}
		}
	}
}

func TestShortenedReviewKeepsWhatMeetsTheDemand(t *testing.T) {
	c := &corpus.Corpus{Reviews: []corpus.Review{{User: "u", Item: "i"}}}
	for _, aspect := range aspects {
		c.Mentions = append(c.Mentions, corpus.Mention{Text: "fine " + aspect, Aspect: aspect})
	}
	got := NewLibrary(c).Comprehensive()(Request{Item: "i", Demand: map[string]int{"price": 1, "strap": 1}, Length: 2})
	if len(got) != 2 || got[0].Text != "fine strap" || got[1].Text != "fine price" {
		t.Errorf("got %v", got)
	}
}

func TestReviewsGathersTheMentionsOfASentence(t *testing.T) {
	c := &corpus.Corpus{Reviews: []corpus.Review{{User: "quiet"}, {User: "u"}}}
	const text = "good zip &amp; bad strap"
	got := Reviews(c, []corpus.Mention{{Review: 1, Text: text, Aspect: "zip", Polarity: 1}, {Review: 1, Text: text, Aspect: "strap", Polarity: -1}})
	want := [][]Sentence{nil, {{Text: "good zip & bad strap", Reviewer: "u", Review: 2, Polarities: map[string]int{"zip": 1, "strap": -1}}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func templates(t *testing.T, c *corpus.Corpus) (efm, mter Method) {
	t.Helper()
	efm, err := EFM(t.Context(), c, 1)
	if err == nil {
		mter, err = MTER(t.Context(), c, 1)
	}
	if err != nil {
		t.Fatal(err)
	}
	return efm, mter
}

func TestMethodsKeepToTrainAndToTheLength(t *testing.T) {
	c := randomCorpus(1, 40)
	l := NewLibrary(c)
	efm, mter := templates(t, c)
	for i, explain := range []Method{efm, mter, l.TextRank(), l.Representative(), l.Comprehensive(), l.Characteristic(), l.CharacteristicPlus(), l.Random(1), profileOf(c)} {
		for length := range 5 {
			r := Request{User: "u1", Item: "i2", Demand: map[string]int{"zip": 2, "strap": 1, "price": 1}, Length: length}
			got := explain(r)
			if len(got) > length || len(got) < min(length, 2) || strings.Contains(fmt.Sprint(got), "secret") || !reflect.DeepEqual(got, explain(r)) {
				t.Errorf("method %d at length %d gives %v, and then %v", i, length, got, explain(r))
			}
			r.User, r.Item = "stranger", "unknown"
			if got := explain(r); i >= 2 && got != nil {
				t.Errorf("method %d finds %v of an unknown item", i, got)
			}
		}
	}
}

func TestTemplatesSayWhatTheirModelsPredict(t *testing.T) {
	efm, mter := templates(t, randomCorpus(2, 60))
	r := Request{User: "u2", Item: "i0", Demand: map[string]int{"zip": 2, "strap": 1}, Length: 3}
	said := fmt.Sprint(efm(r))
	if strings.Count(said, "zip, on which this product performs well") != 1 || !strings.Contains(said, "strap, on which this product performs poorly") {
		t.Errorf("EFM says %s", said)
	}
	if said := fmt.Sprint(mter(r)); !strings.Contains(said, "Its zip is sturdy.") || !strings.Contains(said, "Its zip is fine.") {
		t.Errorf("MTER says %s", said)
	}
}

func TestRandomDrawsEveryCandidate(t *testing.T) {
	l := NewLibrary(randomCorpus(3, 8))
	drawn := map[string]bool{}
	for seed := range uint64(200) {
		s := l.Random(seed)(Request{Item: "i0", Demand: map[string]int{"zip": 1}, Length: 1})[0]
		drawn[s.Reviewer+s.Text] = true
	}
	if want := l.Candidates("i0", "zip"); len(drawn) != want || want < 2 {
		t.Errorf("drew %d of %d candidates", len(drawn), want)
	}
}

func TestSampledRepresentationCostsAreNearTheTrueOnes(t *testing.T) {
	it := NewLibrary(randomCorpus(1, 2000)).items["i0"]
	if n := len(it.byAspect["zip"]); n <= representationSample {
		t.Fatalf("%d sentences are too few to be sampled", n)
	}
	vectors := vectorsOf(it)
	for r, got := range it.representationCosts(vectors)[:50] {
		want := 0.0
		for _, sentences := range it.byAspect {
			own := slices.DeleteFunc(slices.Clone(sentences), func(s int) bool { return it.reviewOf[s] != r })
			for _, other := range sentences {
				nearest := 1.0
				for _, s := range own {
					nearest = min(nearest, (1-tfidf.Cosine(vectors[s], vectors[other]))/2)
				}
				want += nearest
			}
		}
		if math.Abs(got-want) > 0.005*want {
			t.Errorf("review %d costs %v, want %v", r, got, want)
		}
	}
}
