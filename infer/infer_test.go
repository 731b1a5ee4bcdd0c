package infer_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/onnx"
	"github.com/seer-toolkit/seer/nn"
	"github.com/seer-toolkit/seer/train"
)

// kettleMention says "the lid is" something, with padding words before it.
func kettleMention(opinion string, padding int) corpus.Mention {
	before := strings.Repeat("so ", padding) + "the lid is "
	return corpus.Mention{
		Text: before + opinion + " to me", Aspect: "lid", Opinion: opinion, Polarity: 1,
		OpinionSpan: corpus.Span{Start: len(before), End: len(before) + len(opinion)},
	}
}

var kettleWords = []string{"good", "good", "good", "fine", "fine", "snug", "neat"}

var kettleFiles = sync.OnceValues(func() (*train.Trained, error) {
	c := &corpus.Corpus{Reviews: []corpus.Review{{}}}
	for i := range 140 {
		c.Mentions = append(c.Mentions, kettleMention(kettleWords[i%len(kettleWords)], i%4))
	}
	return train.Network(context.Background(), c, func(_, _, _ string) (z, signed float32) { return 0, 0 },
		train.NetworkOptions{NetworkSettings: train.NetworkSettings{Shape: asc2v.Shape{Embedding: 8, LSTM: 8, Hidden: 8}, Epochs: 3}})
})

