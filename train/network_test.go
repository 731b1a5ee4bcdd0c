package train

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bert/berttest"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/metrics"
)

// smallNetwork trains on smallCategory in a fraction of a second.
func smallNetwork(epochs int) NetworkOptions {
	return NetworkOptions{Seed: 1, NetworkSettings: NetworkSettings{
		Shape: asc2v.Shape{Embedding: 16, LSTM: 16, Hidden: 32}, Epochs: epochs, Patience: epochs, Batch: 16, Rate: 0.01,
	}}
}

func trainOn(tb testing.TB, c *corpus.Corpus, sentiment sentimentFunc, opts NetworkOptions) *Trained {
	tb.Helper()
	trained, err := Network(tb.Context(), c, sentiment, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return trained
}

// observed gives each query the polarity of its opinion, which only a test may do.
func observed(queries []infer.Query, mentions []corpus.Mention) {
	for i, m := range mentions {
		queries[i].Sentiment, queries[i].Z = 0.9*float32(m.Polarity), float32(m.Polarity)
	}
}

// testRanks returns where a network ranks the test opinions of c.
func testRanks(t *testing.T, trained *Trained, c *corpus.Corpus, sentiment sentimentFunc, change func([]infer.Query, []corpus.Mention)) (combined, network []int) {
	t.Helper()
	ranker, mentions := openRanker(t, trained.NetworkFiles, 0), c.Scored(corpus.Test)
	queries, opinions := queriesOf(ranker, c, mentions, sentiment)
	if change != nil {
		change(queries, mentions)
	}
	ranks, err := ranker.Rank(t.Context(), queries, opinions)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range ranks {
		combined, network = append(combined, r.Combined), append(network, r.Network)
	}
	return combined, network
}

func TestOnlyASC2VLearnsFromTheAspectAndTheSentiment(t *testing.T) {
	c := smallCategory.corpus(1)
	for context, bounds := range map[encode.Context][2]float64{encode.ASC2V: {0.99, 1}, encode.C2V: {0.42, 0.5}, encode.RC2V: {0.42, 0.5}} {
		opts := smallNetwork(12)
		opts.Context = context
		_, ranks := testRanks(t, trainOn(t, c, fairlyPleased, opts), c, fairlyPleased, observed)
		if mrr := metrics.MRR(ranks); mrr < bounds[0] || mrr > bounds[1] {
			t.Errorf("%s has an MRR of %.3f, want %v", context, mrr, bounds)
		}
	}
}

func TestThePaperRecipeLearns(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(15)
	opts.Recipe, opts.Rate = asc2v.Paper, 0.005
	trained := trainOn(t, c, fairlyPleased, opts)
	combined, alone := testRanks(t, trained, c, fairlyPleased, nil)
	if mrr := metrics.MRR(alone); mrr < 0.54 || !slices.Equal(combined, alone) { // by chance it would be 0.16
		t.Errorf("the MRR is %.3f, and with priors, which it should not have, %.3f", mrr, metrics.MRR(combined))
	}
}

func TestThreadsAndTestReviewsChangeNothing(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(2)
	opts.Threads = 1
	want := trainOn(t, c, fairlyPleased, opts)
	for i := range c.Mentions {
		if m := &c.Mentions[i]; c.Reviews[m.Review].Split == corpus.Test {
			*m = corpus.Mention{Review: m.Review, Text: "all new", Aspect: "unseen", Opinion: "new", Polarity: -m.Polarity}
		}
	}
	opts.Threads = math.MaxInt
	if got := trainOn(t, c, fairlyPleased, opts); !reflect.DeepEqual(got, want) {
		t.Errorf("the curve was %v, and is now %v", want.Curve, got.Curve)
	}
}

func TestAnEncoderIsRecordedAndPartOfTheCheckpoint(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(2)
	without := trainOn(t, c, fairlyPleased, opts)
	var err error
	if opts.Encoder, err = infer.OpenEncoder(berttest.Folder(t, "cue0", "cue1", "cue2", "w0", "w1"), infer.Options{}); err != nil {
		t.Fatal(err)
	}
	defer opts.Encoder.Close()
	opts.Threads = 1
	with := trainOn(t, c, fairlyPleased, opts)
	if without.Encoder != nil || *with.Encoder != opts.Encoder.Info() || slices.Equal(with.ONNX, without.ONNX) {
		t.Errorf("the encoder changed no weight, or is recorded as %v, and its lack as %v", with.Encoder, without.Encoder)
	}
	opts.Threads, opts.Checkpoints, opts.Resume = 0, t.TempDir(), true
	opts.Epochs = 1
	trainOn(t, c, fairlyPleased, opts)
	opts.Epochs = 2
	if resumed := trainOn(t, c, fairlyPleased, opts); !reflect.DeepEqual(resumed, with) {
		t.Errorf("resumed on more threads the curve is %v, want %v", resumed.Curve, with.Curve)
	}
	opts.Encoder = nil
	if _, err := Network(t.Context(), c, fairlyPleased, opts); err == nil || !strings.Contains(err.Error(), "another encoder") {
		t.Errorf("resuming without the encoder gave %v", err)
	}
}

func TestAWideNetworkRanksAlikeOnAnyThreads(t *testing.T) {
	few := smallCategory
	few.mentions, few.filler = 100, 12
	c, opts := few.corpus(1), smallNetwork(1)
	opts.Shape = asc2v.Shape{Recipe: asc2v.Paper, Embedding: 300, LSTM: 400, Hidden: 500}
	files := trainOn(t, c, fairlyPleased, opts).NetworkFiles
	one, three := openRanker(t, files, 1), openRanker(t, files, 3)
	var sentences []encode.Sentence
	for _, m := range c.Mentions[:33] { // a whole batch, and one of a single sentence
		sentences = append(sentences, one.Tables().Mention(m, 1, 1))
	}
	if !reflect.DeepEqual(networkScores(t, one, sentences), networkScores(t, three, sentences)) {
		t.Error("the scores differ")
	}
}

func TestTinyCorpora(t *testing.T) {
	for name, c := range map[string]*corpus.Corpus{
		"no validation": smallCategory.corpus(1).Only(corpus.Train),
		"one mention":   {Reviews: []corpus.Review{{}}, Mentions: []corpus.Mention{{Text: "Loud amp", Aspect: "amp", Opinion: "loud", OpinionSpan: corpus.Span{End: 4}}}},
		"no slot":       {Reviews: []corpus.Review{{}}, Mentions: []corpus.Mention{{Text: "It roars", Aspect: "amp", Opinion: "loud"}, {Aspect: "amp", Opinion: "big"}}},
	} {
		for _, recipe := range []asc2v.Recipe{asc2v.Fast, asc2v.Paper} {
			opts := smallNetwork(2)
			opts.Recipe = recipe
			trained := trainOn(t, c, fairlyPleased, opts)
			tops, err := openRanker(t, trained.NetworkFiles, 0).Top(t.Context(), []infer.Query{{Text: "a [] amp", Slot: corpus.Span{Start: 2, End: 4}}}, 1)
			if err != nil || len(tops[0]) != 1 || trained.Validation != nil || trained.BestEpoch != 2 {
				t.Errorf("%s, %s: epoch %d gave %v: %v", name, recipe, trained.BestEpoch, tops, err)
			}
		}
	}
	if _, err := Network(t.Context(), new(corpus.Corpus), fairlyPleased, NetworkOptions{}); err == nil {
		t.Error("it learnt from nothing")
	}
}

func TestItStopsEarlyAndKeepsTheBestEpoch(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(200)
	opts.Patience = 2
	trained := trainOn(t, c, fairlyPleased, opts)
	if len(trained.Curve) != trained.BestEpoch+2 {
		t.Fatalf("it kept epoch %d of %d", trained.BestEpoch, len(trained.Curve))
	}
	opts.Epochs = trained.BestEpoch
	if !bytes.Equal(trainOn(t, c, fairlyPleased, opts).ONNX, trained.ONNX) {
		t.Error("the weights are not those of the best epoch")
	}
}

// cancelOn is a log that cancels a context when it is told a phrase.
type cancelOn struct {
	phrase string
	cancel func()
}

func (c cancelOn) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(c.phrase)) {
		c.cancel()
	}
	return len(line), nil
}

