package train

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/metrics"
)

var workloadDir = flag.String("workload", "", "have BenchmarkNetwork write its networks and sentences to this `folder`, for scripts/bench_network.py")

// workload is what BenchmarkNetwork times, so that a peer can time the same.
type workload struct {
	Settings NetworkSettings
	Counts   []float64
	Words    []string
	// Batches are for training. Queries are for ranking: Texts has what stands
	// left and right of each one's slot, and Scores the answers to the first few.
	Texts   [][2]string
	Batches [][]asc2v.Example
	Queries []encode.Sentence
	Scores  [][]float32
}

// BenchmarkNetwork times training steps, and the top 10 of a text, on the music
// profile. Without the real data it makes up a category of about that size.
func BenchmarkNetwork(b *testing.B) {
	const queryCount = 256
	c, sentiment := synthetic{mentions: 25000, words: 5000, aspects: 1000, variants: 170, filler: 14}.corpus(1), fairlyPleased
	if os.Getenv("SEER_DATA") != "" {
		c, sentiment = musicProfile(b)
	}
	mentions := metrics.EvenlySpaced(c.Scored(corpus.Validation), queryCount)
	for _, w := range []struct {
		recipe  asc2v.Recipe
		batches int
	}{{asc2v.Fast, 64}, {asc2v.Paper, 8}} {
		for _, threads := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/threads=%d", w.recipe, threads), func(b *testing.B) {
				tr, err := prepareTrainer(b.Context(), store(b, c), sentiment, NetworkOptions{
					NetworkSettings: NetworkSettings{Shape: asc2v.Shape{Recipe: w.recipe}}, Threads: threads,
				})
				if err != nil {
					b.Fatal(err)
				}
				defer tr.network.Close() //nolint:errcheck // nothing is left to check
				batches := typicalBatches(tr, w.batches)
				b.Run("train", func(b *testing.B) { benchmarkSteps(b, tr, batches) })

				tr.data.validation = nil
				if _, _, err := tr.step(batches[0], tr.random(1)); err != nil || tr.validate(b.Context(), Epoch{Epoch: 1}) != nil {
					b.Fatal("cannot take a step: ", err)
				}
				tr.best.moveTowards(1)
				trained, err := tr.finish(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				ranker := openRanker(b, trained.NetworkFiles, threads)
				queries, _ := queriesOf(ranker, c, mentions, sentiment)
				for _, size := range []int{1, queryCount} {
					b.Run(fmt.Sprint("top", size), func(b *testing.B) { benchmarkTop(b, ranker, queries, size) })
				}
				b.Run("scores256", func(b *testing.B) { benchmarkRun(b, ranker, queries) })
				b.Run("open", func(b *testing.B) {
					for b.Loop() {
						_ = openRanker(b, trained.NetworkFiles, threads).Close()
					}
				})
				if *workloadDir != "" {
					writeWorkload(b, tr, batches, trained, queries)
				}
			})
		}
	}
}

// typicalBatches returns some whole batches of an epoch, spread over the lengths.
func typicalBatches(tr *trainer, n int) [][]position {
	batches := slices.DeleteFunc(tr.data.epochBatches(tr.random(1)), func(batch []position) bool { return len(batch) < tr.opts.Batch })
	slices.SortStableFunc(batches, func(a, b []position) int {
		return len(tr.data.train[a[0].example].Tokens) - len(tr.data.train[b[0].example].Tokens)
	})
	return metrics.EvenlySpaced(batches[len(batches)/(2*n):], n)
}

func benchmarkSteps(b *testing.B, tr *trainer, batches [][]position) {
	const warmUpSteps = 24
	random, targets := tr.random(1), 0
	pass := func() {
		targets = 0
		for i, positions := range batches {
			_, n, err := tr.step(positions, random)
			if err != nil {
				b.Fatal(err)
			}
			targets += n
			tr.updateAverage(i + 1) // as in the middle of an epoch
		}
	}
	// A step's time depends on how many ReLUs fire. A new network that sees only the
	// same few batches silences far more of them than it does in training.
	for _, positions := range tr.data.epochBatches(random)[:warmUpSteps] {
		if _, _, err := tr.step(positions, random); err != nil {
			b.Fatal(err)
		}
	}
	pass() // which grows the buffers
	for b.Loop() {
		pass()
	}
	sentences := float64(b.N * len(batches) * tr.opts.Batch)
	b.ReportMetric(sentences/b.Elapsed().Seconds(), "sentences/s")
	b.ReportMetric(float64(b.N*targets)/sentences, "targets/sentence")
}

func benchmarkTop(b *testing.B, ranker *infer.Ranker, queries []infer.Query, size int) {
	for b.Loop() {
		for batch := range slices.Chunk(queries, size) {
			if _, err := ranker.Top(b.Context(), batch, recallDepth); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.N*len(queries))/b.Elapsed().Seconds(), "sentences/s")
}

// benchmarkRun times the network alone, on sentences that are already encoded.
func benchmarkRun(b *testing.B, ranker *infer.Ranker, queries []infer.Query) {
	sentences := make([]encode.Sentence, len(queries))
	for i, q := range queries {
		sentences[i] = ranker.Tables().Sentence(q.Text, q.Slot, q.Aspect, q.Z, q.Sentiment)
	}
	for b.Loop() {
		if err := ranker.Run(b.Context(), sentences, func(int, []float32, []float32) {}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(queries))/b.Elapsed().Seconds(), "sentences/s")
}

func writeWorkload(b *testing.B, tr *trainer, batches [][]position, trained *Trained, queries []infer.Query) {
	w, v, random := workload{Settings: trained.Settings, Counts: tr.data.counts(), Words: tr.data.vocabulary.Words}, tr.data.vocabulary, tr.random(1)
	asShown := func(s encode.Sentence) encode.Sentence {
		s.Aspect, s.Z = v.Start(s)
		return s
	}
	for _, positions := range batches {
		batch := make([]asc2v.Example, len(positions))
		for i, p := range positions {
			batch[i] = tr.data.augment(p, random)
			batch[i].Sentence = asShown(batch[i].Sentence)
		}
		w.Batches = append(w.Batches, batch)
	}
	for _, q := range queries {
		w.Texts = append(w.Texts, [2]string{q.Text[:q.Slot.Start], q.Text[q.Slot.End:]})
		w.Queries = append(w.Queries, asShown(v.Sentence(q.Text, q.Slot, q.Aspect, q.Z, q.Sentiment)))
	}
	w.Scores = networkScores(b, openRanker(b, trained.NetworkFiles, 1), w.Queries[:8])
	text, err := json.Marshal(w)
	path := filepath.Join(*workloadDir, string(w.Settings.Recipe))
	for _, err := range []error{err, os.WriteFile(path+".json", text, 0o666), os.WriteFile(path+".onnx", trained.ONNX, 0o666)} {
		if err != nil {
			b.Fatal(err)
		}
	}
}

// networkScores returns the ONNX file's scores of some sentences.
func networkScores(tb testing.TB, ranker *infer.Ranker, sentences []encode.Sentence) [][]float32 {
	tb.Helper()
	all := make([][]float32, len(sentences))
	if err := ranker.Run(tb.Context(), sentences, func(i int, scores, _ []float32) { all[i] = slices.Clone(scores) }); err != nil {
		tb.Fatal(err)
	}
	return all
}
