package nn

import (
	"fmt"
	"hash"
	"hash/crc32"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// batchRows stands in a node's declared shape for the rows of the batch, which
// vary. The tape machine does not compare values with declared shapes.
const batchRows = 2

func toValue(m Matrix) gorgonia.Value {
	return tensor.New(tensor.WithShape(m.Rows, m.Cols), tensor.WithBacking(m.Data))
}

func toMatrix(v gorgonia.Value) Matrix {
	return Matrix{v.Shape()[0], v.Shape()[1], v.(*tensor.Dense).Float32s()}
}

// opBase is the bookkeeping of a gorgonia.Op from matrices to a matrix. Gorgonia
// merges nodes that hash alike, so name must be unique in the graph.
type opBase struct {
	name  string
	arity int
	shape tensor.Shape
}

func (o opBase) Arity() int            { return o.arity }
func (o opBase) ReturnsPtr() bool      { return false }
func (o opBase) CallsExtern() bool     { return false }
func (o opBase) OverwritesInput() int  { return -1 }
func (o opBase) WriteHash(h hash.Hash) { h.Write([]byte(o.name)) }
func (o opBase) Hashcode() uint32      { return crc32.ChecksumIEEE([]byte(o.name)) }
func (o opBase) String() string        { return o.name }

func (o opBase) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) { return o.shape.Clone(), nil }

func (o opBase) Type() hm.Type {
	types := make([]hm.Type, o.arity+1)
	for i := range types {
		types[i] = gorgonia.TensorType{Dims: 2, Of: tensor.Float32}
	}
	return hm.NewFnType(types...)
}

// layerOp is a Layer as a gorgonia.SDOp. Its operands are the layer's inputs
// and then its parameters.
type layerOp struct {
	opBase
	layer  Layer
	pass   *pass
	params []*Param
	inputs []Matrix
	// grads has the gradient of each operand, once the backward pass has run.
	grads []Matrix
}

func (o *layerOp) Do(operands ...gorgonia.Value) (gorgonia.Value, error) {
	for i := range o.inputs {
		o.inputs[i] = toMatrix(operands[i])
	}
	o.grads = o.grads[:0]
	return toValue(o.layer.forward(o.pass, o.inputs)), nil
}

func (o *layerOp) DiffWRT(operands int) []bool {
	all := make([]bool, operands)
	for i := range all {
		all[i] = true
	}
	return all
}

func (o *layerOp) SymDiff(operands gorgonia.Nodes, output, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	grads := make(gorgonia.Nodes, len(operands))
	for i, operand := range operands {
		op := &gradientOp{opBase{fmt.Sprintf("∂%s/∂%d", o.name, i), 2, operand.Shape()}, o, i}
		var err error
		if grads[i], err = gorgonia.ApplyOp(op, output, grad); err != nil {
			return nil, err
		}
	}
	return grads, nil
}

// gradientOp takes a layer's output and its gradient, and gives the gradient of
// one operand. An op has one result, so the first of a layer's gradientOps to
// run makes the backward pass for them all.
type gradientOp struct {
	opBase
	of      *layerOp
	operand int
}

func (g *gradientOp) Do(operands ...gorgonia.Value) (gorgonia.Value, error) {
	o := g.of
	if len(o.grads) == 0 {
		o.grads = append(o.grads, o.layer.backward(o.pass, o.inputs, toMatrix(operands[1]))...)
		for _, p := range o.params {
			o.grads = append(o.grads, p.grad)
		}
	}
	return toValue(o.grads[g.operand]), nil
}
