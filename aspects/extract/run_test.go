package extract

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/realdata"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// sample is a corpus under construction, in which each review has a user of its own.
type sample struct {
	reviews []corpus.Review
	texts   []string
}

func (s *sample) add(times int, r corpus.Review, text string) {
	for range times {
		r.User = fmt.Sprint("u", len(s.reviews))
		s.reviews, s.texts = append(s.reviews, r), append(s.texts, text)
	}
}

func (s *sample) learn(t *testing.T, opts Options) *Extractor {
	t.Helper()
	result, err := run(t.Context(), s.reviews, inMemory(s.texts), opts, func(corpus.Mention) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	// What is learnt must survive being saved.
	var learnt Learnt
	saved, err := json.Marshal(result.Learnt)
	if err = errors.Join(err, json.Unmarshal(saved, &learnt)); err != nil {
		t.Fatal(err)
	}
	return New(learnt)
}

func rated(rating float64, split corpus.Split) corpus.Review {
	return corpus.Review{Rating: rating, Rated: true, Split: split}
}

func TestTrainRatingsDecideRelativeAdjectives(t *testing.T) {
	const text = "The skillet is heavy; the lid is heavy; the sleeve is long; the hose is long."
	const unlearnt = "skillet heavy-, lid heavy-, sleeve long+, hose long+"
	for _, c := range []struct {
		low, high float64
		split     corpus.Split
		want      string
	}{
		{1, 5, corpus.Train, "skillet heavy+, lid heavy-, sleeve long-, hose long+"},
		{-40, 0.5, corpus.Train, "skillet heavy+, lid heavy-, sleeve long-, hose long+"},
		{3, 3, corpus.Train, unlearnt},
		{1, 5, corpus.Validation, unlearnt},
		{1, 5, corpus.Test, unlearnt},
	} {
		var s sample
		s.add(20, rated(c.high, corpus.Train), "The finish is great.")
		s.add(20, rated(c.low, corpus.Train), "The finish is awful.")
		s.add(10, rated(c.high, c.split), "The skillet is heavy. The hose is long.")
		s.add(10, rated(c.low, c.split), "The lid is heavy. The sleeve is long.")
		if got := brief(s.learn(t, Options{}).Mentions(text)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestCorpusDecidesAspects(t *testing.T) {
	var s sample
	s.add(2000, corpus.Review{}, "The spout is great and the steel lid is sturdy.")
	s.add(100, corpus.Review{}, "This kettle is great. I think Acme is great.")
	s.add(1, corpus.Review{}, "The gasket is bad. The side spout is bad. The rivet is bad.")
	e := s.learn(t, Options{Custom: lexicon.Custom{Aspects: []string{"rivet"}}})
	for text, want := range map[string]string{
		"The steel lid is bad.":  "steel_lid bad-",
		"The side spout is bad.": "spout bad-",
		"The gasket is bad.":     "",
		"The rivet is bad.":      "rivet bad-",
		"The kettle is ugly.":    "? ugly-",
		"Acme is great.":         "? great+",
	} {
		if got := brief(e.Mentions(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSmallCorpusKeepsItsAspects(t *testing.T) {
	texts := append(slices.Repeat([]string{"This cable is great."}, 19), "The plug is flimsy.")
	mentions, err := FromTexts(t.Context(), texts, Options{})
	if want := strings.Repeat("cable great+, ", 19) + "plug flimsy-"; err != nil || brief(mentions) != want {
		t.Errorf("got %q, %v", brief(mentions), err)
	}
}

func TestOrderIsTheSameOnAnyNumberOfCores(t *testing.T) {
	texts := make([]string, 10*shardReviews+1)
	for i := range texts {
		texts[i] = strings.Repeat("The lid is great. ", i%7)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var want []int
	for i := range texts {
		want = append(want, slices.Repeat([]int{i}, i%7)...)
	}
	for _, cores := range []int{1, 8} {
		runtime.GOMAXPROCS(cores)
		mentions, err := FromTexts(t.Context(), texts, Options{})
		got := make([]int, len(mentions))
		for i, m := range mentions {
			got[i] = m.Review
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%d cores: the mentions are out of order, or %v", cores, err)
		}
	}
}

func TestRunStops(t *testing.T) {
	var s sample
	s.add(20*shardReviews, corpus.Review{}, "The lid is great.")
	full := errors.New("disk full")
	if _, err := run(t.Context(), s.reviews, inMemory(s.texts), Options{}, func(corpus.Mention) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := FromTexts(ctx, s.texts, Options{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func loadMusic(tb testing.TB) *corpus.Input {
	tb.Helper()
	in, err := corpus.Load(tb.Context(), []string{realdata.Path(tb, "music/reviews.json.gz")}, corpus.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { in.Close() })
	return in
}

func TestExtractorAgreesWithItsRunOnRealReviews(t *testing.T) {
	in := loadMusic(t)
	emitted := make([][]corpus.Mention, len(in.Reviews))
	result, err := Run(t.Context(), in, Options{}, func(m corpus.Mention) error {
		review := m.Review
		m.Review = 0
		emitted[review] = append(emitted[review], m)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if s := result.Summary; s.Mentions < s.Reviews || s.Positive < 2*s.Negative {
		t.Errorf("%+v is unlike reviews that mostly have five stars", s)
	}
	e := New(result.Learnt)
	err = in.Texts(t.Context(), func(review int, text string) error {
		checkMentions(t, text, emitted[review])
		if got := e.Mentions(text); in.Reviews[review].Split != corpus.Train && !reflect.DeepEqual(got, emitted[review]) {
			return fmt.Errorf("review %d: alone %s, in the run %s", review, brief(got), brief(emitted[review]))
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

// BenchmarkRun gives the rate on one core under -cpu 1.
func BenchmarkRun(b *testing.B) {
	in := loadMusic(b)
	for b.Loop() {
		if _, err := Run(b.Context(), in, Options{}, func(corpus.Mention) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(in.Reviews))/b.Elapsed().Seconds(), "reviews/s")
}

func BenchmarkMentions(b *testing.B) {
	e := New(Learnt{})
	for b.Loop() {
		e.Mentions("I bought this for my son last week. The strap is comfortable, but the buckle feels a bit flimsy.")
	}
}