func open(t *testing.T, threads int) (*infer.Ranker, train.NetworkFiles) {
	t.Helper()
	trained, err := kettleFiles()
	if err != nil {
		t.Fatal(err)
	}
	r, err := infer.Open(trained.ONNX, trained.Vocabulary, infer.Options{Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r, trained.NetworkFiles
}

func kettleQueries(n int) []infer.Query {
	queries := make([]infer.Query, n)
	for i := range queries {
		m := kettleMention("[]", i%40)
		queries[i] = infer.Query{Text: m.Text[:len(m.Text)-i%3*3], Slot: m.OpinionSpan, Aspect: "lid", Sentiment: float32(i%5-2) / 2}
	}
	return queries
}

func top(t *testing.T, r *infer.Ranker, queries []infer.Query, k int) [][]infer.Opinion {
	t.Helper()
	tops, err := r.Top(t.Context(), queries, k)
	if err != nil {
		t.Error(err)
	}
	return tops
}

func TestTopIsADistributionInTheOrderOfRank(t *testing.T) {
	r, _ := open(t, 0)
	queries := kettleQueries(70)
	for i, all := range top(t, r, queries, 99) {
		var total float64
		for place, opinion := range all {
			total += float64(opinion.Score)
			if ranks, err := r.Rank(t.Context(), queries[i:i+1], []string{opinion.Word}); err != nil || ranks[0].Combined != place+1 {
				t.Fatalf("query %d: %s is at %d, but ranks %v: %v", i, opinion.Word, place+1, ranks, err)
			}
		}
		if two := top(t, r, queries[i:i+1], 2)[0]; len(all) != 4 || math.Abs(total-1) > 1e-5 || len(two) != 2 || two[1].Word != all[1].Word {
			t.Fatalf("query %d: all are %v, and the top two %v", i, all, two)
		}
	}
	if len(top(t, r, nil, 3)) != 0 || len(top(t, r, queries[:1], 0)[0]) != 0 {
		t.Error("asking for nothing gave something")
	}
}

func TestAHistoryRaisesItsWords(t *testing.T) {
	r, _ := open(t, 0)
	c := &corpus.Corpus{Reviews: []corpus.Review{{User: "ann", Item: "k1"}}}
	for i := range 30 {
		c.Mentions = append(c.Mentions, kettleMention("neat", i))
	}
	userHistory, itemHistory := r.Histories(c)
	queries := slices.Repeat(kettleQueries(1), 3)
	queries[0].User, queries[0].Item = userHistory("k1"), itemHistory("ann") // who are strangers
	queries[1].User, queries[2].Item = userHistory("ann"), itemHistory("k1")
	var chances []float32
	for _, all := range top(t, r, queries, 4) {
		chances = append(chances, all[slices.IndexFunc(all, func(o infer.Opinion) bool { return o.Word == "neat" })].Score)
	}
	if min(chances[1], chances[2]) < 1.5*chances[0] {
		t.Errorf("its chance with no history, the user's and the item's is %v", chances)
	}
}

func TestAnAddedAspectChangesNoOtherAndHasItsOwnCounts(t *testing.T) {
	before, files := open(t, 0)
	tables, err := infer.ReadTables(files.Vocabulary)
	if err != nil {
		t.Fatal(err)
	}
	tables.AddAspects("cord", "lid")
	vocabulary, err := json.Marshal(tables)
	if err != nil {
		t.Fatal(err)
	}
	after, err := infer.Open(files.ONNX, vocabulary, infer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer after.Close()
	if v := after.Tables(); v.Aspect("lid") != 1 || v.Aspect("cord") != 2 {
		t.Fatalf("the aspects are %q and %q", v.Aspects, v.AddedAspects)
	}
	queries, m := kettleQueries(2), kettleMention("neat", 0)
	queries[1].Aspect, m.Aspect = "cord", "cord"
	if got, want := top(t, after, queries, 4), top(t, before, queries, 4); !reflect.DeepEqual(got, want) {
		t.Errorf("the old aspect and the new have %v, and had %v", got, want)
	}
	probability := func(r *infer.Ranker) float32 {
		queries[1].Item = r.History([]corpus.Mention{m})
		all := top(t, r, queries, 4)[1]
		return all[slices.IndexFunc(all, func(o infer.Opinion) bool { return o.Word == "neat" })].Score
	}
	if got, was := probability(after), probability(before); got <= was {
		t.Errorf("the item's word for the new aspect has the probability %v, and had %v", got, was)
	}
}

func TestThreadsAndCallersChangeNothing(t *testing.T) {
	one, _ := open(t, 1)
	many, _ := open(t, 4)
	queries := kettleQueries(300)
	want := top(t, one, queries, 3)
	var callers sync.WaitGroup
	for range 6 {
		callers.Go(func() {
			if !reflect.DeepEqual(top(t, many, queries, 3), want) {
				t.Error("the answers differ")
			}
		})
	}
	callers.Wait()
}

func TestEmbedSumsTheKnownWordsVectors(t *testing.T) {
	r, files := open(t, 0)
	weights, err := onnx.ReadWeights(files.ONNX)
	if err != nil {
		t.Fatal(err)
	}
	vectors, err := r.Embed(t.Context(), []string{"Lid unheard snug", "", "unheard"})
	if err != nil {
		t.Fatal(err)
	}
	words := nn.Matrix{Cols: 8, Data: weights["word_vectors"]}
	for j, got := range vectors[0] {
		want := (words.Row(int(r.Tables().Word("lid")))[j] + words.Row(int(r.Tables().Word("snug")))[j]) / math.Sqrt2
		if math.Abs(float64(got-want)) > 1e-6 || vectors[1][j] != 0 || vectors[2][j] != 0 {
			t.Fatalf("element %d of %v, want %v and zeros", j, vectors, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	r, files := open(t, 0)
	nan := float32(math.NaN())
	for _, q := range []infer.Query{{Text: "ab", Slot: corpus.Span{End: 3}}, {Slot: corpus.Span{Start: -1}}, {Sentiment: 2}, {Sentiment: nan}, {Z: nan}} {
		if _, err := r.Top(t.Context(), []infer.Query{q}, 1); err == nil {
			t.Errorf("%+v was answered", q)
		}
	}
	if _, err := r.Rank(t.Context(), kettleQueries(1), []string{"lid"}); err == nil {
		t.Error("a word that is no opinion was ranked")
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.Top(cancelled, kettleQueries(100), 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	for name, damaged := range map[string]train.NetworkFiles{
		"half a network":    {ONNX: files.ONNX[:len(files.ONNX)/2], Vocabulary: files.Vocabulary},
		"no network":        {Vocabulary: files.Vocabulary},
		"half a vocabulary": {ONNX: files.ONNX, Vocabulary: files.Vocabulary[:len(files.Vocabulary)/2]},
		"an empty one":      {ONNX: files.ONNX, Vocabulary: []byte("{}")},
		"another network's": {ONNX: files.ONNX, Vocabulary: bytes.Replace(files.Vocabulary, []byte(`"embedding":8`), []byte(`"embedding":9`), 1)},
	} {
		other, err := infer.Open(damaged.ONNX, damaged.Vocabulary, infer.Options{})
		if err == nil {
			_, err = other.Top(t.Context(), kettleQueries(1), 1)
			_ = other.Close()
		}
		if err == nil {
			t.Errorf("%s was used", name)
		}
	}
	_ = r.Close()
	if _, err := r.Top(t.Context(), kettleQueries(1), 1); err == nil {
		t.Error("a closed Ranker answered")
	}
}

// memory returns Go's live heap, and where Linux tells it the resident size, which
// has onnxruntime's heap too.
func memory() (heap, resident int) {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if pages, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(pages), new(int), &resident)
	}
	return int(stats.HeapAlloc), resident * os.Getpagesize()
}

func TestMemoryIsFlatOver100000Inferences(t *testing.T) {
	r, _ := open(t, 0)
	queries := kettleQueries(100)
	infer := func(n int) (heap, resident int) {
		for i := range n {
			top(t, r, queries[i%len(queries):][:1], 3)
		}
		return memory()
	}
	heap, resident := infer(10000)
	heapAfter, residentAfter := infer(100000)
	t.Logf("live heap: %d bytes, then %d; resident: %d, then %d", heap, heapAfter, resident, residentAfter)
	if heapAfter > heap+256<<10 || residentAfter > resident+8<<20 { // one tensor left a run would be more
		t.Error("it grew")
	}
}
