package kernel

import "slices"

// Cell is one observed value in a row of a sparse matrix.
type Cell struct {
	Column int32
	Value  float32
}

// Sparse is a matrix in compressed rows (CSR). The zero Sparse has no rows.
type Sparse struct {
	Cells []Cell
	// Ends has the index in Cells at which each row ends.
	Ends []int
}

// Add appends a cell to the row that is being built.
func (s *Sparse) Add(column int32, value float32) { s.Cells = append(s.Cells, Cell{column, value}) }

// EndRow completes that row.
func (s *Sparse) EndRow() { s.Ends = append(s.Ends, len(s.Cells)) }

// Row returns the cells of row i.
func (s *Sparse) Row(i int) []Cell {
	if i == 0 {
		return s.Cells[:s.Ends[0]]
	}
	return s.Cells[s.Ends[i-1]:s.Ends[i]]
}

// Transpose makes s the transpose of a, which has so many columns, and returns s.
func (s *Sparse) Transpose(a *Sparse, columns int) *Sparse {
	// A counting sort: next[j] starts as the start of row j, and finishes as its end.
	next := slices.Grow(s.Ends[:0], columns+1)[:columns+1]
	clear(next)
	for _, c := range a.Cells {
		next[c.Column+1]++
	}
	for j := range columns {
		next[j+1] += next[j]
	}
	s.Cells, s.Ends = slices.Grow(s.Cells[:0], len(a.Cells))[:len(a.Cells)], next[:columns]
	for i := range a.Ends {
		for _, c := range a.Row(i) {
			s.Cells[next[c.Column]] = Cell{int32(i), c.Value}
			next[c.Column]++
		}
	}
	return s
}

// Tile is how many columns SparseRow computes at once, in registers.
const Tile = 64

// Vectorised reports whether the assembly is in use, without which SparseRow is slow.
func Vectorised() bool { return vectorised }

// sparseRowGo sets y to the sum of Value·table[Column·stride:] over the cells of row.
func sparseRowGo(y *[Tile]float32, table []float32, stride int, row []Cell) {
	clear(y[:])
	for _, c := range row {
		axpyGo(y[:], c.Value, table[int(c.Column)*stride:])
	}
}
