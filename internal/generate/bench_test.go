package generate

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/peerbench"
	"github.com/seer-toolkit/seer/internal/realdata"
)

func musicProfile(tb testing.TB) *corpus.Corpus {
	tb.Helper()
	in, err := corpus.Load(tb.Context(), []string{realdata.Path(tb, "music/profile.csv.gz")}, corpus.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = in.Close() })
	return &in.Corpus
}

// BenchmarkPerplexity trains each generator on the music profile, after the decoder with no
// conditioning, which they must beat on validation.
func BenchmarkPerplexity(b *testing.B) {
	c, unconditioned := musicProfile(b), 0.0
	for _, kind := range []Kind{Unconditioned, Att2Seq, ExpansionNet, APRef2Seq} {
		b.Run(string(kind), func(b *testing.B) {
			var perplexity float64
			for b.Loop() {
				perplexity = trained(b, c, Tuned(kind)).Summary.Perplexity
			}
			if b.ReportMetric(perplexity, "perplexity"); kind == Unconditioned {
				unconditioned = perplexity
			} else if unconditioned > 0 && perplexity >= unconditioned {
				b.Errorf("the perplexity is %.1f, and %.1f with no conditioning", perplexity, unconditioned)
			}
		})
	}
}

// BenchmarkTraining times Att2Seq's steps on the music profile, or without it on the made-up shop.
func BenchmarkTraining(b *testing.B) {
	const batchCount = 32
	c, s, random := shop(), Tuned(Att2Seq), rand.New(rand.NewPCG(1, 0))
	if os.Getenv("SEER_DATA") != "" {
		c = musicProfile(b)
	}
	data := newDataset(c, s)
	n, err := newNetwork(s, data, random)
	if err != nil {
		b.Fatal(err)
	}
	defer n.graph.Close() //nolint:errcheck // nothing is left to check
	examples := metrics.EvenlySpaced(data.train, batchCount*s.Batch)
	batches, optimiser := slices.Collect(slices.Chunk(examples, s.Batch)), n.optimiser(s)
	pass := func() {
		for _, batch := range batches {
			if _, err := n.run(n.learn, batch, random); err != nil {
				b.Fatal(err)
			}
			optimiser.Step()
		}
	}
	pass() // so that the loss which the peer must match depends on every layer
	loss, err := n.run(n.loss, batches[0], nil)
	if err != nil {
		b.Fatal(err)
	}
	peerbench.Training(b, string(Att2Seq), n.graph.Params(), peerbench.Workload{Settings: s, Batches: batches, Loss: loss, Examples: len(examples)}, pass)
}
