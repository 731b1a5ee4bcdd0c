package nn

import (
	"math"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// The loops in this file define the kernels. On amd64 with AVX2, assembly does
// the longest prefix that fills whole vectors, and they do the rest.

// addScaled adds weight·x to y.
func addScaled(y, x []float32, weight float32) {
	whole := len(y) - len(y)%kernel.Lanes
	if whole > 0 {
		kernel.Axpy(y[:whole], weight, x[:whole])
	}
	for i := whole; i < len(y); i++ {
		y[i] += weight * x[i]
	}
}

// Dot returns the inner product of two vectors of one length.
func Dot(x, y []float32) float32 { return vek32.Dot(x, y) }

// The two curves of squash.
const (
	sigmoidCurve = 0.5
	tanhCurve    = 1
)

// squash sets y to s·tanh(s·(a+b)) + 1 − s, which is tanh(a+b) for s = 1 and the
// logistic function of a+b for s = ½.
func squash(y, a, b []float32, s float32) {
	for i := squashVectors(y, a, b, s); i < len(y); i++ {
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

// cellBackward takes one LSTM state back through its cell. It replaces the gates by
// their gradient before squashing, and dc, the gradient of c, by that of c′.
func cellBackward(gates, before, tanhC, dh, dc []float32) {
	n := len(dc)
	i, o, f, g := gates[:n], gates[n:][:n], gates[2*n:][:n], gates[3*n:][:n]
	for j := cellBackwardVectors(gates, before, tanhC, dh, dc); j < n; j++ {
		t, through := tanhC[j], dh[j]*o[j]
		d := dc[j] + through*(1-t*t)
		di, df := d*i[j], d*f[j]
		i[j], g[j] = di*g[j]*(1-i[j]), di*(1-g[j]*g[j])
		o[j] = through * t * (1 - o[j])
		f[j], dc[j] = df*before[j]*(1-f[j]), df
	}
}

// descent holds the constants of one update of some weights.
type descent struct {
	keepMean, takeMean     float32
	keepSquare, takeSquare float32
	keepWeight, rate       float32
	epsilon                float32
}

// descend moves the running mean and mean square of the gradient g towards it,
// and then the weights w against their ratio. mean may be g itself.
func descend(w, g, mean, square []float32, c *descent) {
	for i := descendVectors(w, g, mean, square, c); i < len(w); i++ {
		square[i] = c.keepSquare*square[i] + c.takeSquare*g[i]*g[i]
		mean[i] = c.keepMean*mean[i] + c.takeMean*g[i]
		w[i] = c.keepWeight*w[i] - c.rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+c.epsilon)
	}
}
