package judge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bert/berttest"
	"github.com/seer-toolkit/seer/internal/judge/examples"
)

func openEncoder(t *testing.T, choice string) *infer.Encoder {
	t.Helper()
	encoder, err := infer.OpenEncoder(choice, infer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if encoder == nil {
		t.Skip("needs the default encoder, which `seer setup` installs where it can reach the hub")
	}
	t.Cleanup(func() { encoder.Close() })
	return encoder
}

// mention returns the praise in "The ASPECT is OPINION.", with the rules' confidence.
func mention(aspect, opinion string, confidence float32) corpus.Mention {
	text := fmt.Sprintf("The %s is %s.", aspect, opinion)
	return corpus.Mention{
		Text: text, Aspect: aspect, Opinion: opinion, Polarity: 1, Scores: corpus.Scores{Confidence: confidence},
		AspectSpan: corpus.Span{Start: 4, End: 4 + len(aspect)}, OpinionSpan: corpus.Span{Start: len(text) - 1 - len(opinion), End: len(text) - 1},
	}
}

func TestPretrainedHeadsAreCurrent(t *testing.T) {
	var p pretrained
	if err := json.Unmarshal(pretrainedFile, &p); err != nil || p.Recipe != recipeDigest(examples.All()) || !p.Heads.fits(len(p.Heads.Mean)) {
		t.Fatalf("pretrained.json is not of these examples and settings (%v); run go generate ./internal/judge", err)
	}
	encoder := openEncoder(t, "auto")
	if p.Encoder != encoder.Info().Checksum {
		t.Fatal("pretrained.json is not of the default encoder; run go generate ./internal/judge")
	}
	// Weights from other features would not know their own examples.
	j, right, n := Judge{encoder: encoder}, 0, 0
	for batch := range slices.Chunk(examples.All(), 40) {
		encoding, err := j.Read(t.Context(), batch[0].Text)
		if err != nil {
			t.Fatal(err)
		}
		e := labelled(batch[0], encoding)
		a := p.Heads.predict(p.Heads.standardised(e.features))
		if best := slices.Index(a[:], slices.Max(a[:irrealis+1])); slices.Max(e.target[:irrealis+1]) > 0 {
			if n++; e.target[best] > 0 {
				right++
			}
		}
	}
	if right*100 < n*88 {
		t.Errorf("%d of %d examples are classed as labelled", right, n)
	}
}

func TestPoolTakesEachRegion(t *testing.T) {
	const text = "well the lid is not very tight sadly"
	encoding := openEncoder(t, berttest.Folder(t, text)).Lookup(text)
	place := func(words string) corpus.Span {
		start := strings.Index(text, words)
		return corpus.Span{Start: start, End: start + len(words)}
	}
	for aspect, regions := range map[string][regionCount]string{
		"lid": {"lid", "tight", "is not very", "well the", "is not very", text},
		"":    {"", "tight", "is not very", "well the lid is not very", "", text},
	} {
		for i, got := range pool(encoding, place(aspect), place("tight")) {
			var want []float32
			if span := place(regions[i]); !span.Empty() {
				want = encoding.Span(span.Start, span.End)
			}
			if !slices.Equal(got, want) {
				t.Errorf("with the aspect %q, region %d is not %q", aspect, i, regions[i])
			}
		}
	}
}

// fitTiny fits a judge over a tiny encoder, to a corpus whose rules are sure of "good" and not of "old".
func fitTiny(ctx context.Context, encoder *infer.Encoder, bytes int) (*Judge, error) {
	base, err := learnExamples(ctx, encoder, examples.All()[:300])
	if err != nil {
		return nil, err
	}
	sample := Sample{Bytes: bytes}
	for i := range 400 {
		sample.Add([]corpus.Mention{mention(fmt.Sprint("lid", i), "good", 0.99)}, corpus.Train)
		sample.Add([]corpus.Mention{mention(fmt.Sprint("lid", i), "old", 0.01)}, corpus.Train)
	}
	return fitFrom(ctx, encoder, base, &sample)
}

func TestFitIsReproducibleAndLearnsFromTheCorpus(t *testing.T) {
	encoder := openEncoder(t, berttest.Folder(t, "the is good old lid"))
	probes := []corpus.Mention{mention("lid", "good", 0.999), mention("lid", "old", 0.999), mention("lid", "good", 0.001)}
	for i := range probes {
		probes[i].Offset = i
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, bytes := range map[string]int{"encoder": 0, "student": maxEncodedBytes} {
		t.Run(name, func(t *testing.T) {
			var saved [2][]byte
			var j *Judge
			for i, threads := range []int{1, 4} {
				runtime.GOMAXPROCS(threads)
				var err error
				if j, err = fitTiny(t.Context(), encoder, bytes); err != nil {
					t.Fatal(err)
				}
				saved[i], _ = json.Marshal(j.Weights)
			}
			var weights Weights
			if err := json.Unmarshal(saved[0], &weights); err != nil || !slices.Equal(saved[0], saved[1]) || weights.Student != (bytes > 0) {
				t.Fatalf("the weights depend on the threads, or are of the wrong kind, or %v", err)
			}
			reopened, err := New(weights, encoder)
			if err != nil {
				t.Fatal(err)
			}
			kept, err := j.Review(t.Context(), probes, nil)
			again, _ := reopened.Review(t.Context(), probes, nil)
			if err != nil || len(kept) != 2 || !slices.Equal(kept, again) {
				t.Fatalf("kept %+v, and once saved %+v; %v", kept, again, err)
			}
			if good, old := kept[0], kept[1]; good.Scores.Confidence <= old.Scores.Confidence || len(good.Vector) != berttest.Width || good.Vector == old.Vector {
				t.Errorf("got %+v and %+v", good, old)
			}
			weights.Heads.Hidden = weights.Heads.Hidden[1:]
			if _, err := New(weights, encoder); err == nil {
				t.Error("weights of the wrong size were taken")
			}
		})
	}
}

func TestFitWithNothingToLearnFrom(t *testing.T) {
	encoder := openEncoder(t, berttest.Folder(t))
	base, err := learnExamples(t.Context(), encoder, examples.All()[:50])
	if err != nil {
		t.Fatal(err)
	}
	var sample Sample
	sample.Add([]corpus.Mention{mention("lid", "good", 0.9)}, corpus.Test)
	j, err := fitFrom(t.Context(), encoder, base, &sample)
	if err != nil || len(sample.Sentences) > 0 || !reflect.DeepEqual(j.Heads, base) {
		t.Fatalf("a test review was learnt from, or %v", err)
	}
	kept, err := j.Review(t.Context(), []corpus.Mention{mention("lid", strings.Repeat("very ", 100)+"good", 0.999)}, nil)
	if err != nil || len(kept) != 1 || !(kept[0].Scores.Specific > 0) || strings.Trim(kept[0].Vector, "\x00") == "" {
		t.Errorf("got %+v, %v", kept, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ctx, encoder, &sample); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestSampleDoesNotDependOnShards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var whole, merged Sample
		shards, parts := make([]Sample, 3), rapid.SliceOf(rapid.IntRange(0, 20)).Draw(t, "parts")
		review := func(part int) []corpus.Mention { return []corpus.Mention{mention(fmt.Sprint(part), "good", 0.9)} }
		for _, part := range parts {
			whole.Add(review(part), corpus.Train)
		}
		for _, part := range rapid.Permutation(parts).Draw(t, "order") {
			shards[rapid.IntRange(0, 2).Draw(t, "shard")].Add(review(part), corpus.Train)
		}
		for i := range shards {
			merged.Merge(&shards[i])
		}
		merged.trim()
		if whole.trim(); !reflect.DeepEqual(whole, merged) {
			t.Fatalf("%+v differs from %+v", whole, merged)
		}
	})
}

func TestReducedRankRegressionKeepsTheInnerProductsOfLowRankTargets(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	normal := func(rows, cols int) *mat.Dense {
		m := mat.NewDense(rows, cols, nil)
		m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
		return m
	}
	const rows, width, rank = 30, 6, 2
	x := normal(rows, width)
	var y mat.Dense
	y.Product(x, normal(width, rank), normal(rank, width))
	projection, err := reducedRankRegression(x, &y, rank)
	if err != nil {
		t.Fatal(err)
	}
	component := func(row, k int) (sum float64) {
		for i := range width {
			sum += x.At(row, i) * float64(projection[k*width+i])
		}
		return sum
	}
	for row := range rows {
		got, want := component(0, 0)*component(row, 0)+component(0, 1)*component(row, 1), mat.Dot(y.RowView(0), y.RowView(row))
		if math.Abs(got-want) > 1e-3 {
			t.Errorf("rows 0 and %d: got %v, want %v", row, got, want)
		}
	}
}
