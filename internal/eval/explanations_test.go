package eval

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/realdata"
	"github.com/seer-toolkit/seer/internal/sample"
	"github.com/seer-toolkit/seer/train"
)

func saying(text, aspect string, polarity int) baseline.Sentence {
	return baseline.Sentence{Text: text, Reviewer: text, Polarities: map[string]int{aspect: polarity}}
}

func TestMeasuresOfKnownAnswers(t *testing.T) {
	outline := filepath.Join(t.TempDir(), "outline.txt")
	if err := os.WriteFile(outline, []byte("bag\n  zip\n    puller\n  strap\n  rain cover\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	tree, err := hierarchy.ReadOutline(outline)
	if err != nil {
		t.Fatal(err)
	}
	m := newScorer(&Case{
		Request:  baseline.Request{Demand: map[string]int{"zip": 1, "strap": 2, "rain_cover": 1}, Length: 4},
		verdicts: map[string]int{"zip": 2, "strap": -1},
	}, tree.Extend([]string{"zip", "zips", "puller", "strap", "rain_cover"}))
	both, none := saying("The straps hide a zip.", "strap", 0), math.NaN()
	for name, c := range map[string]struct {
		sentences []baseline.Sentence
		want      [4]float64 // coverage, with the hierarchy, agreement, recall
	}{
		"silence":                  {nil, [4]float64{0, 0, none, 0}},
		"a plural and a phrase":    {[]baseline.Sentence{saying("Fine ZIPS!", "zips", 1), saying("Two rain-covers.", "bag", 0)}, [4]float64{0.5, 0.5, 1, 0.5}},
		"part of a word":           {[]baseline.Sentence{saying("A zipline in the rain.", "bag", 1)}, [4]float64{0, 0, none, 0}},
		"a repeat":                 {[]baseline.Sentence{saying("Bad strap.", "strap", -1), saying("Bad strap.", "strap", -1)}, [4]float64{0.25, 0.25, 1, 0.5}},
		"more than the demand":     {[]baseline.Sentence{saying("Bad zip.", "zip", -1), saying("Red zip.", "zip", 0)}, [4]float64{0.25, 0.25, 0, 0}},
		"two aspects in one":       {[]baseline.Sentence{both}, [4]float64{0.25, 0.25, 0, 0}},
		"one must make way":        {[]baseline.Sentence{both, saying("Bad strap.", "strap", -1), saying("Poor strap.", "strap", -1)}, [4]float64{0.75, 0.75, 1, 0.5}},
		"a part, by the tree only": {[]baseline.Sentence{saying("Good puller.", "puller", 1)}, [4]float64{0, 0.25, none, 0}},
	} {
		s := m.score(c.sentences).Scores
		got := []float64{s.Coverage, s.HierarchyCoverage, s.PolarityAgreement, s.PolarityRecall}
		if slices.Compare(got, c.want[:]) != 0 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAnEditIsJudgedByItsNewOpinion(t *testing.T) {
	e := experiment{usualPolarities: usualPolarities(&corpus.Corpus{
		Reviews: []corpus.Review{{}, {Split: corpus.Test}},
		Mentions: []corpus.Mention{
			{Opinion: "good", Polarity: 1}, {Opinion: "bad", Polarity: 1, Negated: true}, {Opinion: "first"}, {Review: 1, Opinion: "first", Polarity: 1},
		},
	})}
	for _, s := range []struct {
		from, to   string
		said, want int8
	}{{"good", "bad", 1, -1}, {"good", "first", 1, 0}, {"bad", "good", 1, -1}, {"first", "good", 0, 1}} {
		if got := e.editedPolarity(&seer.Sentence{OriginalOpinion: s.from, Opinion: s.to, Sentiment: s.said}); got != int(s.want) {
			t.Errorf("%+v: got %d", s, got)
		}
	}
}

// trainedOn returns a model after one epoch, with its corpus.
func trainedOn(tb testing.TB, reviews io.Reader) (*seer.Model, *corpus.Corpus) {
	tb.Helper()
	dir, opts := filepath.Join(tb.TempDir(), "model"), train.Options{Seed: 1}
	opts.Network.Epochs = 1
	if err := train.FitReader(tb.Context(), reviews, dir, opts); err != nil {
		tb.Fatal(err)
	}
	model, err := seer.Open(dir, seer.TrainOnly())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = model.Close() })
	c, err := bundle.Of(model).Corpus()
	if err != nil {
		tb.Fatal(err)
	}
	return model, c
}

func explanationScores(tb testing.TB, model *seer.Model, c *corpus.Corpus, opts ExplanationOptions) *ExplanationScores {
	tb.Helper()
	s, err := Explanations(tb.Context(), model, c, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func TestAReviewOverTheDemandLimitGetsNoExplanation(t *testing.T) {
	model, c := trainedOn(t, sample.Reviews())
	cases := make([]Case, 2)
	for i, n := range []int{seer.MaxDemand + 1, 1} {
		cases[i].Request = baseline.Request{Item: c.Reviews[0].Item, Demand: map[string]int{"product": n}, Length: n}
	}
	answers, err := (&experiment{model: model}).ask(t.Context(), cases, seer.Options{})
	if err != nil || len(answers[0].Sentences) != 0 || len(answers[1].Sentences) != 1 {
		t.Errorf("got %+v, %v", answers, err)
	}
}

func TestExplanationsOfTheSample(t *testing.T) {
	model, c := trainedOn(t, sample.Reviews())
	s := explanationScores(t, model, c, ExplanationOptions{})
	splits := map[[2]string]corpus.Split{}
	for _, r := range c.Reviews {
		splits[[2]string{r.User, r.Item}] = r.Split
	}
	for _, one := range s.Cases {
		direct, err := model.Explain(t.Context(), seer.Request{User: one.User, Item: one.Item, Demand: one.Demand})
		if err != nil || direct.Text() != one.Answers[0].Text() || splits[[2]string{one.User, one.Item}] != corpus.Test {
			t.Fatalf("%+v is not the product's answer to a test review: %v, %v", one, direct, err)
		}
		for i, a := range one.Answers {
			if a.FullLength != nil && (len(a.Sentences) > len(direct.Sentences) || len(a.FullLength.Sentences) > one.Length) {
				t.Errorf("%s is too long: %+v", s.Names[i], a)
			}
			for _, sentence := range a.Sentences {
				if splits[[2]string{sentence.Reviewer, one.Item}] != corpus.Train {
					t.Errorf("%s shows the held-out %q", s.Names[i], sentence.Text)
				}
			}
		}
	}
	if v := s.Solvers; v.Coverage != 1 || v.ExcessCost < -sameCost || v.Proven != 1 || v.Instances != s.ExactReviews {
		t.Errorf("the solvers compare as %+v on %d reviews", v, s.ExactReviews)
	}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if again := explanationScores(t, model, c, ExplanationOptions{}); !reflect.DeepEqual(again.Methods, s.Methods) {
		t.Error("one thread gives other figures")
	}
	if alone := explanationScores(t, model, c, ExplanationOptions{Methods: []string{"textrank"}}).Methods; len(alone) != 1 ||
		alone["textrank"].Measures != s.Methods["textrank"].Measures || alone["textrank"].PValues != nil {
		t.Errorf("alone, TextRank gives %+v", alone["textrank"])
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Explanations(stopped, model, c, ExplanationOptions{Methods: []string{Product}}); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped run gives %v", err)
	}
	for i := range c.Reviews {
		c.Reviews[i].Rated = false
	}
	if unrated := explanationScores(t, model, c, ExplanationOptions{}); len(unrated.Skipped) != 2 || len(unrated.Names) != len(s.Names)-2 {
		t.Errorf("without ratings it runs %q and skips %q", unrated.Names, unrated.Skipped)
	}
}

func musicModel(tb testing.TB) (*seer.Model, *corpus.Corpus) {
	file, err := os.Open(realdata.Path(tb, "music/profile.csv.gz"))
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	return trainedOn(tb, file)
}

func TestExplanationsOfMusic(t *testing.T) {
	model, c := musicModel(t)
	s := explanationScores(t, model, c, ExplanationOptions{Seed: 1})
	// The figures of an independent implementation. It breaks ties in another way.
	bare, random := s.Methods[PaperBare], s.Methods["random"]
	if s.Reviews != 1066 || s.ExactReviews != 575 || math.Abs(bare.Coverage-0.343) > 0.001 ||
		math.Abs(bare.RougeL-0.0795) > 0.002 || math.Abs(bare.Exact.RougeL-0.1474) > 0.003 || math.Abs(random.Exact.RougeL-0.1374) > 0.004 {
		t.Errorf("%d reviews, %d exact; the paper's selection has %+v and %+v, and random %+v", s.Reviews, s.ExactReviews, bare.Measures, bare.Exact.Measures, random.Exact.Measures)
	}
	for _, name := range s.Names[1:] {
		if p := s.Methods[name].PValues.RougeL; p >= 0.05 {
			t.Errorf("the product is not ahead of %s: p = %.3f", name, p)
		}
	}
	if ours, theirs := s.Methods[Product], s.Methods[PaperILP]; ours.Coverage < 0.52 || ours.RougeL < 0.108 || ours.PolarityAgreement < 0.66 {
		t.Errorf("the product has %+v, and the paper %+v", ours.Measures, theirs.Measures)
	}
}

func BenchmarkExplanationsOfMusic(b *testing.B) {
	model, c := musicModel(b)
	for b.Loop() {
		explanationScores(b, model, c, ExplanationOptions{})
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/evaluation")
}

func TestALargeItemIsSampled(t *testing.T) {
	var cases []Case
	for i, item := range strings.Fields("a b b b b b b c c") {
		cases = append(cases, Case{Request: baseline.Request{Item: item, Length: i}})
	}
	kept, leftOut := samplePerItem(cases, 2)
	var places []int
	for _, c := range kept {
		places = append(places, c.Length)
	}
	if !slices.Equal(places, []int{0, 1, 4, 7, 8}) || leftOut != 4 {
		t.Errorf("kept %v, and left out %d", places, leftOut)
	}
}
