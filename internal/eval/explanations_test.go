package eval

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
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

// scoresOf has NaN for a measure that does not apply.
func scoresOf(a Answer, measures ...Measure) (scores []float64) {
	for _, m := range measures {
		score, applies := a.Scores[m]
		if !applies {
			score = math.NaN()
		}
		scores = append(scores, score)
	}
	return scores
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
	demand := map[string]int{"zip": 1, "strap": 2, "rain_cover": 1}
	e := &Experiment{
		tree:   tree.Extend([]string{"zip", "zips", "puller", "strap", "rain_cover"}),
		claims: map[claim]bool{{"a", "zip", 1}: true, {"a", "strap", -1}: true, {"b", "zip", -1}: true},
	}
	m := e.newScorer(&Case{Request: baseline.Request{Item: "a", Demand: demand, Length: 4}, Discussed: demand, verdicts: map[string]int{"zip": 2, "strap": -1}})
	filler := saying("Good puller, for a strap.", "puller", 1)
	filler.Filled = true
	both, none := saying("The straps hide a zip.", "strap", 0), math.NaN()
	for name, c := range map[string]struct {
		sentences []baseline.Sentence
		want      [5]float64 // coverage, with the hierarchy, agreement, recall, attested
	}{
		"silence":                  {nil, [5]float64{0, 0, none, 0, none}},
		"a filler":                 {[]baseline.Sentence{filler}, [5]float64{0, 0, none, 0, 0}},
		"half attested":            {[]baseline.Sentence{saying("Bad zip.", "zip", -1), saying("Bad strap.", "strap", -1), saying("Bad strap.", "strap", -1)}, [5]float64{0.5, 0.5, 0.5, 0.5, 0.5}},
		"a plural and a phrase":    {[]baseline.Sentence{saying("Fine ZIPS!", "zips", 1), saying("Two rain-covers.", "bag", 0)}, [5]float64{0.5, 0.5, 1, 0.5, 1}},
		"part of a word":           {[]baseline.Sentence{saying("A zipline in the rain.", "bag", 1)}, [5]float64{0, 0, none, 0, 0}},
		"a repeat":                 {[]baseline.Sentence{saying("Bad strap.", "strap", -1), saying("Bad strap.", "strap", -1)}, [5]float64{0.25, 0.25, 1, 0.5, 1}},
		"more than the demand":     {[]baseline.Sentence{saying("Bad zip.", "zip", -1), saying("Red zip.", "zip", 0)}, [5]float64{0.25, 0.25, 0, 0, 0}},
		"two aspects in one":       {[]baseline.Sentence{both}, [5]float64{0.25, 0.25, 0, 0, none}},
		"one must make way":        {[]baseline.Sentence{both, saying("Bad strap.", "strap", -1), saying("Poor strap.", "strap", -1)}, [5]float64{0.75, 0.75, 1, 0.5, 1}},
		"a part, by the tree only": {[]baseline.Sentence{saying("Good puller.", "puller", 1)}, [5]float64{0, 0.25, none, 0, 0}},
	} {
		got := scoresOf(m.score(Answer{Sentences: c.sentences}), Coverage, HierarchyCoverage, PolarityAgreement, PolarityRecall, Attested)
		if slices.Compare(got, c.want[:]) != 0 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAnEditIsJudgedByItsNewOpinion(t *testing.T) {
	e := Experiment{usualPolarities: usualPolarities(&corpus.Corpus{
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

// trainedOn returns the experiment of a model after one epoch.
func trainedOn(tb testing.TB, reviews io.Reader) *Experiment {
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
	data, err := Load(tb.Context(), bundle.Of(model), DefaultSample)
	if err != nil {
		tb.Fatal(err)
	}
	e, err := NewExperiment(tb.Context(), model, data)
	if err != nil {
		tb.Fatal(err)
	}
	return e
}

func explanationScores(tb testing.TB, e *Experiment, opts ExplanationOptions) *ExplanationScores {
	tb.Helper()
	s, err := e.Explanations(tb.Context(), opts)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAReviewOverTheDemandLimitGetsNoExplanation(t *testing.T) {
	e := trainedOn(t, sample.Reviews())
	requests := make([]baseline.Request, 2)
	for i, n := range []int{seer.MaxDemand + 1, 1} {
		requests[i] = baseline.Request{Item: sample.Item, Demand: map[string]int{"strap": n}, Length: n}
	}
	answers, err := e.ask(t.Context(), requests, seer.Options{})
	if err != nil || len(answers[0].Sentences) != 0 || len(answers[1].Sentences) != 1 {
		t.Errorf("got %+v, %v", answers, err)
	}
}

func TestExplanationsOfTheSample(t *testing.T) {
	e := trainedOn(t, sample.Reviews())
	s := explanationScores(t, e, ExplanationOptions{})
	splits := map[[2]string]corpus.Split{}
	for _, r := range e.Corpus.Reviews {
		splits[[2]string{r.User, r.Item}] = r.Split
	}
	for _, one := range s.Cases {
		direct, err := e.model.Explain(t.Context(), seer.Request{User: one.User, Item: one.Item, Demand: one.Demand, Options: seer.Options{Fill: true}})
		if err != nil || direct.Text() != one.Answers[0].Text() || splits[[2]string{one.User, one.Item}] != corpus.Test {
			t.Fatalf("%+v is not the product's answer to a test review: %v, %v", one, direct, err)
		}
		for i, a := range one.Answers {
			if len(a.Sentences) > one.Length {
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
	if again := explanationScores(t, e, ExplanationOptions{}); asJSON(t, again.Methods) != asJSON(t, s.Methods) {
		t.Error("one thread gives other figures")
	}
	if alone := explanationScores(t, e, ExplanationOptions{Methods: []string{"textrank"}}).Methods; len(alone) != 1 ||
		asJSON(t, alone["textrank"].Values) != asJSON(t, s.Methods["textrank"].Values) || alone["textrank"].PValues != nil {
		t.Errorf("alone, TextRank gives %+v", alone["textrank"])
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := e.Explanations(stopped, ExplanationOptions{Methods: []string{Product}}); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped run gives %v", err)
	}
	for i := range e.Corpus.Reviews {
		e.Corpus.Reviews[i].Rated = false
	}
	if unrated := explanationScores(t, e, ExplanationOptions{}); len(unrated.Skipped) != 2 || len(unrated.Names) != len(s.Names)-2 {
		t.Errorf("without ratings it runs %q and skips %q", unrated.Names, unrated.Skipped)
	}
}

func musicModel(tb testing.TB) *Experiment {
	file, err := os.Open(realdata.Path(tb, "music/profile.csv.gz"))
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	return trainedOn(tb, file)
}

func TestExplanationsOfMusic(t *testing.T) {
	e := musicModel(t)
	s := explanationScores(t, e, ExplanationOptions{Seed: 1})
	// The figures of an independent implementation. It breaks ties in another way.
	bare, random := s.Methods[PaperBare], s.Methods["random"]
	near := func(got Figure, want, tolerance float64) bool { return math.Abs(float64(got)-want) <= tolerance }
	if s.Reviews != 1066 || s.ExactReviews != 575 || !near(bare.Values[Coverage], 0.343, 0.001) ||
		!near(bare.Values[RougeL], 0.0795, 0.002) || !near(bare.Exact.Values[RougeL], 0.1474, 0.003) || !near(random.Exact.Values[RougeL], 0.1374, 0.004) {
		t.Errorf("%d reviews, %d exact; the paper's selection has %v and %v, and random %v", s.Reviews, s.ExactReviews, bare.Values, bare.Exact.Values, random.Exact.Values)
	}
	if filled, unfilled := s.Methods[Product].Values, s.Methods[NoFill].Values; filled[RougeL] < 0.131 || unfilled[Coverage] < 0.52 || unfilled[RougeL] < 0.104 || unfilled[AttestedInTrain] < 0.98 {
		t.Errorf("the product has %v, and with no fill %v", filled, unfilled)
	}
	if ours := explanationScores(t, e, ExplanationOptions{Demand: Automatic, Seed: 1}).Methods[Product].Values; ours[Similarity] < 0.08 || ours[OwnUserWins] < 0.49 || ours[SameAsOther] > 0.5 {
		t.Errorf("with the automatic demand it has %v", ours)
	}
}

func BenchmarkExplanationsOfMusic(b *testing.B) {
	e := musicModel(b)
	for b.Loop() {
		explanationScores(b, e, ExplanationOptions{})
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
