package pairs

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/selection"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

// sample returns the network of the synthetic sample's model, and examples in its commonest words.
func sample(tb testing.TB) (*infer.Ranker, *Examples) {
	model := must(bundle.Open("../../testdata/model-v2"))(tb)
	ranker := must(infer.Open(model.Bytes(bundle.Network), model.Bytes(bundle.Vocabulary), infer.Options{}))(tb)
	tb.Cleanup(func() { _, _ = ranker.Close(), model.Close() })
	var mentions []corpus.Mention
	words := ranker.Tables().Words[1:]
	for i := range 60 {
		aspect, polarity := words[i%3], i/3%2
		text := strings.Repeat(words[5]+" ", i/12) + aspect + " " + words[3+polarity]
		if i/6%2 == 1 { // it makes a second claim
			text = words[6] + " " + text
			mentions = append(mentions, corpus.Mention{Text: text, Aspect: words[6], Polarity: 1})
		}
		mentions = append(mentions, corpus.Mention{Text: text, Aspect: aspect, Polarity: int8(1 - 2*polarity)})
	}
	return ranker, must(FromMentions(mentions))(tb)
}

// trained returns a trainer after so many steps.
func trained(t testing.TB, kind string, examples *Examples, vocabulary *infer.Vocabulary, threads, steps int) *trainer {
	tr := must(newTrainer(kind, examples, vocabulary, 1, threads))(t)
	t.Cleanup(func() { _ = tr.graph.Close() })
	for range steps {
		if err := tr.step(tr.drawBatch()); err != nil {
			t.Fatal(err)
		}
	}
	return tr
}

// deltasInGorgonia returns δ from each side of a batch to its other.
func deltasInGorgonia(tb testing.TB, t *trainer, sentences [][]int32, batch []pair) (deltas []float64) {
	t.load(sentences, batch)
	logits := must(t.logits(nil))(tb)
	for k := range logits.Rows {
		kernel.Softmax(logits.Row(k))
		deltas = append(deltas, float64(logits.Row(k)[0]))
	}
	return deltas
}

func TestTrainedModels(t *testing.T) {
	ranker, examples := sample(t)
	for _, kind := range Kinds {
		tr := trained(t, kind, examples, &ranker.Tables().Vocabulary, 1, 25)
		deltasOf := must(ranker.OpenPairs(must(tr.export())(t)))(t)
		batch := slices.Concat(tr.drawBatch(), tr.drawBatch())
		pairs := make([][2]int, len(batch))
		for k, p := range batch {
			pairs[k] = p.sentences
		}
		deltas := must(deltasOf(examples.texts, pairs))(t)

		t.Run(kind+" in ONNX is what Gorgonia trained, in any batch", func(t *testing.T) {
			for k, want := range deltasInGorgonia(t, tr, tr.sentences, batch) {
				if got := deltas[k%len(batch)][k/len(batch)]; math.Abs(got-want) > 1e-4 {
					t.Fatalf("side %d has δ %v, and %v in Gorgonia", k, got, want)
				}
			}
			for k := range 8 {
				reversed := must(deltasOf(examples.texts, [][2]int{{pairs[k][1], pairs[k][0]}}))(t)[0]
				if math.Abs(reversed[1]-deltas[k][0])+math.Abs(reversed[0]-deltas[k][1]) > 1e-5 {
					t.Errorf("pair %d has δ %v, but %v alone and reversed", k, deltas[k], reversed)
				}
			}
		})
		t.Run(kind+" puts a sentence nearer to those that it represents", func(t *testing.T) {
			var sums, weights [2]float64
			for k, p := range batch {
				for label, weight := range p.targets[0] {
					sums[label], weights[label] = sums[label]+float64(weight)*deltas[k][0], weights[label]+float64(weight)
				}
			}
			no, yes := sums[0]/weights[0], sums[1]/weights[1]
			if t.Log(no, yes); no-yes < 0.22 {
				t.Errorf("the mean δ is %.3f where it does, and %.3f where it does not", yes, no)
			}
		})
		t.Run(kind+"'s asymmetric δ is solved as by brute force", func(t *testing.T) {
			const n = 9
			var all [][2]int
			for k := range n * n {
				all = append(all, [2]int{k / n, k % n})
			}
			deltas, matrix, asymmetry := must(deltasOf(metrics.EvenlySpaced(examples.texts, n), all))(t), make([][]float64, n), 0.0
			for k, p := range all {
				if matrix[p[0]] = append(matrix[p[0]], 0); p[0] != p[1] {
					matrix[p[0]][p[1]], asymmetry = deltas[k][0], max(asymmetry, deltas[k][0]-deltas[k][1])
				}
			}
			if asymmetry < 0.05 {
				t.Fatalf("δ is symmetric to within %v", asymmetry)
			}
			checkSolvers(t, matrix)
		})
	}
}

