package kernel

import (
	"math"

	"github.com/viterin/vek/vek32"
)

// The functions in this file take vectors of any length. The assembly does the
// longest prefix that fills whole registers, and the Go loop does the rest.

// prefix returns how many of n elements the assembly can take.
func prefix(n int) int {
	if !vectorised {
		return 0
	}
	return n &^ (Lanes - 1)
}

// AddScaled adds weight·x to y.
func AddScaled(y, x []float32, weight float32) {
	n := prefix(len(y))
	if n > 0 {
		Axpy(y[:n], weight, x[:n])
	}
	for i := n; i < len(y); i++ {
		y[i] += weight * x[i]
	}
}

// Softmax turns scores into probabilities, in place.
func Softmax(scores []float32) {
	const floor = -60 // keeps the results clear of the denormal numbers, which are slow
	vek32.SubNumber_Inplace(scores, vek32.Max(scores))
	vek32.MaximumNumber_Inplace(scores, floor)
	vek32.Exp_Inplace(scores)
	vek32.MulNumber_Inplace(scores, 1/vek32.Sum(scores))
}

// Tanh sets y to tanh(a + b).
func Tanh(y, a, b []float32) { activation(y, a, b, 1) }

// Sigmoid sets y to the logistic function of a + b.
func Sigmoid(y, a, b []float32) { activation(y, a, b, 0.5) }

// activation sets y to s·tanh(s·(a+b)) + 1 − s.
func activation(y, a, b []float32, s float32) {
	n := prefix(len(y))
	if n > 0 {
		activationAVX2(y[:n], a[:n], b[:n], s)
	}
	for i := n; i < len(y); i++ {
		y[i] = s*tanh(s*(a[i]+b[i])) + (1 - s)
	}
}

// pade holds the [11/10] Padé approximant of tanh, a convergent of Lambert's
// continued fraction. Up to limit, where it reaches 1, its error is below 10⁻⁶.
// The coefficients are those of x¹⁰, x⁸, … 1, and the numerator has a factor x.
var pade = struct {
	limit                  float32
	numerator, denominator [6]float32
}{
	7.6,
	[6]float32{1, 2145, 675675, 64324260, 1964187225, 13749310575},
	[6]float32{66, 45045, 7567560, 413513100, 6547290750, 13749310575},
}

func tanh(x float32) float32 {
	x = max(-pade.limit, min(pade.limit, x))
	n, d, q := &pade.numerator, &pade.denominator, x*x
	return x * (((((n[0]*q+n[1])*q+n[2])*q+n[3])*q+n[4])*q + n[5]) /
		(((((d[0]*q+d[1])*q+d[2])*q+d[3])*q+d[4])*q + d[5])
}

// LSTMBackward is the backward pass of one LSTM cell. gates holds the input, output,
// forget and candidate activations, and is replaced by the gradient of their inputs.
// dc, the gradient of the cell state, is replaced by that of the state before.
func LSTMBackward(gates, before, tanhC, dh, dc []float32) {
	n, done := len(dc), prefix(len(dc))
	i, o, f, g := gates[:n], gates[n:][:n], gates[2*n:][:n], gates[3*n:][:n]
	if done > 0 {
		lstmBackwardAVX2(dc[:done], before[:done], tanhC[:done], dh[:done], gates[:4*n])
	}
	for j := done; j < n; j++ {
		t, dTanh := tanhC[j], dh[j]*o[j]
		d := dc[j] + dTanh*(1-t*t)
		di, df := d*i[j], d*f[j]
		i[j], g[j] = di*g[j]*(1-i[j]), di*(1-g[j]*g[j])
		o[j] = dTanh * t * (1 - o[j])
		f[j], dc[j] = df*before[j]*(1-f[j]), df
	}
}

// Adam is the optimiser of Kingma & Ba (2015). With Beta1 = 0 it is RMSprop.
type Adam struct {
	// Beta1 and Beta2 are the decays of the gradient's running mean and mean square.
	Beta1, Beta2 float64
	// Uncorrected leaves out the bias correction, which makes up for their start at zero.
	Uncorrected bool
}

// AdamStep holds the constants of one update.
type AdamStep struct {
	keepMean, takeMean     float32
	keepSquare, takeSquare float32
	keepWeight, rate       float32
	epsilon                float32
}

// Step returns update number t, from 1. Apart from following the gradient at the
// learning rate, it takes the share shrink off each weight (Loshchilov & Hutter 2019).
func (a Adam) Step(t int, rate, shrink float64) AdamStep {
	if !a.Uncorrected {
		rate *= math.Sqrt(1-math.Pow(a.Beta2, float64(t))) / (1 - math.Pow(a.Beta1, float64(t)))
	}
	return AdamStep{
		keepMean: float32(a.Beta1), takeMean: float32(1 - a.Beta1),
		keepSquare: float32(a.Beta2), takeSquare: float32(1 - a.Beta2),
		keepWeight: float32(1 - shrink), rate: float32(rate), epsilon: 1e-8,
	}
}

// SetSquareDecay replaces Beta2 as the factor by which the mean square decays, for
// weights that have missed some updates.
func (s *AdamStep) SetSquareDecay(factor float64) { s.keepSquare = float32(factor) }

// Apply updates the running mean and mean square of the gradient g, and then the
// weights w. Where Beta1 is 0, mean may be g itself.
func (s *AdamStep) Apply(w, g, mean, square []float32) {
	n := prefix(len(w))
	if n > 0 {
		adamAVX2(w[:n], g[:n], mean[:n], square[:n], s)
	}
	for i := n; i < len(w); i++ {
		square[i] = s.keepSquare*square[i] + s.takeSquare*g[i]*g[i]
		mean[i] = s.keepMean*mean[i] + s.takeMean*g[i]
		w[i] = s.keepWeight*w[i] - s.rate*mean[i]/(sqrt(square[i])+s.epsilon)
	}
}
