package models

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

const syntheticAspects = 6

// synthetic returns reviews in which user u cares most for aspect u mod 6, every
// third user is harsh, and item i is bad at aspect i mod 6. Users stay within
// the odd or the even items.
func synthetic(users, items int) *corpus.Corpus {
	rng, c := rand.New(rand.NewPCG(1, 0)), new(corpus.Corpus)
	for u := range users {
		for k, half := range rng.Perm(items / 2)[:10] {
			i, stars := 2*half+u%2, 3.0
			for a := range syntheticAspects {
				if a != u%syntheticAspects && rng.IntN(3) > 0 {
					continue
				}
				odds := 2.5
				if a == i%syntheticAspects {
					odds -= 4
				}
				if u%3 == 0 {
					odds -= 1.5
				}
				m := corpus.Mention{Review: len(c.Reviews), Aspect: fmt.Sprint("a", a), Opinion: "bad", Polarity: -1}
				if rng.Float64() < sigmoid(odds) {
					m.Opinion, m.Polarity = "good", 1
				}
				c.Mentions, stars = append(c.Mentions, m), stars+float64(m.Polarity)
			}
			c.Reviews = append(c.Reviews, corpus.Review{
				User: fmt.Sprint("u", u), Item: fmt.Sprint("i", i), Rating: clamp(stars, 1, 5), Rated: true,
				Time: int64(k), Split: corpus.Split(max(0, k/2-2)),
			})
		}
	}
	return c
}

func mustFit(tb testing.TB, c *corpus.Corpus, opts Options) *Fitted {
	tb.Helper()
	f, err := Fit(tb.Context(), c, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "z.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// eachKind runs a test with the options of each kind of model. The table knows c's first review.
func eachKind(t *testing.T, c *corpus.Corpus, test func(*testing.T, Options)) {
	r := c.Reviews[0]
	path := writeFile(t, fmt.Sprintf("user,item,aspect,z\n%s,%s,a0,2.5\n%[1]s,%[2]s,a1,-1\n", r.User, r.Item))
	for _, opts := range []Options{{Kind: Calibrated}, {Kind: EFM}, {Kind: MTER, Iterations: 300}, {Kind: Table, Import: path}} {
		t.Run(string(opts.Kind), func(t *testing.T) { test(t, opts) })
	}
}

// outputs returns all that m says of a user and an item, and checks its ranges.
func outputs(t *testing.T, m Model, user, item *Params) []float64 {
	t.Helper()
	aspects := []Aspect{Unknown, math.MaxInt32}
	for a := range m.Aspects() {
		aspects = append(aspects, Aspect(a))
	}
	n := len(aspects)
	predictions, all := make([]Prediction, n), make([]float64, 2*n+2)
	m.Predict(predictions, user, item, aspects)
	m.Care(all, user, item, aspects)
	m.Taste(all[n:], user, item, aspects)
	m.Scores(all[2*n:], user, []*Params{item})
	all[2*n+1], _ = m.Rating(user, item)
	for k, p := range predictions {
		if !(p.Probability >= 0 && p.Probability <= 1 && all[k] >= 0 && all[k] <= 1) || p.Sentiment != 2*p.Probability-1 {
			t.Fatalf("aspect %d has %+v and the care %v", aspects[k], p, all[k])
		}
		all = append(all, p.Z, p.Probability)
	}
	for _, x := range all {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			t.Fatalf("not all of %v are finite", all)
		}
	}
	return all
}

func predictOne(m Model, user, item *Params, aspect string) Prediction {
	var p [1]Prediction
	m.Predict(p[:], user, item, []Aspect{m.Aspect(aspect)})
	return p[0]
}

// reviewsBy returns a user's train reviews, to fold in.
func reviewsBy(c *corpus.Corpus, f *Fitted, user string) (reviews []Review) {
	for k, r := range c.Reviews {
		if r.User == user && r.Split == corpus.Train {
			own := Review{Item: f.Items[r.Item], Rating: r.Rating, Rated: r.Rated}
			for _, m := range c.Mentions {
				if m.Review == k {
					own.Mentions = append(own.Mentions, m)
				}
			}
			reviews = append(reviews, own)
		}
	}
	return reviews
}
