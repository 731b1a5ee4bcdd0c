package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gorgonia.org/gorgonia"
)

func newGraph(tb testing.TB, threads int) *Graph {
	tb.Helper()
	g, err := NewGraph(threads)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = g.Close() })
	return g
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// freeInput adds a matrix to g whose every element is a parameter.
func freeInput(g *Graph, name string, rows, cols int, random *rand.Rand) *gorgonia.Node {
	bag := &Bag{Table: NewTable(name, rows, cols, 1, random)}
	for i := range rows {
		bag.Add(i, int32(i), 1)
	}
	return g.Apply(bag)
}

// classify ends a graph whose x has the given rows with a softmax over three classes.
func classify(g *Graph, x *gorgonia.Node, rows int, random *rand.Rand) *gorgonia.Node {
	loss := &SoftmaxLoss{Bias: NewParam("class_bias", 1, 3, 1, random)}
	for range rows {
		loss.Targets = append(loss.Targets, random.Int32N(3))
	}
	if rows%2 == 1 { // as three of five
		loss.Bias, loss.Sample, loss.Offsets = NewParam("class_bias", 1, 5, 1, random), []int32{4, 0, 2}, []float32{0.5, 0, -1}
	}
	return g.Apply(loss, x, freeInput(g, "classes", 3, x.Shape()[1], random))
}

// readPair adds two LSTMs over sequences of the given lengths, the second of
// which takes them in reverse. It outputs two states of each sequence.
func readPair(g *Graph, lengths []int, in, size int, random *rand.Rand) *gorgonia.Node {
	const words = 5
	pair := &LSTMPair{LSTMs: [2]*LSTM{NewLSTM("a", in, size, random), NewLSTM("b", in, size, random)}}
	lengths = slices.Clone(lengths)
	for _, lstm := range pair.LSTMs {
		for _, n := range lengths {
			sequence := make([]int32, n)
			for i := range sequence {
				sequence[i] = random.Int32N(words)
			}
			lstm.Add(sequence, n, n/2)
		}
		slices.Reverse(lengths)
	}
	starts := freeInput(g, "starts", len(lengths), in, random)
	return g.Apply(pair, starts, freeInput(g, "a_words", words, in, random), freeInput(g, "b_words", words, in, random))
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	through := func(layer Layer) func(*Graph, *rand.Rand) *gorgonia.Node {
		return func(g *Graph, r *rand.Rand) *gorgonia.Node {
			return classify(g, g.Apply(layer, freeInput(g, "x", 3, 9, r)), 3, r)
		}
	}
	lstm := func(lengths ...int) func(*Graph, *rand.Rand) *gorgonia.Node {
		return func(g *Graph, r *rand.Rand) *gorgonia.Node {
			return classify(g, readPair(g, lengths, 3, 9, r), 2*len(lengths), r)
		}
	}
	for name, build := range map[string]func(*Graph, *rand.Rand) *gorgonia.Node{
		"softmax": func(g *Graph, r *rand.Rand) *gorgonia.Node { return classify(g, freeInput(g, "x", 4, 5, r), 4, r) },
		"tanh":    through(&Tanh{}),
		"relu":    through(&ReLU{}),
		"dropout": through(&Dropout{Rate: 0.4}),
		"dense":   through(NewDense("dense", 9, 4, seeded(2))),
		"gathered rows, added to their source, with two losses": func(g *Graph, r *rand.Rand) *gorgonia.Node {
			x, gather := freeInput(g, "x", 3, 4, r), &Gather{Slots: 2}
			gather.Reset(3)
			for range 7 {
				gather.Add(r.IntN(3), r.IntN(2), r.IntN(3), r.Float32())
			}
			y := g.Apply(&Sum{}, x, g.Apply(NewDense("dense", 8, 4, r), g.Apply(gather, x)))
			return g.Apply(&Sum{}, classify(g, y, 3, r), classify(g, g.Apply(&Tanh{}, y), 3, r))
		},
		"ragged lstm":       lstm(2, 0, 6, 1, 6),
		"lstm of starts":    lstm(0, 0),
		"lstm of one input": lstm(3),
		"dense with a sparse gradient": func(g *Graph, r *rand.Rand) *gorgonia.Node {
			y := g.Apply(NewDense("dense", sparseWidth+9, 7, r), freeInput(g, "x", 4, sparseWidth+9, r))
			return classify(g, g.Apply(&Dropout{Rate: 0.8}, y), 4, r)
		},
		"soft targets over a given input": func(g *Graph, r *rand.Rand) *gorgonia.Node {
			input := &Input{Width: 3}
			input.Reset(2)
			copy(input.Row(0), []float32{1, -2, 0.5})
			copy(input.Row(1), []float32{0.3, 1, -1})
			loss := &CrossEntropy{Ends: []int{3, 5}, Targets: []float32{0.2, 0.8, 0, 0, 0, 0, 0, 3, 0.5, 0.5}}
			return g.Apply(loss, g.Apply(NewDense("dense", 3, 5, r), g.Input(input)))
		},
		"joined inputs, one used twice": func(g *Graph, r *rand.Rand) *gorgonia.Node {
			x := freeInput(g, "x", 3, 2, r)
			y := g.Apply(NewDense("dense", 7, 4, r), x, freeInput(g, "y", 3, 3, r), g.Apply(&Tanh{}, x))
			return classify(g, y, 3, r)
		},
		"weighted bags of a table that the loss shares": func(g *Graph, r *rand.Rand) *gorgonia.Node {
			table := NewTable("table", 6, 5, 1, r)
			bag := &Bag{Table: table}
			for range 7 {
				bag.Add(r.IntN(2), r.Int32N(5), r.Float32())
			}
			return g.Apply(&SampledLoss{Table: table, Samples: []int32{0, 1, 1, 2, 0, 4}}, g.Apply(bag))
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGraph(t, 2)
			checkGradients(t, g, build(g, seeded(1)))
		})
	}
}