func TestResume(t *testing.T) {
	for _, recipe := range []asc2v.Recipe{asc2v.Fast, asc2v.Paper} {
		c, opts := smallCategory.corpus(1), smallNetwork(4)
		opts.Recipe = recipe
		want := trainOn(t, c, fairlyPleased, opts)

		ctx, cancel := context.WithCancel(t.Context())
		opts.Checkpoints, opts.Resume, opts.Log = t.TempDir(), true, cancelOn{"epoch 2: loss", cancel}
		if _, err := Network(ctx, c, fairlyPleased, opts); !errors.Is(err, context.Canceled) {
			t.Fatalf("the interrupted run gave %v", err)
		}
		var said strings.Builder
		opts.Log = &said
		if got := trainOn(t, c, fairlyPleased, opts); !reflect.DeepEqual(got, want) || !strings.Contains(said.String(), "resuming after epoch 2") {
			t.Errorf("%s: resuming gave %v, and an unbroken run %v; it said %q", recipe, got.Curve, want.Curve, &said)
		}
	}
}

func TestResumeGoesOnForMoreEpochs(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(3)
	want := trainOn(t, c, fairlyPleased, opts)
	opts.Checkpoints, opts.Epochs = t.TempDir(), 2
	trainOn(t, c, fairlyPleased, opts)
	var said strings.Builder
	opts.Resume, opts.Epochs, opts.Log = true, 3, &said
	if got := trainOn(t, c, fairlyPleased, opts); !reflect.DeepEqual(got, want) || !strings.Contains(said.String(), "resuming after epoch 2") {
		t.Errorf("resuming gave %v, and an unbroken run %v; it said %q", got.Curve, want.Curve, &said)
	}
}

