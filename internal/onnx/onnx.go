// Package onnx writes ONNX models, and reads their weights back.
package onnx

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/advancedclimatesystems/gonnx/onnx"
	"google.golang.org/protobuf/proto"
)

// The versions of ONNX that a Writer writes, which runtimes have read since 2022.
const (
	irVersion    = 8
	opsetVersion = 17
)

// Attributes are the attributes of an ONNX operator: each an int, an []int64, a float32 or a string.
type Attributes map[string]any

// Writer builds an ONNX model. Values are known by their names, which its methods
// take and return. A dimension is an int, or a string that names a dynamic one.
type Writer struct {
	graph  *onnx.GraphProto
	opsets []*onnx.OperatorSetIdProto
	err    error
}

// NewWriter starts a model.
func NewWriter(name string) *Writer {
	return &Writer{graph: &onnx.GraphProto{Name: name}, opsets: []*onnx.OperatorSetIdProto{{Version: opsetVersion}}}
}

// FloatInput declares a float32 input.
func (w *Writer) FloatInput(name string, dimensions ...any) string {
	w.graph.Input = append(w.graph.Input, describe(name, onnx.TensorProto_FLOAT, dimensions))
	return name
}

// IntInput declares an int32 input.
func (w *Writer) IntInput(name string, dimensions ...any) string {
	w.graph.Input = append(w.graph.Input, describe(name, onnx.TensorProto_INT32, dimensions))
	return name
}

// Output gives a float32 value, which is an operator's result, a public name.
func (w *Writer) Output(name, value string, dimensions ...any) {
	for _, node := range w.graph.Node {
		for _, names := range [][]string{node.Input, node.Output} {
			for i := range names {
				if names[i] == value {
					names[i] = name
				}
			}
		}
	}
	w.graph.Output = append(w.graph.Output, describe(name, onnx.TensorProto_FLOAT, dimensions))
}

func describe(name string, kind onnx.TensorProto_DataType, dimensions []any) *onnx.ValueInfoProto {
	shape := &onnx.TensorShapeProto{}
	for _, dimension := range dimensions {
		d := &onnx.TensorShapeProto_Dimension{Value: &onnx.TensorShapeProto_Dimension_DimParam{DimParam: fmt.Sprint(dimension)}}
		if size, ok := dimension.(int); ok {
			d.Value = &onnx.TensorShapeProto_Dimension_DimValue{DimValue: int64(size)}
		}
		shape.Dim = append(shape.Dim, d)
	}
	tensor := &onnx.TypeProto_Tensor{ElemType: int32(kind), Shape: shape}
	return &onnx.ValueInfoProto{Name: name, Type: &onnx.TypeProto{Value: &onnx.TypeProto_TensorType{TensorType: tensor}}}
}

// Floats adds a float32 constant of the given shape.
func (w *Writer) Floats(name string, data []float32, shape ...int) string {
	return w.constant(name, onnx.TensorProto_FLOAT, data, shape)
}

// Ints adds an int32 constant of the given shape.
func (w *Writer) Ints(name string, data []int32, shape ...int) string {
	return w.constant(name, onnx.TensorProto_INT32, data, shape)
}

// Int8s adds an int8 constant of the given shape.
func (w *Writer) Int8s(name string, data []int8, shape ...int) string {
	return w.constant(name, onnx.TensorProto_INT8, data, shape)
}

// Axis adds the list of one axis, as Squeeze, Unsqueeze and ReduceSum take it.
func (w *Writer) Axis(axis int64) string {
	return w.constant(fmt.Sprint("axis_", axis), onnx.TensorProto_INT64, []int64{axis}, []int{1})
}

// Shape adds a list of dimensions, as Reshape takes it.
func (w *Writer) Shape(dimensions ...int64) string {
	return w.constant(fmt.Sprint("shape_", dimensions), onnx.TensorProto_INT64, dimensions, []int{len(dimensions)})
}

