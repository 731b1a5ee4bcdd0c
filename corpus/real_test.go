package corpus

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/seer-toolkit/seer/internal/realdata"
)

func loadFile(tb testing.TB, path string) *Input {
	tb.Helper()
	in, err := Load(tb.Context(), []string{path}, Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = in.Close() })
	return in
}

func TestMusicProfile(t *testing.T) {
	in := loadFile(t, realdata.Path(t, "music/profile.csv.gz"))
	for split, want := range []int{14938, 4185, 2973} {
		if got := len(in.Scored(Split(split))); got != want {
			t.Errorf("%v has %d mentions, want %d", Split(split), got, want)
		}
	}
	for _, m := range in.Mentions {
		if m.AspectSpan.Of(m.Text) != m.Aspect || m.OpinionSpan.Of(m.Text) != m.Opinion {
			t.Fatalf("the spans of %+v are wrong", m)
		}
	}
	checkRoundTrip(t, &in.Corpus)
}

func TestRealFormats(t *testing.T) {
	for name, want := range map[string]struct {
		rows, reviews int
		byTime        bool
	}{
		"music/reviews.json.gz":                 {10261, 10254, false},
		"formats/amazon2018-appliances.json.gz": {2277, 183, false},
		"formats/amazon2018-magazines.json.gz":  {2375, 2299, false},
		"formats/amazon-us.tsv":                 {85, 85, true},
		"formats/finefood.csv":                  {1000, 1000, true},
		"formats/yelp.json":                     {500, 500, true},
	} {
		s := loadFile(t, realdata.Path(t, name)).Summary
		if s.Rows != want.rows || s.Reviews != want.reviews || s.ByTime != want.byTime || s.Unrated+s.Untimed > 0 {
			t.Errorf("%s: got %+v, want %+v", name, s, want)
		}
	}
}

// BenchmarkLoad reads JSON Lines made of the music reviews under new ids, with five
// reviews a user and twenty an item. held-MB is the heap that the result keeps.
func BenchmarkLoad(b *testing.B) {
	texts := textsOf(b, loadFile(b, realdata.Path(b, "music/reviews.json.gz")))
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			path := writeReviews(b, texts, n)
			var in *Input
			for b.Loop() {
				in = loadFile(b, path)
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(in.Summary.Rows*b.N)/b.Elapsed().Seconds(), "reviews/s")
			b.ReportMetric(float64(memory.HeapAlloc)/1e6/float64(b.N), "held-MB")
		})
	}
}

func writeReviews(b *testing.B, texts []string, n int) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "reviews.json"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	for i := range n {
		text, _ := json.Marshal(texts[i%len(texts)]) // a string always encodes
		fmt.Fprintf(w, `{"reviewerID": "A%013d", "asin": "B%09d", "overall": %d.0, "unixReviewTime": %d, "reviewText": %s}`+"\n",
			random.IntN(n/5), random.IntN(n/20), 1+random.IntN(5), 1e9+random.IntN(1e8), text)
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}
