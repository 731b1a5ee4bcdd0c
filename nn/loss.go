package nn

import (
	"math"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/floats"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// A loss layer's output is one number, summed over the batch. It is the root of
// its graph, so its own gradient is 1.

// SoftmaxLoss is the layer −Σ log softmax(x·Cᵀ + b)[target]. Its inputs are x and
// C, which has a row for each class.
type SoftmaxLoss struct {
	Bias *Param
	// Targets has the class of each row of x.
	Targets []int32
	// Sample, unless empty, says that C has only some classes, and which: row k of C takes
	// column Sample[k] of Bias, plus Offsets[k]. Targets are then rows of C.
	Sample  []int32
	Offsets []float32

	logits, probabilities, dx, dClasses, bias Matrix
}

func (l *SoftmaxLoss) signature([]int) ([]*Param, int) { return []*Param{l.Bias}, 1 }

func (l *SoftmaxLoss) forward(p *pass, inputs []Matrix) Matrix {
	bias := l.Bias.Matrix
	if len(l.Sample) > 0 {
		l.bias.resize(1, len(l.Sample))
		for k, class := range l.Sample {
			l.bias.Data[k] = bias.Data[class] + l.Offsets[k]
		}
		bias = l.bias
	}
	p.affine(&l.logits, inputs[0], inputs[1], bias)
	l.probabilities.resize(l.logits.Rows, l.logits.Cols)
	p.run(softmaxOperator, l.probabilities, l.logits)
	var loss float64
	for i, target := range l.Targets {
		loss -= math.Log(float64(l.probabilities.Row(i)[target]) + math.SmallestNonzeroFloat32)
	}
	return Matrix{1, 1, []float32{float32(loss)}}
}

func (l *SoftmaxLoss) backward(p *pass, inputs []Matrix, _ Matrix) []Matrix {
	for i, target := range l.Targets {
		l.probabilities.Row(i)[target]--
	}
	l.dClasses.resize(inputs[1].Rows, inputs[1].Cols)
	if len(l.Sample) == 0 {
		p.affineBackward(&l.dx, l.dClasses, l.Bias.grad, l.probabilities, inputs[0], inputs[1])
		return []Matrix{l.dx, l.dClasses}
	}
	p.affineBackward(&l.dx, l.dClasses, l.bias, l.probabilities, inputs[0], inputs[1])
	clear(l.Bias.grad.Data)
	for k, class := range l.Sample {
		l.Bias.grad.Data[class] += l.bias.Data[k]
	}
	return []Matrix{l.dx, l.dClasses}
}

// SampledLoss is the layer of negative sampling (Mikolov et al. 2013): for each
// row x of its input, −log σ(x·t) − Σ log σ(−x·n), where t and the n are rows
// of a table.
type SampledLoss struct {
	Table *Param
	// Samples has, for each row of x, its target and then its negatives, of which
	// all rows have as many.
	Samples []int32

	slopes, dx Matrix
}

func (l *SampledLoss) signature([]int) ([]*Param, int) { return []*Param{l.Table}, 1 }

func (l *SampledLoss) forward(p *pass, inputs []Matrix) Matrix {
	x := inputs[0]
	l.slopes.resize(x.Rows, len(l.Samples)/x.Rows)
	losses := make([]float64, x.Rows)
	p.pool.For(x.Rows, func(row int) {
		sign, slopes, loss := -1.0, l.slopes.Row(row), 0.0
		for k, sample := range l.Samples[row*len(slopes):][:len(slopes)] {
			margin := sign * float64(kernel.Dot(x.Row(row), l.Table.Row(int(sample))))
			term := max(margin, 0) + math.Log1p(math.Exp(-math.Abs(margin)))
			slopes[k] = float32(sign * math.Exp(margin-term))
			sign, loss = 1, loss+term
		}
		losses[row] = loss
	})
	return Matrix{1, 1, []float32{float32(floats.Sum(losses))}}
}

func (l *SampledLoss) backward(p *pass, inputs []Matrix, _ Matrix) []Matrix {
	x := inputs[0]
	l.dx.zero(x.Rows, x.Cols)
	p.pool.For(2, func(task int) {
		for k, sample := range l.Samples {
			if row := k / l.slopes.Cols; task == 0 {
				l.Table.accumulate(sample, x.Row(row), l.slopes.Data[k])
			} else {
				kernel.AddScaled(l.dx.Row(row), l.Table.Row(int(sample)), l.slopes.Data[k])
			}
		}
	})
	return []Matrix{l.dx}
}

// CrossEntropy is the layer −Σ target · log softmax(x), with one softmax for each run of
// columns. Targets may be soft. A run whose targets sum to w has the weight w, which may be 0.
type CrossEntropy struct {
	// Ends has the column after each run's last.
	Ends []int
	// Targets has a number for each element of x.
	Targets []float32

	dx Matrix
}

func (l *CrossEntropy) signature([]int) ([]*Param, int) { return nil, 1 }

func (l *CrossEntropy) forward(_ *pass, inputs []Matrix) Matrix {
	x, loss := inputs[0], 0.0
	l.dx.resize(x.Rows, x.Cols)
	copy(l.dx.Data, x.Data)
	start := 0
	for row := range x.Rows {
		for _, end := range l.Ends {
			end += row * x.Cols
			p, targets := l.dx.Data[start:end], l.Targets[start:end]
			kernel.Softmax(p)
			weight := vek32.Sum(targets)
			for i, target := range targets {
				loss -= float64(target) * math.Log(float64(p[i])+math.SmallestNonzeroFloat32)
				p[i] = weight*p[i] - target
			}
			start = end
		}
	}
	return Matrix{1, 1, []float32{float32(loss)}}
}

func (l *CrossEntropy) backward(*pass, []Matrix, Matrix) []Matrix { return []Matrix{l.dx} }
