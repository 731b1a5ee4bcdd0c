package bert

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/seer-toolkit/seer/internal/bert/berttest"
)

// reference is BERT as its paper states it, in float64 and with no onnxruntime.
type reference berttest.Model

func (r reference) row(name string, i int) []float64 {
	t := r.Tensors[name]
	width := t.Shape[len(t.Shape)-1]
	return widen(t.Data[i*width:][:width])
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

func (r reference) dense(name string, x []float64) []float64 {
	y := r.row(name+".bias", 0)
	for i := range y {
		y[i] += floats.Dot(r.row(name+".weight", i), x)
	}
	return y
}

func (r reference) addAndNorm(name string, x, y []float64) []float64 {
	floats.Add(y, x)
	mean, deviation := stat.PopMeanStdDev(y, nil)
	floats.AddConst(-mean, y)
	floats.Scale(1/deviation, y)
	floats.Mul(y, r.row(name+".weight", 0))
	floats.Add(y, r.row(name+".bias", 0))
	return y
}

// attend returns what the heads gather from xs for the token x.
func (r reference) attend(name string, x []float64, xs [][]float64) []float64 {
	const size = berttest.Width / berttest.Heads
	query, mixed, totals := r.dense(name+"query", x), make([]float64, berttest.Width), make([]float64, berttest.Heads)
	for _, other := range xs {
		key, value := r.dense(name+"key", other), r.dense(name+"value", other)
		for h := range totals {
			weight := math.Exp(floats.Dot(query[h*size:][:size], key[h*size:][:size]) / math.Sqrt(size))
			floats.AddScaled(mixed[h*size:][:size], weight, value[h*size:][:size])
			totals[h] += weight
		}
	}
	for i := range mixed {
		mixed[i] /= totals[i/size]
	}
	return mixed
}

// states returns the vectors of CLS, the subwords and SEP after so many layers.
func (r reference) states(subwords []string, layers int) (xs [][]float64) {
	for i, subword := range slices.Concat([]string{"[CLS]"}, subwords, []string{"[SEP]"}) {
		x := r.row("embeddings.word_embeddings.weight", r.Vocabulary[subword])
		floats.Add(x, r.row("embeddings.token_type_embeddings.weight", 0))
		xs = append(xs, r.addAndNorm("embeddings.LayerNorm", x, r.row("embeddings.position_embeddings.weight", i)))
	}
	for l := range layers {
		layer, before := fmt.Sprintf("encoder.layer.%d.", l), slices.Clone(xs)
		for i, x := range before {
			mixed := r.attend(layer+"attention.self.", x, before)
			x = r.addAndNorm(layer+"attention.output.LayerNorm", x, r.dense(layer+"attention.output.dense", mixed))
			inner := r.dense(layer+"intermediate.dense", x)
			for j, v := range inner {
				inner[j] = v * (1 + math.Erf(v/math.Sqrt2)) / 2
			}
			xs[i] = r.addAndNorm(layer+"output.LayerNorm", x, r.dense(layer+"output.dense", inner))
		}
	}
	return xs
}