// checkSolvers prices every subset of the sentences, for each demand.
func checkSolvers(t *testing.T, matrix [][]float64) {
	price := func(chosen []int) (cost float64) {
		for other := range matrix {
			least := math.Inf(1)
			for _, s := range chosen {
				least = min(least, matrix[s][other])
			}
			cost += least
		}
		return cost
	}
	optimum := slices.Repeat([]float64{math.Inf(1)}, len(matrix)+1)
	for set := range 1 << len(matrix) {
		var chosen []int
		for s := range matrix {
			if set>>s&1 == 1 {
				chosen = append(chosen, s)
			}
		}
		optimum[len(chosen)] = min(optimum[len(chosen)], price(chosen))
	}
	for demand := 1; demand < len(matrix); demand++ {
		p := selection.Problem{Theta: []float64{0}, Aspects: []selection.Aspect{
			{Demand: demand, Candidates: make([]selection.Candidate, len(matrix)), Distances: must(selection.FromMatrix(matrix))(t)},
		}}
		exact, greedy := must(selection.Exact(t.Context(), p))(t), must(selection.Greedy(t.Context(), p))(t)
		if got := price(exact.Selected[0]); math.Abs(got-optimum[demand]) > 1e-8 {
			t.Errorf("demand %d: the ILP's choice costs %v, and the best %v", demand, got, optimum[demand])
		}
		if got := price(greedy.Selected[0]); math.Abs(got-greedy.Cost.Total) > 1e-8 || demand == 1 && got > optimum[1]+1e-8 {
			t.Errorf("demand %d: greedy's choice costs %v, it says %v, and the best is %v", demand, got, greedy.Cost.Total, optimum[demand])
		}
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	ranker, examples := sample(t)
	file := func(threads int) []byte {
		return must(trained(t, ESIM, examples, &ranker.Tables().Vocabulary, threads, 2).export())(t)
	}
	if !slices.Equal(file(1), file(3)) {
		t.Error("3 threads give another model than one")
	}
}

func TestASentenceRepresentsThoseWhoseClaimsItMakes(t *testing.T) {
	examples := must(FromMentions([]corpus.Mention{
		{Text: "c", Aspect: "tone", Polarity: -1}, {Text: "b", Aspect: "tone", Polarity: 1},
		{Text: "a", Aspect: "tone", Polarity: 1}, {Text: "a", Aspect: "price", Polarity: 1},
	}))(t)
	want := [3][3]float32{{1, 1, 0}, {0.5, 1, 0}, {0, 0, 1}}
	tr := trainer{examples: examples, random: rand.New(rand.NewPCG(1, 0))}
	for _, p := range tr.drawBatch() {
		s, other := p.sentences[0], p.sentences[1]
		if p.targets[0][1] != want[s][other] || p.targets[1][1] != want[other][s] {
			t.Fatalf("%+v, want %v and %v", p, want[s][other], want[other][s])
		}
	}
}