// constant adds an initializer, unless there is one of that name.
func (w *Writer) constant(name string, kind onnx.TensorProto_DataType, data any, shape []int) string {
	if slices.ContainsFunc(w.graph.Initializer, func(t *onnx.TensorProto) bool { return t.Name == name }) {
		return name
	}
	raw, err := binary.Append(nil, binary.LittleEndian, data)
	w.err = errors.Join(w.err, err)
	tensor := &onnx.TensorProto{Name: name, DataType: int32(kind), RawData: raw}
	for _, size := range shape {
		tensor.Dims = append(tensor.Dims, int64(size))
	}
	w.graph.Initializer = append(w.graph.Initializer, tensor)
	return name
}

// Op adds an operator and returns its first result. An operator outside the
// standard set is named with its domain, as "com.microsoft:Gelu".
func (w *Writer) Op(operator string, attributes Attributes, inputs ...string) string {
	return w.OpResults(1, operator, attributes, inputs...)[0]
}

// OpResults is Op for an operator of n results.
func (w *Writer) OpResults(n int, operator string, attributes Attributes, inputs ...string) []string {
	node := &onnx.NodeProto{OpType: operator, Input: inputs}
	if domain, operator, ok := strings.Cut(operator, ":"); ok {
		node.Domain, node.OpType = domain, operator
		if !slices.ContainsFunc(w.opsets, func(set *onnx.OperatorSetIdProto) bool { return set.Domain == domain }) {
			w.opsets = append(w.opsets, &onnx.OperatorSetIdProto{Domain: domain, Version: 1})
		}
	}
	node.Name = fmt.Sprint(node.OpType, "_", len(w.graph.Node))
	node.Output = []string{node.Name}
	for i := 1; i < n; i++ {
		node.Output = append(node.Output, fmt.Sprint(node.Name, "_", i))
	}
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		attribute := &onnx.AttributeProto{Name: key}
		switch value := attributes[key].(type) {
		case int:
			attribute.Type, attribute.I = onnx.AttributeProto_INT, int64(value)
		case []int64:
			attribute.Type, attribute.Ints = onnx.AttributeProto_INTS, value
		case float32:
			attribute.Type, attribute.F = onnx.AttributeProto_FLOAT, value
		case string:
			attribute.Type, attribute.S = onnx.AttributeProto_STRING, []byte(value)
		default:
			w.err = errors.Join(w.err, fmt.Errorf("attribute %s of %s is a %T", key, operator, value))
		}
		node.Attribute = append(node.Attribute, attribute)
	}
	w.graph.Node = append(w.graph.Node, node)
	return node.Output
}

// LSTM adds an LSTM operator with a state of size, and returns its last state,
// which is [1, batch, size]. The inputs are ONNX's X, W, R, B and sequence_lens.
func (w *Writer) LSTM(size int, inputs ...string) string {
	last := w.Op("LSTM", Attributes{"hidden_size": size}, inputs...)
	w.graph.Node[len(w.graph.Node)-1].Output = []string{"", last} // the first has every step's state
	return last
}

// Bytes returns the model's file.
func (w *Writer) Bytes() ([]byte, error) {
	file, err := proto.MarshalOptions{Deterministic: true}.Marshal(&onnx.ModelProto{
		IrVersion:    irVersion,
		OpsetImport:  w.opsets,
		ProducerName: "seer",
		Graph:        w.graph,
	})
	return file, errors.Join(w.err, err)
}

// ReadWeights returns the float32 constants of a model that a Writer wrote, by name.
func ReadWeights(file []byte) (map[string][]float32, error) {
	var model onnx.ModelProto
	if err := proto.Unmarshal(file, &model); err != nil {
		return nil, fmt.Errorf("not an ONNX model: %w", err)
	}
	weights := map[string][]float32{}
	for _, tensor := range model.GetGraph().GetInitializer() {
		if tensor.DataType != int32(onnx.TensorProto_FLOAT) {
			continue
		}
		data := make([]float32, len(tensor.RawData)/binary.Size(float32(0)))
		if _, err := binary.Decode(tensor.RawData, binary.LittleEndian, data); err != nil {
			return nil, fmt.Errorf("weights %q: %w", tensor.Name, err)
		}
		weights[tensor.Name] = data
	}
	return weights, nil
}
