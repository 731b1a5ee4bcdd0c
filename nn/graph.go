package nn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// Node is a matrix in a Graph. Its width is fixed; its rows are the batch's.
type Node = gorgonia.Node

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

// pass is what layers are told of the run that they are in.
type pass struct {
	*Engine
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
	err      error // the first mistake in building
}

// NewGraph returns an empty graph that computes on e.
func NewGraph(e *Engine) *Graph { return &Graph{pass: pass{Engine: e}, graph: gorgonia.NewGraph()} }

// Params returns the parameters of the layers applied so far, each once.
func (g *Graph) Params() []*Param { return g.params }

// Finite reports whether the parameters are still numbers that can be multiplied.
func (g *Graph) Finite() bool {
	return !slices.ContainsFunc(g.params, func(p *Param) bool { return !(Dot(p.Data, p.Data) <= math.MaxFloat32) })
}

// Apply adds a layer to the graph and returns its output. A mistake is reported
// when the graph is compiled.
func (g *Graph) Apply(layer Layer, inputs ...*Node) *Node {
	if g.err != nil {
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
	var output *Node
	output, g.err = gorgonia.ApplyOp(op, children...)
	return output
}

func (g *Graph) leaf(name string, m Matrix) *Node {
	return gorgonia.NewMatrix(g.graph, tensor.Float32,
		gorgonia.WithName(name), gorgonia.WithShape(m.Rows, m.Cols), gorgonia.WithValue(toValue(m)))
}

// Program is a compiled part of a Graph. The programs of one Graph run one at a time.
type Program struct {
	graph   *Graph
	machine gorgonia.VM
	output  *Node
}

// Forward compiles a program that computes output, and no gradient.
func (g *Graph) Forward(output *Node) (*Program, error) {
	if g.err != nil {
		return nil, g.err
	}
	return g.compile(g.graph.SubgraphRoots(output), output), nil
}

// Backward compiles a program that computes a loss layer's output and its
// gradient with respect to every parameter. It can be called once.
func (g *Graph) Backward(loss *Node) (*Program, error) {
	if g.err != nil {
		return nil, g.err
	}
	one := g.leaf("one", Matrix{1, 1, []float32{1}})
	if _, err := gorgonia.Backpropagate(gorgonia.Nodes{loss}, gorgonia.Nodes{one}, g.leaves); err != nil {
		return nil, fmt.Errorf("differentiating the graph: %w", err)
	}
	return g.compile(g.graph, loss), nil
}

func (g *Graph) compile(part *gorgonia.ExprGraph, output *Node) *Program {
	machine := gorgonia.NewTapeMachine(part)
	g.machines = append(g.machines, machine)
	return &Program{g, machine, output}
}

// Close frees the graph's programs.
func (g *Graph) Close() (err error) {
	for _, machine := range g.machines {
		err = errors.Join(err, machine.Close())
	}
	return err
}

// Run computes the program's output from what its layers were last given. The
// result lasts until the next run. Dropout and sampling draw on random; with
// nil there is no dropout.
func (p *Program) Run(random *rand.Rand) (Matrix, error) {
	p.graph.random = random
	defer p.machine.Reset()
	if err := errors.Join(p.machine.RunAll(), p.graph.Err()); err != nil {
		return Matrix{}, err
	}
	return toMatrix(p.output.Value()), nil
}
