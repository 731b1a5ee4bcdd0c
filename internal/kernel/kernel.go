// Package kernel has the inner loops of training, in AVX2 where the processor has
// it. Most rows here are 16 to 104 numbers long, where a BLAS call costs more than
// its arithmetic, and BLAS has no activations or update rules.
//
// The assembly checks no bounds. Axpy, GradientParts, MultiplicativeUpdate and AdaGrad
// need a first argument whose length is a positive multiple of Lanes, and other
// vectors at least as long.
package kernel

import "math"

const (
	// Lanes is how many numbers one instruction takes.
	Lanes = 8
	// BlockRows is what the rows of a Product must be a multiple of.
	BlockRows = 4
	// BlockCols is the same for its columns.
	BlockCols = 16
	// tiny keeps divisors above zero, and factors above the slow denormal numbers.
	tiny = 1e-12
)

// dotGo returns x·y over the shorter of the two.
func dotGo(x, y []float32) (sum float32) {
	for i := range min(len(x), len(y)) {
		sum += x[i] * y[i]
	}
	return sum
}

// axpyGo adds a·x to dst.
func axpyGo(dst []float32, a float32, x []float32) {
	for i, v := range x[:len(dst)] {
		dst[i] += a * v
	}
}

// gradientPartsGo sums the negative and positive parts of a squared error's gradient
// by x. For each cell it adds Value·y to num and (x·y)·y to den, where y starts at
// table[Column·stride].
func gradientPartsGo(x, num, den, table []float32, stride int, cells []Cell) {
	num, den = num[:len(x)], den[:len(x)]
	for _, c := range cells {
		y := table[int(c.Column)*stride:][:len(x)]
		predicted := dotGo(x, y)
		for i, v := range y {
			num[i] += c.Value * v
			den[i] += predicted * v
		}
	}
}

// multiplicativeUpdateGo sets dst to x·√(num / (den + penalty·x)).
func multiplicativeUpdateGo(dst, x, num, den []float32, penalty float32) {
	for i := range dst {
		dst[i] = max(x[i]*sqrt(num[i]/(den[i]+penalty*x[i]+tiny)), tiny)
	}
}

// adaGradGo takes one AdaGrad step down grad + l2·x, keeps x from going below
// zero, and clears grad. squares sums the squared gradients so far.
func adaGradGo(x, squares, grad []float32, rate, l2 float32) {
	for i := range x {
		g := grad[i] + l2*x[i]
		squares[i] += g * g
		x[i] = max(x[i]-rate*g/sqrt(squares[i]+tiny), 0)
		grad[i] = 0
	}
}

// productGo sets the rows × cols matrix c to a·b. b is inner × cols, with
// inner > 0, and a[i, k] is at a[i·aRow + k·aInner], so a may be a transpose.
func productGo(c, a, b []float32, rows, inner, cols, aRow, aInner int) {
	clear(c[:rows*cols])
	for i := range rows {
		for k := range inner {
			axpyGo(c[i*cols:][:cols], a[i*aRow+k*aInner], b[k*cols:])
		}
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