func TestStartingAfreshLeavesTimeToResume(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(2)
	opts.Checkpoints = t.TempDir()
	trainOn(t, c, fairlyPleased, opts)
	ctx, cancel := context.WithCancel(t.Context())
	opts.Log = cancelOn{"add --resume", cancel}
	if _, err := Network(ctx, c, fairlyPleased, opts); !errors.Is(err, context.Canceled) {
		t.Fatalf("it did not warn of the checkpoint, and gave %v", err)
	}
	var said strings.Builder
	opts.Resume, opts.Log = true, &said
	if trainOn(t, c, fairlyPleased, opts); !strings.Contains(said.String(), "resuming after epoch 2") {
		t.Errorf("it said %q", &said)
	}
}

func TestResumeRefusesAnotherRunsCheckpoint(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(2)
	opts.Batch = 0 // so that it depends on the data
	opts.Checkpoints, opts.Resume = t.TempDir(), true
	trainOn(t, c, fairlyPleased, opts)
	refused := func(c *corpus.Corpus, opts NetworkOptions, want string) {
		t.Helper()
		if _, err := Network(t.Context(), c, fairlyPleased, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
	other := opts
	other.Seed, other.LSTM = 2, 8
	refused(c, other, "seed 1, not 2; lstm 16, not 8")
	other = opts
	other.Recipe, other.Context = asc2v.Paper, encode.C2V
	refused(c, other, "context asc2v, not c2v")
	other = opts
	other.Epochs = 1
	refused(c, other, "has 2 epochs")
	larger := smallCategory
	larger.mentions *= 2
	refused(larger.corpus(1), opts, "made with other data")

	path := filepath.Join(opts.Checkpoints, checkpointFile)
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	flipped := slices.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	for _, damaged := range [][]byte{nil, whole[:len(whole)/2], flipped} {
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		refused(c, opts, "damaged")
	}
}

func TestADivergingLossKeepsTheBestNetwork(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(50)
	opts.Rate, opts.WeightDecay = 0.215, new(10.0) // each step multiplies the weights by −1.15
	trained, err := Network(t.Context(), c, fairlyPleased, opts)
	if !errors.Is(err, ErrDiverged) || !strings.Contains(err.Error(), "learning rate") || trained == nil {
		t.Fatalf("got %v", err)
	}
	opts.Epochs = trained.BestEpoch
	if !reflect.DeepEqual(trainOn(t, c, fairlyPleased, opts).NetworkFiles, trained.NetworkFiles) {
		t.Error("the network is not that of the best epoch")
	}
	opts.Rate = 1e30
	if trained, err := Network(t.Context(), c, fairlyPleased, opts); !errors.Is(err, ErrDiverged) || trained != nil {
		t.Errorf("with no epoch finished it gave a network, or the error %v", err)
	}
}

func TestInitGivesAHeadStart(t *testing.T) {
	source, few := trainOn(t, smallCategory.corpus(1), fairlyPleased, smallNetwork(10)), smallCategory
	few.mentions = 150
	c, opts := few.corpus(2), smallNetwork(2)
	cold := trainOn(t, c, fairlyPleased, opts)
	opts.Init, opts.Shape = &source.NetworkFiles, asc2v.Shape{}
	warm := trainOn(t, c, fairlyPleased, opts)
	if warm.Settings.Shape != source.Settings.Shape || warm.Curve[1].MRR < cold.Curve[1].MRR+0.4 {
		t.Errorf("shape %v has the curve %v, and from scratch %v", warm.Settings.Shape, warm.Curve, cold.Curve)
	}
	opts.LSTM = 8
	if _, err := Network(t.Context(), c, fairlyPleased, opts); err == nil || !strings.Contains(err.Error(), "16 (LSTM)") {
		t.Errorf("another shape gave %v", err)
	}
}

func store(tb testing.TB, c *corpus.Corpus) stored {
	tb.Helper()
	data, err := storeCorpus(c)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = data.mentions.Close() })
	return data
}

