package nn

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// Layer is a fused operation with its own backward pass. It owns the matrices
// that it returns, and reuses them in the next pass. A layer serves one node.
type Layer interface {
	// signature returns the layer's parameters and the width of its output.
	signature(inputWidths []int) (params []*Param, width int)
	forward(p *pass, inputs []Matrix) Matrix
	// backward takes the gradient of the output, stores those of the
	// parameters, and returns those of the inputs.
	backward(p *pass, inputs []Matrix, d Matrix) []Matrix
}

// pass is the context of one forward or backward pass.
type pass struct {
	*engine
	// random is nil unless the run trains.
	random *rand.Rand
}

// Graph is a Gorgonia expression graph whose operations are Layers. Gorgonia
// differentiates it symbolically and runs it on its tape machine. As a Layer
// takes any number of rows, one graph serves batches of every size and length.
type Graph struct {
	pass
	graph    *gorgonia.ExprGraph
	ops      int
	params   []*Param
	leaves   gorgonia.Nodes
	machines []gorgonia.VM
	buildErr error // the first error in building the graph
}

// NewGraph returns an empty graph that computes on up to so many threads, and must
// be closed. It uses the onnxruntime that is already loaded, or else looks for one.
func NewGraph(threads int) (*Graph, error) {
	e, err := newEngine(threads)
	if err != nil {
		return nil, err
	}
	return &Graph{pass: pass{engine: e}, graph: gorgonia.NewGraph()}, nil
}

// Params returns the parameters of the layers applied so far, each once.
func (g *Graph) Params() []*Param { return g.params }

// Apply adds a layer to the graph and returns its output. The output's width is
// fixed, and its rows are the batch's. An error is reported by Forward or Backward.
func (g *Graph) Apply(layer Layer, inputs ...*gorgonia.Node) *gorgonia.Node {
	if g.buildErr != nil {
		return nil
	}
	widths := make([]int, len(inputs))
	for i, input := range inputs {
		widths[i] = input.Shape()[1]
	}
	g.ops++
	op := &layerOp{layer: layer, pass: &g.pass, inputs: make([]Matrix, len(inputs))}
	var width int
	op.params, width = layer.signature(widths)
	op.opBase = opBase{fmt.Sprintf("%T#%d", layer, g.ops), len(inputs) + len(op.params), tensor.Shape{batchRows, width}}

	children := slices.Clone(inputs)
	for _, p := range op.params {
		// Each use of a table has a leaf of its own. They add into one gradient,
		// row by row, where Gorgonia would add whole tables.
		leaf := g.leaf(op.name+"/"+p.Name, p.Matrix)
		children, g.leaves = append(children, leaf), append(g.leaves, leaf)
		if !slices.Contains(g.params, p) {
			g.params = append(g.params, p)
		}
	}
	var output *gorgonia.Node
	output, g.buildErr = gorgonia.ApplyOp(op, children...)
	return output
}

func (g *Graph) leaf(name string, m Matrix) *gorgonia.Node {
	return gorgonia.NewMatrix(g.graph, tensor.Float32,
		gorgonia.WithName(name), gorgonia.WithShape(m.Rows, m.Cols), gorgonia.WithValue(toValue(m)))
}

// Program computes a node from what the graph's layers were last given. The result
// lasts until the next call. Dropout draws on random, and is off if that is nil. The
// programs of one Graph run one at a time.
type Program func(random *rand.Rand) (Matrix, error)

// Forward compiles a program that computes output, and no gradient.
func (g *Graph) Forward(output *gorgonia.Node) (Program, error) {
	if g.buildErr != nil {
		return nil, g.buildErr
	}
	return g.compile(g.graph.SubgraphRoots(output), output), nil
}

// Backward compiles a program that computes a loss layer's output and its
// gradient with respect to every parameter. It can be called once.
func (g *Graph) Backward(loss *gorgonia.Node) (Program, error) {
	if g.buildErr != nil {
		return nil, g.buildErr
	}
	one := g.leaf("one", Matrix{1, 1, []float32{1}})
	if _, err := gorgonia.Backpropagate(gorgonia.Nodes{loss}, gorgonia.Nodes{one}, g.leaves); err != nil {
		return nil, fmt.Errorf("differentiating the graph: %w", err)
	}
	return g.compile(g.graph, loss), nil
}

func (g *Graph) compile(part *gorgonia.ExprGraph, output *gorgonia.Node) Program {
	machine := gorgonia.NewTapeMachine(part)
	g.machines = append(g.machines, machine)
	return func(random *rand.Rand) (Matrix, error) {
		g.random = random
		defer machine.Reset()
		if err := errors.Join(machine.RunAll(), g.err()); err != nil {
			return Matrix{}, err
		}
		return toMatrix(output.Value()), nil
	}
}

// Affine sets y to x·wᵀ with the one row of bias added to each row, outside any Program.
func (g *Graph) Affine(y *Matrix, x, w, bias Matrix) error {
	g.affine(y, x, w, bias)
	return g.err()
}

// Close frees the graph and its programs.
func (g *Graph) Close() error {
	err := g.close()
	for _, machine := range g.machines {
		err = errors.Join(err, machine.Close())
	}
	return err
}