func checkGradients(t *testing.T, g *Graph, loss *gorgonia.Node) {
	const step, tolerance = 4e-3, 1e-3
	forward, err := g.Forward(loss)
	if err != nil {
		t.Fatal(err)
	}
	backward, err := g.Backward(loss)
	if err != nil {
		t.Fatal(err)
	}
	value := func(p Program) float64 {
		m, err := p(seeded(3))
		if err != nil {
			t.Fatal(err)
		}
		return float64(m.Data[0])
	}
	value(backward)
	var largest float64
	for _, p := range g.Params() {
		for i, w := range p.Data {
			p.Data[i] = w + step
			above := value(forward)
			p.Data[i] = w - step
			below := value(forward)
			p.Data[i] = w
			got, want := float64(p.grad.Data[i]), (above-below)/(2*step)
			if !(math.Abs(got-want) < tolerance) {
				t.Fatalf("∂/∂%s[%d] = %v, want %v", p.Name, i, got, want)
			}
			largest = max(largest, math.Abs(got))
		}
	}
	if largest < 100*tolerance {
		t.Errorf("the largest gradient is %v, which checks nothing", largest)
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	weights := func(threads int) (all []float32) {
		random, g := seeded(1), newGraph(t, threads)
		lengths := make([]int, 101)
		for i := range lengths {
			lengths[i] = random.IntN(5)
		}
		states := readPair(g, lengths, 40, 100, random)
		hidden := g.Apply(NewDense("hidden", 600, 333, random), g.Apply(NewDense("wide", 200, 600, random), states))
		context := g.Apply(NewDense("context", 333, 600, random), g.Apply(&Dropout{Rate: 0.8}, hidden)) // which makes both sparse
		program, err := g.Backward(classify(g, context, 2*len(lengths), random))
		if err != nil {
			t.Fatal(err)
		}
		optimiser := NewOptimiser(g, OptimiserOptions{Rate: 0.01, TableRate: 0.02})
		for range 3 {
			if _, err := program(random); err != nil {
				t.Fatal(err)
			}
			optimiser.Step()
		}
		for _, p := range g.Params() {
			all = append(all, p.Data...)
		}
		return all
	}
	want := weights(1)
	for _, threads := range []int{2, 7} {
		if !slices.Equal(weights(threads), want) {
			t.Errorf("%d threads give other weights than one", threads)
		}
	}
}
