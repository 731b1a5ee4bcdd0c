//go:build !amd64

package kernel

// Dot is dotGo.
func Dot(x, y []float32) float32 { return dotGo(x, y) }

// Axpy is axpyGo.
func Axpy(dst []float32, a float32, x []float32) { axpyGo(dst, a, x) }

// GradientParts is gradientPartsGo.
func GradientParts(x, num, den, table []float32, stride int, cells []Cell) {
	gradientPartsGo(x, num, den, table, stride, cells)
}

// MultiplicativeUpdate is multiplicativeUpdateGo.
func MultiplicativeUpdate(dst, x, num, den []float32, penalty float32) {
	multiplicativeUpdateGo(dst, x, num, den, penalty)
}

// AdaGrad is adaGradGo.
func AdaGrad(x, squares, grad []float32, rate, l2 float32) { adaGradGo(x, squares, grad, rate, l2) }

// Product is productGo.
func Product(c, a, b []float32, rows, inner, cols, aRow, aInner int) {
	productGo(c, a, b, rows, inner, cols, aRow, aInner)
}

// SparseRow is sparseRowGo.
func SparseRow(y *[Tile]float32, table []float32, stride int, row []Cell) {
	sparseRowGo(y, table, stride, row)
}

// There is no assembly here, so the functions below are never called.
const vectorised = false

func lstmBackwardAVX2(_, _, _, _, _ []float32)    {}
func activationAVX2(_, _, _ []float32, _ float32) {}
func adamAVX2(_, _, _, _ []float32, _ *AdamStep)  {}
