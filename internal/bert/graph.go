package bert

import (
	"cmp"
	"fmt"
	"math"

	"github.com/seer-toolkit/seer/internal/onnx"
)

// A graph takes one sentence's hidden states and gives those of a later layer, both
// [1, tokens, width].
const (
	inputName  = "input"
	outputName = "output"
)

// graph writes BERT's layers (Devlin et al. 2019) as onnxruntime's fused operators.
//
// Matrix products are in 8-bit integers. Their inputs are quantised on each run with
// one scale, so a run holds one sentence: no other can change its result, and there
// is no padding.
type graph struct {
	*onnx.Writer
	config
	weights *weights
}

// normalised is the result of a layer normalisation.
type normalised struct {
	value string
	// spread is what each column is divided by before it is quantised.
	spread []float32
}

// buildGraphs returns the model in two halves. The first takes the summed embeddings,
// and the second takes the first's result.
func buildGraphs(c config, w *weights) (halves [2][]byte, err error) {
	var x normalised
	layer := 0
	for half, end := range []int{c.Layers / 2, c.Layers} {
		g := graph{onnx.NewWriter("bert"), c, w}
		x.value = g.FloatInput(inputName, 1, "tokens", c.Width)
		if half == 0 {
			x = g.layerNorm("embeddings.LayerNorm", x.value)
		}
		for ; layer < end && w.err == nil; layer++ {
			name := fmt.Sprintf("encoder.layer.%d.", layer)
			x = g.feedForward(name, g.attention(name+"attention.", x))
		}
		g.Output(outputName, x.value, 1, "tokens", c.Width)
		if halves[half], err = g.Bytes(); err != nil {
			break
		}
	}
	return halves, cmp.Or(w.err, err)
}

func (g graph) attention(name string, x normalised) normalised {
	projection := g.readDense(g.Width, g.Width, name+"self.query", name+"self.key", name+"self.value")
	qkv := g.OpResults(3, "Split", onnx.Attributes{"axis": -1}, g.smoothedProduct(projection, x))
	mixed := g.Op("com.microsoft:MultiHeadAttention", onnx.Attributes{"num_heads": g.Heads}, qkv...)
	output := g.readDense(g.Width, g.Width, name+"output.dense")
	return g.layerNorm(name+"output.LayerNorm", g.residual(x.value, g.product(output, mixed, g.bias(output))))
}

// geluFloor is the size of GELU's most negative value.
const geluFloor = 0.17

func (g graph) feedForward(name string, x normalised) normalised {
	inner := g.Op("com.microsoft:Gelu", nil, g.smoothedProduct(g.readDense(g.InnerWidth, g.Width, name+"intermediate.dense"), x))
	// A few tokens have activations many times the others', so each is scaled by its own peak.
	peak := g.Op("ReduceMax", onnx.Attributes{"axes": []int64{-1}}, inner)
	peak = g.Op("Max", nil, peak, g.Floats("least_peak", []float32{10 * geluFloor}, 1))
	output := g.readDense(g.Width, g.InnerWidth, name+"output.dense")
	y := g.product(output, g.Op("Mul", nil, inner, g.Op("Reciprocal", nil, peak)), "")
	return g.layerNorm(name+"output.LayerNorm", g.residual(x.value, g.Op("Mul", nil, y, peak), g.bias(output)))
}

// residual adds with Sum, since onnxruntime would fuse Add and the normalisation after
// it into SkipLayerNormalization, which takes more than twice as long as the two.
func (g graph) residual(terms ...string) string { return g.Op("Sum", nil, terms...) }

// smoothing is the share of a column's range that moves from the activations to the
// weights, as in SmoothQuant (Xiao et al. 2023).
const smoothing = 0.7

func (g graph) layerNorm(name, x string) normalised {
	gain, bias := g.weights.get(name+".weight", g.Width), g.weights.get(name+".bias", g.Width)
	var spread []float32
	for i := range min(len(gain), len(bias)) {
		// Three standard deviations stand for the range, so no sample of text is needed.
		reach := 3*math.Abs(float64(gain[i])) + math.Abs(float64(bias[i]))
		spread = append(spread, float32(math.Pow(max(reach, 1e-3), smoothing)))
	}
	return normalised{g.Op("LayerNormalization", onnx.Attributes{"epsilon": g.Epsilon},
		x, g.Floats(name+".weight", gain, g.Width), g.Floats(name+".bias", bias, g.Width)), spread}
}

// dense is a linear layer, with a row of the matrix for each output.
type dense struct {
	name         string
	matrix, bias []float32
	inputs       int
}

// readDense reads layers of one shape as a single layer, with their outputs side by side.
func (g graph) readDense(outputs, inputs int, names ...string) dense {
	d := dense{name: names[0], inputs: inputs}
	for _, name := range names {
		d.matrix = append(d.matrix, g.weights.get(name+".weight", outputs, inputs)...)
		d.bias = append(d.bias, g.weights.get(name+".bias", outputs)...)
	}
	return d
}

func (g graph) bias(d dense) string { return g.Floats(d.name+".bias", d.bias, len(d.bias)) }

// smoothedProduct applies d to x, dividing x's columns by their spread and multiplying d's by it.
func (g graph) smoothedProduct(d dense, x normalised) string {
	if g.weights.err != nil {
		return ""
	}
	shrink := make([]float32, d.inputs)
	for column, spread := range x.spread {
		shrink[column] = 1 / spread
	}
	for i := range d.matrix {
		d.matrix[i] *= x.spread[i%d.inputs]
	}
	return g.product(d, g.Op("Mul", nil, x.value, g.Floats(d.name+".shrink", shrink, d.inputs)), g.bias(d))
}

// product multiplies x by d's matrix, and adds bias unless it is "".
func (g graph) product(d dense, x, bias string) string {
	levels, scales := quantise(d.matrix, d.inputs)
	return g.Op("com.microsoft:DynamicQuantizeMatMul", nil, x,
		g.Int8s(d.name+".weight", levels, d.inputs, len(scales)), g.Floats(d.name+".scale", scales, len(scales)), "", bias)
}

// quantise rounds each row of a matrix to multiples of a scale of its own, and returns
// the multiples transposed.
//
// AVX2 multiplies two neighbouring weights by inputs of up to 255 and adds the products
// in 16 bits, which saturate. So the scale keeps the sum of each such pair within ±127,
// or ±128 once rounded, and the integer product is exact on every processor.
func quantise(matrix []float32, columns int) (levels []int8, scales []float32) {
	rows := len(matrix) / columns
	levels, scales = make([]int8, len(matrix)), make([]float32, rows)
	for r := range rows {
		row := matrix[r*columns:][:columns]
		peak := 1e-20 // for a row of zeros
		for c, weight := range row {
			peak = max(peak, math.Abs(float64(weight)))
			if c%2 == 1 {
				peak = max(peak, math.Abs(float64(row[c-1]+weight)))
			}
		}
		scales[r] = float32(peak / math.MaxInt8)
		for c, weight := range row {
			levels[c*rows+r] = int8(math.RoundToEven(float64(weight / scales[r])))
		}
	}
	return levels, scales
}
