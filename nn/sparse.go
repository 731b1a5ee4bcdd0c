package nn

import (
	"math"
	"slices"
)

const (
	// tile is how many columns of a sparse product are summed at once, in registers.
	tile = 64
	// A sparse product is the faster when at most one element in sparseShare is not
	// zero, and each is multiplied into at least sparseWidth columns.
	sparseShare = 3
	sparseWidth = 8 * tile
)

// element is a number of a sparse row.
type element struct {
	column int32
	value  float32
}

// sparse is a matrix without its zeros. In training, four in five or more of a wide
// ReLU's outputs are zero, and so is the gradient behind them.
type sparse struct {
	elements []element
	bounds   []int // row i has elements[bounds[i]:bounds[i+1]]
}

// take makes s the matrix m, if products with width columns are then faster, and
// reports whether they are.
func (s *sparse) take(m Matrix, width int) bool {
	if vectorised(width) < sparseWidth {
		return false
	}
	limit, n := len(m.Data)/sparseShare, 0
	elements := slices.Grow(s.elements[:0], limit+m.Cols)[:limit+m.Cols]
	s.elements, s.bounds = elements, append(s.bounds[:0], 0)
	for i := range m.Rows {
		for j, value := range m.Row(i) {
			elements[n] = element{int32(j), value}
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
		s.bounds[e.column+2]++
	}
	for j := range columns {
		s.bounds[j+2] += s.bounds[j+1]
	}
	for i := range len(a.bounds) - 1 {
		for _, e := range a.row(i) {
			next := &s.bounds[e.column+1]
			s.elements[*next] = element{int32(i), e.value}
			*next++
		}
	}
	return s
}

func (s *sparse) row(i int) []element { return s.elements[s.bounds[i]:s.bounds[i+1]] }

// sparseProduct sets y to a·b, a tile of columns at a time so that those of b stay
// in the cache. A last tile that would be short overlaps the one before it.
func (e *Engine) sparseProduct(y Matrix, a *sparse, b Matrix) {
	tiles := y.Cols / tile
	e.each(tiles, func(k int) {
		end := (k + 1) * tile
		if k == tiles-1 {
			end = y.Cols
		}
		for first := k * tile; first < end; first += tile {
			at := min(first, end-tile)
			for i := range y.Rows {
				combine((*[tile]float32)(y.Row(i)[at:]), b.Data[at:], b.Cols, a.row(i))
			}
		}
	})
}
