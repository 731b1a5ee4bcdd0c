package nn

import (
	"slices"
	"testing"
)

func TestJoinMatchesItsDefinitionAndFiniteDifferences(t *testing.T) {
	for _, c := range []struct {
		layer Join
		want  []float32
	}{
		{Join{}, []float32{1, 5, 3, 2}},
		{Join{Compare: true}, []float32{1, 5, 3, 2, -2, 3, 3, 10}},
		{Join{Compare: true, Absolute: true}, []float32{1, 5, 3, 2, 2, 3, 3, 10}},
	} {
		c.layer.signature([]int{2, 2})
		if got := c.layer.forward(nil, []Matrix{{1, 2, []float32{1, 5}}, {1, 2, []float32{3, 2}}}); !slices.Equal(got.Data, c.want) {
			t.Errorf("got %v, want %v", got.Data, c.want)
		}
		g, r := newGraph(t, 1), seeded(1)
		checkGradients(t, g, classify(g, g.Apply(&c.layer, freeInput(g, "a", 3, 9, r), freeInput(g, "b", 3, 9, r)), 3, r))
	}
}

func TestMaxPoolingMatchesItsDefinitionAndFiniteDifferences(t *testing.T) {
	pool := &Gather{Slots: 1, Max: true}
	for _, term := range [][2]int{{0, 0}, {0, 1}, {1, 1}, {1, 2}} {
		pool.Add(term[0], 0, term[1], 1)
	}
	if got, want := pool.forward(nil, []Matrix{{3, 2, []float32{4, -3, 1, -2, 2, -7}}}), []float32{4, -2, 2, -2}; !slices.Equal(got.Data, want) {
		t.Errorf("got %v, want %v", got.Data, want)
	}
	g, r := newGraph(t, 1), seeded(1)
	checkGradients(t, g, classify(g, g.Apply(pool, freeInput(g, "x", 3, 9, r)), 2, r))
}
