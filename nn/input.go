package nn

import (
	"fmt"

	"gorgonia.org/gorgonia"
)

// Input is the layer whose output is given from outside the graph, such as a frozen encoder's vectors.
type Input struct {
	Width int
	x     Matrix
}

// Input adds an Input to the graph, and returns its output.
func (g *Graph) Input(l *Input) *gorgonia.Node {
	// An op needs an operand. This one is no parameter, so no gradient flows back to it.
	return g.Apply(l, g.leaf(fmt.Sprintf("input#%d", g.ops), NewMatrix(1, 1)))
}

// Reset starts a batch of so many rows, each of which must then be filled.
func (l *Input) Reset(rows int) { l.x.resize(rows, l.Width) }

// Row returns a view of the batch's row i.
func (l *Input) Row(i int) []float32 { return l.x.Row(i) }

func (l *Input) signature([]int) ([]*Param, int) { return nil, l.Width }

func (l *Input) forward(*pass, []Matrix) Matrix { return l.x }

func (l *Input) backward(*pass, []Matrix, Matrix) []Matrix { return []Matrix{NewMatrix(1, 1)} }
