// Package nn holds what a small recurrent network needs of Gorgonia and lacks
// there: fused layers with their own backward passes, and an optimiser with sparse
// updates. It knows nothing of reviews.
//
// Everything is float32, with one example a row. A weight matrix has one output
// a row, as in ONNX. Results depend on the seed alone, not on the thread count.
package nn

import (
	"slices"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// Matrix is a dense row-major matrix.
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return Matrix{rows, cols, make([]float32, rows*cols)} }

// Row returns a view of row i.
func (m *Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// slice returns a view of count rows, from row first.
func (m *Matrix) slice(first, count int) Matrix {
	return Matrix{count, m.Cols, m.Data[first*m.Cols : (first+count)*m.Cols]}
}

// resize gives m a shape and arbitrary contents, in the memory it has if it can.
func (m *Matrix) resize(rows, cols int) {
	*m = Matrix{rows, cols, slices.Grow(m.Data[:0], rows*cols)[:rows*cols]}
}

// zero gives m a shape and fills it with zeros.
func (m *Matrix) zero(rows, cols int) {
	m.resize(rows, cols)
	clear(m.Data)
}

// sumRows sets total to the sum of m's rows.
func (m *Matrix) sumRows(total []float32) {
	clear(total)
	for i := range m.Rows {
		kernel.AddScaled(total, m.Row(i), 1)
	}
}
