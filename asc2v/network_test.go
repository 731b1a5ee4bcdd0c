package asc2v

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/onnx"
	"github.com/seer-toolkit/seer/nn"
)

const testWords, testOpinions, testAspects = 30, 9, 4

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func names(prefix string, n int) []string {
	all := []string{""}
	for len(all) < n {
		all = append(all, fmt.Sprint(prefix, len(all)))
	}
	return all
}

func testVocabulary(context encode.Context, window int) *encode.Vocabulary {
	return &encode.Vocabulary{
		Words: names("w", testWords), Polarity: make([]int8, testOpinions), Aspects: names("a", testAspects), Context: context, Window: window,
	}
}

func newNetwork(t *testing.T, recipe Recipe, v *encode.Vocabulary, random *rand.Rand) *Network {
	t.Helper()
	if err := v.Index(); err != nil {
		t.Fatal(err)
	}
	n := must(New(Shape{recipe, 10, 12, 17}, v, slices.Repeat([]float64{1}, len(v.Words)), 0.2, 2, random))(t)
	t.Cleanup(func() { _ = n.Close() })
	return n
}

func randomExamples(random *rand.Rand, lengths ...int) (batch []Example) {
	for _, length := range lengths {
		s := encode.Sentence{Slot: random.IntN(length), Aspect: random.Int32N(testAspects), Sentiment: 2*random.Float32() - 1}
		for range length {
			s.Tokens = append(s.Tokens, random.Int32N(testWords))
		}
		s.Tokens[s.Slot] = 1 + random.Int32N(testOpinions)
		batch = append(batch, Example{Sentence: s})
	}
	return batch
}

// trainBriefly moves every weight well away from where it started.
func trainBriefly(t *testing.T, n *Network, random *rand.Rand) {
	optimiser := nn.NewOptimiser(n.Graph(), nn.OptimiserOptions{Rate: 0.02, TableRate: 0.05})
	for range 30 {
		if _, _, err := n.Learn(randomExamples(random, 1, 2, 5, 9, 9), random); err != nil {
			t.Fatal(err)
		}
		optimiser.Step()
	}
}

// exportedScores returns onnxruntime's scores of a batch.
func exportedScores(t *testing.T, n *Network, batch []Example) [][]float32 {
	tables := must(json.Marshal(infer.Tables{Vocabulary: *n.vocabulary, Embedding: n.shape.Embedding}))(t)
	ranker := must(infer.Open(must(n.Export())(t), tables, infer.Options{}))(t)
	defer ranker.Close()
	sentences, all := make([]encode.Sentence, len(batch)), make([][]float32, len(batch))
	for i, e := range batch {
		sentences[i] = e.Sentence
	}
	if err := ranker.Run(t.Context(), sentences, func(i int, scores, _ []float32) { all[i] = slices.Clone(scores) }); err != nil {
		t.Fatal(err)
	}
	return all
}

// gap returns the largest difference between a and b + shift.
func gap(a, b []float32, shift float32) (largest float64) {
	for i := range a {
		largest = max(largest, math.Abs(float64(a[i]-b[i]-shift)))
	}
	return largest
}

func TestTheExportAgreesWithGorgoniaAloneAndInABatch(t *testing.T) {
	for recipe, window := range map[Recipe]int{Fast: 5, Paper: encode.MaxWindow} {
		for _, context := range []encode.Context{encode.ASC2V, encode.C2V, encode.RC2V} {
			t.Run(fmt.Sprint(recipe, "/", context), func(t *testing.T) {
				random := rand.New(rand.NewPCG(1, 2))
				n := newNetwork(t, recipe, testVocabulary(context, window), random)
				trainBriefly(t, n, random)
				batch := randomExamples(random, 1, 3, 40, 3, 40, 1)
				together, scores := exportedScores(t, n, batch), must(n.Scores(batch))(t)
				if gap(together[1], together[2], 0) < 0.01 {
					t.Error("two sentences got the same scores, which checks nothing")
				}
				for i := range batch {
					var shift float32
					if recipe == Fast { // to log-probabilities
						var total float64
						for _, score := range scores.Row(i) {
							total += math.Exp(float64(score))
						}
						shift = -float32(math.Log(total))
					}
					if d := gap(together[i], scores.Row(i), shift); !(d < 1e-4) {
						t.Errorf("sentence %d: onnxruntime is %v from Gorgonia", i, d)
					}
					if d := gap(exportedScores(t, n, batch[i:i+1])[0], together[i], 0); !(d < 1e-5) {
						t.Errorf("sentence %d: alone it is %v from what it is in a batch", i, d)
					}
				}
			})
		}
	}
}

func TestEveryTokenIsReadAsIfItWereTheSlot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	n := newNetwork(t, Paper, testVocabulary(encode.ASC2V, encode.MaxWindow), random)
	trainBriefly(t, n, random)
	batch := randomExamples(random, 4, 1, 7)
	targets := n.feed(batch, true)
	all := must(n.context(nil))(t)
	all.Data = slices.Clone(all.Data)
	row := 0
	for _, e := range batch {
		for e.Slot = range e.Tokens {
			n.feed([]Example{e}, false)
			if d := gap(must(n.context(nil))(t).Data, all.Row(row), 0); !(d < 1e-5) || targets[row] != e.Tokens[e.Slot] {
				t.Errorf("row %d is %v from its slot's, and has the target %d", row, d, targets[row])
			}
			row++
		}
	}
}

func TestWarmStartMatchesWordsAndAspectsByName(t *testing.T) {
	for _, recipe := range []Recipe{Fast, Paper} {
		random := rand.New(rand.NewPCG(1, 2))
		source, target := testVocabulary(encode.ASC2V, 5), testVocabulary(encode.ASC2V, 5)
		slices.Reverse(target.Words[1:][:testOpinions])
		slices.Reverse(target.Words[1+testOpinions:])
		slices.Reverse(target.Aspects[1:])
		target.Words, target.Aspects = append(target.Words, "new"), append(target.Aspects, "new")
		from, to := newNetwork(t, recipe, source, random), newNetwork(t, recipe, target, random)
		trainBriefly(t, from, random)
		if words, aspects, err := to.WarmStart(must(from.Export())(t), source); err != nil || words != testWords-1 || aspects != testAspects-1 {
			t.Fatalf("%s: %d words and %d aspects matched: %v", recipe, words, aspects, err)
		}
		batch := randomExamples(random, 1, 6, 6, 12)
		want := must(from.Scores(batch))(t)
		for i := range batch {
			e := &batch[i]
			e.Aspect = target.Aspect(source.Aspects[e.Aspect])
			for at, word := range e.Tokens {
				e.Tokens[at] = target.Word(source.Words[word])
			}
		}
		got := must(to.Scores(batch))(t)
		for i := range batch {
			slices.Reverse(got.Row(i))
			if recipe == Fast { // whose biases are each category's own
				_, theirBias := from.head.opinions()
				for k, bias := range theirBias.Data {
					got.Row(i)[k] += bias - float32(math.Ln2)
				}
			}
			if d := gap(got.Row(i), want.Row(i), 0); !(d < 1e-4) {
				t.Errorf("%s: sentence %d scores %v from the other network's", recipe, i, d)
			}
		}
		if _, _, err := to.WarmStart(must(onnx.NewWriter("empty").Bytes())(t), source); err == nil {
			t.Errorf("%s: a file without weights was adopted", recipe)
		}
	}
}
