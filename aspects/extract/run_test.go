package extract

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor"
	"github.com/seer-toolkit/seer/internal/realdata"
)

func TestSmallCorpusKeepsItsAspects(t *testing.T) {
	texts := append(slices.Repeat([]string{"This cable is great."}, 19), "The plug is flimsy.")
	mentions, err := FromTexts(t.Context(), texts, Options{})
	if err != nil || len(mentions) != 20 || mentions[0].Aspect != "cable" || mentions[19].Aspect != "plug" {
		t.Errorf("got %+v, %v", mentions, err)
	}
}

func TestOrderIsTheSameOnAnyNumberOfCores(t *testing.T) {
	texts := make([]string, 10*extractor.ShardReviews+1)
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
	texts := slices.Repeat([]string{"The lid is great."}, 20*extractor.ShardReviews)
	full := errors.New("disk full")
	if _, err := run(t.Context(), make([]corpus.Review, len(texts)), inMemory(texts), Options{}, func(corpus.Mention) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := FromTexts(ctx, texts, Options{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestRunCountsWhatItLeavesOut(t *testing.T) {
	texts := []string{"Der Deckel ist sehr gut.", "Caf\ufffd. The lid is good.", "Sturdy lid."}
	result, err := run(t.Context(), make([]corpus.Review, len(texts)), inMemory(texts), Options{}, func(corpus.Mention) error { return nil })
	const want = "left out 1 of 3 reviews for not being in English, and 1 sentence for garbled characters, the mark of a wrong encoding"
	if err != nil || result.Summary.LeftOut() != want {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestRepostsAreMarkedAcrossShards(t *testing.T) {
	reviews := make([]corpus.Review, 2*extractor.ShardReviews)
	reviews[0].User, reviews[1].User, reviews[len(reviews)-1].User = "ann", "bob", "ann"
	var reposts []string
	err := extractor.CutShards(t.Context(), reviews, inMemory(make([]string, len(reviews))), nil, func(shard []extractor.Review) bool {
		for _, r := range shard {
			if r.Repost {
				reposts = append(reposts, r.User)
			}
		}
		return true
	})
	if err != nil || !slices.Equal(reposts, []string{"ann"}) {
		t.Errorf("got %q, %v", reposts, err)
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
	judge, err := NewJudge(result.Learnt, nil)
	if err != nil {
		t.Fatal(err)
	}
	err = in.Texts(t.Context(), func(review int, text string) error {
		if got, err := judge.Mentions(t.Context(), in.Reviews[review], text); err != nil || !reflect.DeepEqual(got, emitted[review]) {
			return errors.Join(err, fmt.Errorf("review %d: alone %+v, in the run %+v", review, got, emitted[review]))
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
