package nn

import (
	"math"
	"slices"
	"testing"
)

func TestAttentionGradientsMatchFiniteDifferences(t *testing.T) {
	spans := [][2]int{{0, 3}, {0, 3}, {3, 3}, {2, 6}, {5, 6}}
	t.Run("keys apart from values", func(t *testing.T) {
		g, r := newGraph(t, 1), seeded(1)
		y := g.Apply(&Attention{Spans: spans}, freeInput(g, "q", 5, 9, r), freeInput(g, "k", 6, 9, r), freeInput(g, "v", 6, 4, r))
		checkGradients(t, g, classify(g, y, 5, r))
	})
	t.Run("an LSTM's states as queries, keys and values", func(t *testing.T) {
		g, r := newGraph(t, 1), seeded(1)
		lstm := NewLSTM("lstm", 3, 9, r)
		lstm.Add([]int32{1}, 0, 1)
		lstm.Add([]int32{2, 0, 2}, 0, 1, 2, 3)
		x := g.Apply(lstm, freeInput(g, "starts", 2, 3, r), freeInput(g, "words", 3, 3, r))
		checkGradients(t, g, classify(g, g.Apply(&Attention{Spans: append(spans, [2]int{0, 6})}, x, x, x), 6, r))
	})
}

func TestAttentionMatchesItsDefinition(t *testing.T) {
	queries, keys := Matrix{3, 1, []float32{1, 5, 2}}, Matrix{3, 1, []float32{9, 0, float32(math.Log(3))}}
	values := Matrix{3, 2, []float32{7, 7, 4, 0, 0, 4}}
	got := (&Attention{Spans: [][2]int{{1, 3}, {1, 1}, {1, 3}}}).forward(nil, []Matrix{queries, keys, values})
	if want := []float32{1, 3, 0, 0, 0.4, 3.6}; !near(got.Data, want) {
		t.Errorf("got %v, want %v", got.Data, want)
	}
}

func near(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-5 })
}

func TestAnLSTMGoesOnFromItsParents(t *testing.T) {
	p, r := &pass{engine: newGraph(t, 1).engine}, seeded(1)
	lstm, x := NewLSTM("lstm", 3, 9, r), NewParam("x", 3, 3, 1, r).Matrix
	lstm.Add([]int32{0, 1}, 2)
	lstm.Add([]int32{2, 2, 0, 1, 2}, 5)
	want := slices.Clone(lstm.forward(p, []Matrix{x.slice(0, 2), x}).Data)

	lstm.Reset()
	lstm.Add(nil)
	lstm.Add([]int32{2, 2})
	lstm.forward(p, []Matrix{x.slice(0, 2), x})
	lstm.Reset()
	lstm.Parents = []int{0, 1}
	lstm.Add([]int32{1}, 1)
	lstm.Add([]int32{1, 2}, 2)
	if got := lstm.forward(p, []Matrix{{2, 3, slices.Repeat(x.Row(0), 2)}, x}); !near(got.Data, want) {
		t.Errorf("in two batches the states are %v, and in one %v", got.Data, want)
	}
}
