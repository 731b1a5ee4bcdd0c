package train

import (
	"reflect"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/metrics"
)

func TestShardsAreEvenAndHoldEachTrainReviewOnce(t *testing.T) {
	const shards, reviews = 5, 10_000
	data := stored{reviews: make([]corpus.Review, reviews)}
	for i := 4; i < reviews; i += shards { // a cycle as long as the number of shards
		data.reviews[i].Split = corpus.Test
	}
	var sizes [shards]int
	for i, r := range data.reviews {
		found := 0
		for shard := range shards {
			if data.trainShard(shard, shards)(i) {
				found, sizes[shard] = found+1, sizes[shard]+1
			}
		}
		if found > 1 || (found == 1) != (r.Split == corpus.Train) {
			t.Fatalf("review %d, of %v, is in %d shards", i, r.Split, found)
		}
	}
	for _, size := range sizes {
		if size < 1550 || size > 1650 {
			t.Errorf("the shards have %v reviews", sizes)
		}
	}
}

func TestALargeCorpusIsLearntAShardAtATime(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(30)
	mentions := len(c.Only(corpus.Train).Mentions)
	defer func(usual int) { epochMentions = usual }(epochMentions)
	epochMentions = mentions/3 + 1
	opts.Threads = 1
	want := trainOn(t, c, fairlyPleased, opts)
	combined, alone := testRanks(t, want, c, fairlyPleased, observed)
	if mrr := min(metrics.MRR(combined), metrics.MRR(alone)); mrr < 0.9 || want.Sentences != mentions {
		t.Errorf("the MRR is %.3f, after training on %d of %d mentions", mrr, want.Sentences, mentions)
	}
	opts.Threads, opts.Checkpoints, opts.Resume, opts.Epochs = 0, t.TempDir(), true, 4
	trainOn(t, c, fairlyPleased, opts)
	for range 2 { // the second time, no epoch is left to run
		opts.Epochs = 30
		if got := trainOn(t, c, fairlyPleased, opts); !reflect.DeepEqual(got, want) {
			t.Errorf("resumed on more threads the curve is %v, want %v", got.Curve, want.Curve)
		}
	}
}

func TestLargeBatchesGiveTheSameNetworkOnAnyThreads(t *testing.T) {
	c, opts := smallCategory.corpus(1), smallNetwork(3)
	opts.Batch, opts.Threads = 300, 1
	want := trainOn(t, c, fairlyPleased, opts)
	opts.Threads = 0
	if got := trainOn(t, c, fairlyPleased, opts); !reflect.DeepEqual(got, want) {
		t.Errorf("the curve was %v, and is now %v", want.Curve, got.Curve)
	}
}

func TestLeastCommon(t *testing.T) {
	counts := map[string]int{"a": 5, "b": 3, "c": 1, "d": 1}
	for share, want := range map[float64]int{0.5: 5, 0.8: 3, 0.9: 1, 1: 0} {
		if got := leastCommon(counts, share); got != want {
			t.Errorf("a share of %v needs %d mentions, want %d", share, got, want)
		}
	}
}
