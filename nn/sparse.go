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

// sparse is a matrix in compressed rows (CSR). In training, four in five or more of a wide
// ReLU's outputs are zero, and so is the gradient behind them.
type sparse struct {
	elements []kernel.Cell
	bounds   []int // row i has elements[bounds[i]:bounds[i+1]]
}

// compress stores m in s, and reports whether m is sparse enough for a sparse product
// with width columns to be faster than a dense one. If not, s is invalid.
func (s *sparse) compress(m Matrix, width int) bool {
	if !kernel.Vectorised() || width < sparseWidth {
		return false
	}
	limit, n := len(m.Data)/sparseShare, 0
	elements := slices.Grow(s.elements[:0], limit+m.Cols)[:limit+m.Cols]
	s.elements, s.bounds = elements, append(s.bounds[:0], 0)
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
		s.bounds = append(s.bounds, n)
	}
	return true
}

// transpose makes s the transpose of a, which has the given columns, and returns s.
func (s *sparse) transpose(a *sparse, columns int) *sparse {
	n := a.bounds[len(a.bounds)-1]
	s.elements, s.bounds = slices.Grow(s.elements[:0], n)[:n], slices.Grow(s.bounds[:0], columns+2)[:columns+2]
	clear(s.bounds) // a counting sort, which ends with each bound moved down one place
	for _, e := range a.elements[:n] {
		s.bounds[e.Column+2]++
	}
	for j := range columns {
		s.bounds[j+2] += s.bounds[j+1]
	}
	for i := range len(a.bounds) - 1 {
		for _, e := range a.row(i) {
			next := &s.bounds[e.Column+1]
			s.elements[*next] = kernel.Cell{Column: int32(i), Value: e.Value}
			*next++
		}
	}
	return s
}

func (s *sparse) row(i int) []kernel.Cell { return s.elements[s.bounds[i]:s.bounds[i+1]] }

// sparseProduct sets y to a·b, a tile of columns at a time so that those of b stay
// in the cache. A last tile that would be short overlaps the one before it.
func (e *engine) sparseProduct(y Matrix, a *sparse, b Matrix) {
	tiles := y.Cols / kernel.Tile
	e.pool.For(tiles, func(k int) {
		end := (k + 1) * kernel.Tile
		if k == tiles-1 {
			end = y.Cols
		}
		for first := k * kernel.Tile; first < end; first += kernel.Tile {
			at := min(first, end-kernel.Tile)
			for i := range y.Rows {
				kernel.SparseRow((*[kernel.Tile]float32)(y.Row(i)[at:]), b.Data[at:], b.Cols, a.row(i))
			}
		}
	})
}
