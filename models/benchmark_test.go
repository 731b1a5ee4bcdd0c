package models

import (
	"fmt"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cornac"
	"github.com/seer-toolkit/seer/internal/cputime"
	"github.com/seer-toolkit/seer/internal/realdata"
)

func toysWithSplit(tb testing.TB) *corpus.Corpus {
	c, _, err := cornac.ReadData(tb.Context(), cornac.Files{
		Ratings: realdata.Path(tb, "toy/ratings-train.txt.gz"),
		Tuples:  realdata.Path(tb, "toy/tuples.txt.gz"),
		Triples: realdata.Path(tb, "toy/triples-test.csv.gz"),
	})
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

// toys returns all the train reviews of the toy data.
func toys(b *testing.B) *corpus.Corpus {
	c := toysWithSplit(b)
	for k, r := range c.Reviews {
		if r.Split == corpus.Validation {
			c.Reviews[k].Split = corpus.Train
		}
	}
	return c.Only(corpus.Train)
}

// BenchmarkTraining reports the CPU time of one whole fit of N iterations, given -benchtime Nx.
// scripts/bench_sentiment.py reads it.
func BenchmarkTraining(b *testing.B) {
	c := toys(b)
	for _, kind := range []Kind{EFM, MTER} {
		b.Run(string(kind), func(b *testing.B) {
			before := cputime.Spent()
			mustFit(b, c, Options{Kind: kind, Iterations: b.N})
			b.ReportMetric((cputime.Spent() - before).Seconds(), "cpu-s")
		})
	}
}

func BenchmarkFitDefault(b *testing.B) {
	for _, users := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(10*users, "-reviews"), func(b *testing.B) {
			c := synthetic(users, 1000)
			for b.Loop() {
				mustFit(b, c, Options{})
			}
		})
	}
}

// BenchmarkRequest times each call on 300 aspects.
func BenchmarkRequest(b *testing.B) {
	c := toys(b)
	aspects, numbers, predictions := make([]Aspect, 300), make([]float64, 300), make([]Prediction, 300)
	for a := range aspects {
		aspects[a] = Aspect(a)
	}
	for _, opts := range []Options{{Kind: Calibrated}, {Kind: EFM, Iterations: 2}, {Kind: MTER, Iterations: 2}} {
		f := mustFit(b, c, opts)
		if m, ok := f.Model.(*calibrated); ok {
			m.blendWeight = 1 // as with validation
		}
		user, item := f.Users[c.Reviews[0].User], f.Items[c.Reviews[0].Item]
		run := func(name string, call func()) {
			b.Run(string(opts.Kind)+"/"+name, func(b *testing.B) {
				for b.Loop() {
					call()
				}
			})
		}
		run("Predict", func() { f.Model.Predict(predictions, user, item, aspects) })
		run("Taste", func() { f.Model.Taste(numbers, user, item, aspects) })
		run("Care", func() { f.Model.Care(numbers, user, item, aspects) })
	}
}
