//go:build !amd64

package kernel

// Dot is dotGo.
func Dot(x, y []float32) float32 { return dotGo(x, y) }

// Axpy is axpyGo.
func Axpy(dst []float32, a float32, x []float32) { axpyGo(dst, a, x) }

// Pull is pullGo.
func Pull(x, num, den, table []float32, stride int, cells []Cell) {
	pullGo(x, num, den, table, stride, cells)
}

// Rescale is rescaleGo.
func Rescale(dst, x, num, den []float32, penalty float32) { rescaleGo(dst, x, num, den, penalty) }

// AdaGrad is adaGradGo.
func AdaGrad(x, squares, grad []float32, rate, l2 float32) { adaGradGo(x, squares, grad, rate, l2) }

// Product is productGo.
func Product(c, a, b []float32, rows, inner, cols, aRow, aInner int) {
	productGo(c, a, b, rows, inner, cols, aRow, aInner)
}
