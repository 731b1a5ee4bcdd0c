package pairs

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/peerbench"
	"github.com/seer-toolkit/seer/internal/realdata"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// music returns the vocabulary of the music profile, and examples of its train and its validation reviews.
func music(b *testing.B) (v *encode.Vocabulary, train, validation *Examples) {
	in := must(corpus.Load(b.Context(), []string{realdata.Path(b, "music/profile.csv.gz")}, corpus.Options{}))(b)
	defer in.Close()
	mentions := in.Only(corpus.Train).Mentions
	v = &encode.Vocabulary{Context: encode.ASC2V, Window: 1}
	if err := v.Learn(slices.Values(mentions), encode.CountWords(mentions), nil); err != nil {
		b.Fatal(err)
	}
	return v, must(FromMentions(mentions))(b), must(FromMentions(in.Only(corpus.Validation).Mentions))(b)
}

// BenchmarkAUC trains each model on the music profile. It reports how well that, and tf-idf,
// tell the validation sentences that wholly represent another from those that do not at all.
func BenchmarkAUC(b *testing.B) {
	const batchCount = 100
	vocabulary, train, validation := music(b)
	_, vectors := tfidf.Fit(validation.texts)
	for _, kind := range Kinds {
		b.Run(kind, func(b *testing.B) {
			var t *trainer
			for b.Loop() {
				t = trained(b, kind, train, vocabulary, 1, 0)
				if err := t.fit(b.Context(), nil); err != nil {
					b.Fatal(err)
				}
			}
			var byModel, byTFIDF []metrics.Outcome
			held := trained(b, kind, validation, vocabulary, 1, 0)
			held.random = rand.New(rand.NewPCG(1, 1))
			for range batchCount {
				batch := held.drawBatch()
				for k, delta := range deltasInGorgonia(b, t, held.sentences, batch) {
					p := batch[k%len(batch)]
					if yes := p.targets[k/len(batch)][1]; yes == 0 || yes == 1 {
						byModel = append(byModel, metrics.Outcome{Score: 1 - delta, Positive: yes == 1})
						byTFIDF = append(byTFIDF, metrics.Outcome{Score: tfidf.Cosine(vectors[p.sentences[0]], vectors[p.sentences[1]]), Positive: yes == 1})
					}
				}
			}
			b.ReportMetric(metrics.AUC(byModel), "AUC")
			b.ReportMetric(metrics.AUC(byTFIDF), "tfidf-AUC")
		})
	}
}

// BenchmarkTraining times ESIM's steps on the music profile, or without it on made-up sentences.
func BenchmarkTraining(b *testing.B) {
	const batchCount = 32
	ranker, examples := sample(b)
	vocabulary := &ranker.Tables().Vocabulary
	if os.Getenv("SEER_DATA") != "" {
		vocabulary, examples, _ = music(b)
	}
	t := trained(b, ESIM, examples, vocabulary, 1, batchCount) // so that the loss which the peer must match depends on every layer
	type written struct {
		Sentences [2][]int32
		Targets   [2][2]float32
	}
	batches, forPeer := make([][]pair, batchCount), make([][]written, batchCount)
	for i := range batches {
		batches[i] = t.drawBatch()
		for _, p := range batches[i] {
			forPeer[i] = append(forPeer[i], written{[2][]int32{t.sentences[p.sentences[0]], t.sentences[p.sentences[1]]}, p.targets})
		}
	}
	t.load(t.sentences, batches[0])
	loss := must(t.gradients(nil))(b).Data[0]
	peerbench.Training(b, ESIM, t.graph.Params(), peerbench.Workload{
		Settings: map[string]float64{"Rate": tuned[ESIM].rate, "Dropout": dropout}, Batches: forPeer, Loss: float64(loss), Examples: batchCount * batchPairs,
	}, func() {
		for _, batch := range batches {
			if err := t.step(batch); err != nil {
				b.Fatal(err)
			}
		}
	})
}