func liveHeap() int {
	runtime.GC()
	runtime.GC() // which also empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestTheHeapIsFlatOver50Epochs(t *testing.T) {
	tr, err := prepareTrainer(t.Context(), store(t, smallCategory.corpus(1)), fairlyPleased, smallNetwork(50))
	if err != nil {
		t.Fatal(err)
	}
	defer tr.network.Close() //nolint:errcheck // nothing is left to check
	heapAfter := func(epochs int) int {
		if tr.opts.Epochs = epochs; tr.run(t.Context()) != nil || len(tr.Curve) != epochs {
			t.Fatalf("it stopped after %d epochs", len(tr.Curve))
		}
		return liveHeap()
	}
	early, late := heapAfter(5), heapAfter(50)
	if t.Logf("live heap: %d bytes after 5 epochs, %d after 50", early, late); late > early+256<<10 {
		t.Error("it grew")
	}
}

func TestMusicRanksWellAndSteers(t *testing.T) {
	c, sentiment := musicProfile(t)
	trained := trainOn(t, c, sentiment, NetworkOptions{Seed: 1})
	ranks, _ := testRanks(t, trained, c, sentiment, nil)
	mrr, recall := metrics.MRR(ranks), metrics.RecallAt(ranks, recallDepth)
	if t.Logf("test MRR %.3f, Recall@10 %.3f", mrr, recall); len(ranks) != 2973 || trained.Candidates != 1354 || mrr < 0.375 || recall < 0.6 {
		t.Errorf("%d sentences among %d candidates rank too low", len(ranks), trained.Candidates)
	}

	// A word's polarity is the sign of its sum over the profile's sentiment column.
	polarity, ranker := map[string]float32{}, openRanker(t, trained.NetworkFiles, 0)
	for _, m := range c.Mentions {
		polarity[m.Opinion] += float32(m.Polarity)
	}
	for asked, floor := range map[float32]float64{-0.9: 0.86, 0.9: 0.93} {
		var queries []infer.Query
		for _, m := range c.Scored(corpus.Test) {
			queries = append(queries, infer.Query{Text: m.Text, Slot: m.OpinionSpan, Aspect: m.Aspect, Sentiment: asked})
		}
		tops, err := ranker.Top(t.Context(), queries, 3)
		if err != nil {
			t.Fatal(err)
		}
		var polar, right float64
		for _, opinion := range slices.Concat(tops...) {
			if agreement := asked * polarity[opinion.Word]; agreement != 0 {
				if polar++; agreement > 0 {
					right++
				}
			}
		}
		if t.Logf("at %v, %.3f of the polar words in the top three agree", asked, right/polar); right < floor*polar {
			t.Error("that is too few")
		}
	}
}
