package bert

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/advancedclimatesystems/gonnx/onnx"
	"google.golang.org/protobuf/proto"
)

// tensor is an array as a file stores it.
type tensor struct {
	kind       string // "F32" is the one that is supported
	shape      []int
	data       []byte
	transposed bool // a matrix stored as [inputs, outputs]
}

// weights are a model's tensors, by the names that PyTorch's BertModel gives them.
type weights struct {
	file    string
	tensors map[string]tensor
	err     error // the first failure of get
}

func (c Checkpoint) weights() (*weights, error) {
	for _, name := range weightFiles {
		data, ok := c[name]
		if !ok {
			continue
		}
		read := readONNX
		if name == safetensorsFile {
			read = readSafetensors
		}
		tensors, err := read(data)
		if err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", name, err)
		}
		return &weights{file: name, tensors: tensors}, nil
	}
	return nil, errNoWeights
}

// get returns a tensor of the given shape in row-major order, or sets w.err and returns nil.
func (w *weights) get(name string, shape ...int) []float32 {
	values, err := w.decode(name, shape)
	if err != nil {
		w.err = cmp.Or(w.err, fmt.Errorf("%s: tensor %s %w", w.file, name, err))
	}
	return values
}

func (w *weights) decode(name string, shape []int) ([]float32, error) {
	t, ok := w.tensors[name]
	if !ok {
		t, ok = w.tensors["bert."+name] // as a model with a task's head names it
	}
	size := 1
	for _, n := range shape {
		size *= n
	}
	switch {
	case !ok:
		return nil, errors.New("is missing")
	case t.kind != "F32":
		return nil, fmt.Errorf("is %s, and only F32 is supported", t.kind)
	case !slices.Equal(t.shape, shape) || len(t.data) != 4*size:
		return nil, fmt.Errorf("has shape %v in %d bytes, but %s implies %v", t.shape, len(t.data), configFile, shape)
	}
	values := make([]float32, size)
	for i := range values {
		at := i
		if t.transposed {
			at = i%shape[1]*shape[0] + i/shape[1]
		}
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(t.data[4*at:]))
		if v := float64(values[i]); math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("holds %v", v)
		}
	}
	return values, nil
}

// readSafetensors reads the format of github.com/huggingface/safetensors: the length
// of a header, the header in JSON, and the bytes that it points into.
func readSafetensors(file []byte) (map[string]tensor, error) {
	const lengthSize = 8
	if len(file) < lengthSize || binary.LittleEndian.Uint64(file) > uint64(len(file)-lengthSize) {
		return nil, errors.New("it has no safetensors header")
	}
	end := lengthSize + binary.LittleEndian.Uint64(file)
	var header map[string]struct {
		Dtype   string
		Shape   []int
		Offsets [2]uint64 `json:"data_offsets"`
	}
	if err := json.Unmarshal(file[lengthSize:end], &header); err != nil {
		return nil, err
	}
	body, tensors := file[end:], map[string]tensor{}
	for name, t := range header {
		if t.Offsets[0] > t.Offsets[1] || t.Offsets[1] > uint64(len(body)) {
			return nil, errors.New("it is shorter than its header says")
		}
		tensors[name] = tensor{kind: t.Dtype, shape: t.Shape, data: body[t.Offsets[0]:t.Offsets[1]]}
	}
	return tensors, nil
}

// readONNX reads the weights of PyTorch's export. That keeps every name but those of
// the dense layers' matrices, which are known by the bias that is added to their product.
func readONNX(file []byte) (map[string]tensor, error) {
	var model onnx.ModelProto
	if err := proto.Unmarshal(file, &model); err != nil {
		return nil, err
	}
	tensors := map[string]tensor{}
	for _, constant := range model.GetGraph().GetInitializer() {
		t := tensor{kind: onnx.TensorProto_DataType(constant.DataType).String(), data: constant.RawData}
		if constant.DataType == int32(onnx.TensorProto_FLOAT) {
			t.kind = "F32"
		}
		for _, n := range constant.Dims {
			t.shape = append(t.shape, int(n))
		}
		tensors[constant.Name] = t
	}
	matrices := map[string]tensor{} // by the name of their product
	for _, node := range model.GetGraph().GetNode() {
		if len(node.Input) != 2 || len(node.Output) != 1 {
			continue
		}
		if t := tensors[node.Input[1]]; node.OpType == "MatMul" && len(t.shape) == 2 {
			t.shape, t.transposed = []int{t.shape[1], t.shape[0]}, true
			matrices[node.Output[0]] = t
		}
		for i, input := range node.Input {
			layer, isBias := strings.CutSuffix(input, ".bias")
			if matrix, ok := matrices[node.Input[1-i]]; ok && isBias {
				tensors[layer+".weight"] = matrix
			}
		}
	}
	return tensors, nil
}
