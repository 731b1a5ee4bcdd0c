package nn

import (
	"math"
	"slices"

	"github.com/seer-toolkit/seer/internal/kernel"
)

const (
	// A sparse product is the faster when at most one element in sparseShare is not
	// zero, and each is multiplied into at least sparseWidth columns.
	sparseShare = 3
	sparseWidth = 8 * kernel.Tile
)

// compress stores m in s, and reports whether m is sparse enough for a sparse product
// with width columns to be faster than a dense one. If not, s is invalid.
// In training, 80% or more of a wide ReLU's outputs are zero, and so is their gradient.
func compress(s *kernel.Sparse, m Matrix, width int) bool {
	if !kernel.Vectorised() || width < sparseWidth {
		return false
	}
	limit, n := len(m.Data)/sparseShare, 0
	elements := slices.Grow(s.Cells[:0], limit+m.Cols)[:limit+m.Cols]
	s.Cells, s.Ends = elements, s.Ends[:0]
	for i := range m.Rows {
		for j, value := range m.Row(i) {
			elements[n] = kernel.Cell{Column: int32(j), Value: value}
			if math.Float32bits(value)<<1 != 0 { // a float comparison would be a branch
				n++
			}
		}
		if n > limit {
			return false
		}
		s.Ends = append(s.Ends, n)
	}
	s.Cells = elements[:n]
	return true
}

// sparseProduct sets y to a·b, a tile of columns at a time so that those of b stay
// in the cache. A last tile that would be short overlaps the one before it.
func (e *engine) sparseProduct(y Matrix, a *kernel.Sparse, b Matrix) {
	tiles := y.Cols / kernel.Tile
	e.pool.For(tiles, func(k int) {
		end := (k + 1) * kernel.Tile
		if k == tiles-1 {
			end = y.Cols
		}
		for first := k * kernel.Tile; first < end; first += kernel.Tile {
			at := min(first, end-kernel.Tile)
			for i := range y.Rows {
				kernel.SparseRow((*[kernel.Tile]float32)(y.Row(i)[at:]), b.Data[at:], b.Cols, a.Row(i))
			}
		}
	})
}
