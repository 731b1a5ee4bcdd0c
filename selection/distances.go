package selection

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// maxTabulated is the most vectors whose δ is kept as a table, of 18 MB.
	// The rows of more are computed as they are needed.
	maxTabulated = 1500
	// matrixNoise is how far below 0, or off 0 on the diagonal, an entry of a
	// given matrix may be from having been computed in single precision.
	matrixNoise = 1e-6
	// cosineNoise is the δ that rounding may leave between equal vectors.
	cosineNoise = 1e-14
	floatBytes  = 8
)

// Distances is δ between the sentences of one aspect: δ(s, t) ≥ 0 is the cost of
// having s represent t, and δ(s, s) = 0. It never changes, so any number of
// problems may share it at once.
type Distances struct {
	table   []float64 // δ row by row, or nil
	vectors vectors   // the source of rows where there is no table
	sums    []float64 // Σ δ(s, t) over t, for each s
	ceiling float64   // no δ is greater
	rowWork int       // what computing a row costs, as a multiple of the cost of reading it; 0 with a table
	// originals has, for each sentence, the first with the same row. It is nil
	// where all rows differ.
	originals []int
}

// vectors is a set of vectors, each of length 1 or 0.
type vectors interface {
	// cosines writes the cosine of vector s with each vector to row.
	cosines(s int, row []float64)
	// cosineSums returns, for each vector, the sum of its cosines with the others.
	cosineSums() []float64
	// compare orders vectors, and is 0 only for equal ones of length 1.
	compare(s, t int) int
}

// FromMatrix copies δ from a square matrix, in which matrix[s][t] is the cost of
// having s represent t. It need not be symmetric or obey the triangle inequality.
func FromMatrix(matrix [][]float64) (*Distances, error) {
	return FromSubmatrix(matrix, upTo(len(matrix)))
}

// FromSubmatrix is [FromMatrix] for the given rows and the same columns. It
// ignores the other entries. Any number of members may name one row, and δ between those is 0.
func FromSubmatrix(matrix [][]float64, members []int) (*Distances, error) {
	for _, s := range members {
		if s < 0 || s >= len(matrix) {
			return nil, fmt.Errorf("delta has %d rows, so no row %d", len(matrix), s)
		}
		if len(matrix[s]) != len(matrix) {
			return nil, fmt.Errorf("delta has %d rows, but row %d has %d values", len(matrix), s, len(matrix[s]))
		}
	}
	if len(members) > len(matrix) {
		return fromClusters(matrix, members)
	}
	n := len(members)
	table := make([]float64, n*n)
	for i, s := range members {
		for j, t := range members {
			switch x := matrix[s][t]; {
			case s == t && !(math.Abs(x) <= matrixNoise):
				return nil, fmt.Errorf("delta[%d][%d] is %v, but a sentence represents itself at cost 0", s, t, x)
			case s == t, x < 0 && x >= -matrixNoise:
			case !isCost(x):
				return nil, notCost(x, "delta[%d][%d]", s, t)
			default:
				table[i*n+j] = x
			}
		}
	}
	return fromTable(table, n), nil
}

func fromTable(table []float64, n int) *Distances {
	d := &Distances{table: table, sums: make([]float64, n)}
	for s := range n {
		row := table[s*n : (s+1)*n]
		d.sums[s] = floats.Sum(row)
		d.ceiling = max(d.ceiling, floats.Max(row))
	}
	d.findDuplicates(func(s, t int) int { return slices.Compare(d.Row(s), d.Row(t)) })
	return d
}

// fromVectors makes δ = (1 − cos)/2 of n vectors, where that is at most ceiling.
func fromVectors(ctx context.Context, v vectors, n int, ceiling float64, rowWork int) *Distances {
	d := &Distances{vectors: v, ceiling: ceiling, rowWork: rowWork}
	if n <= maxTabulated {
		table, s := make([]float64, n*n), 0
		for ; s < n && ctx.Err() == nil; s++ {
			d.compute(s, table[s*n:(s+1)*n])
		}
		if s == n {
			return fromTable(table, n)
		}
	}
	return d.untabulated(n)
}

// untabulated completes δ of n vectors, whose rows are computed as they are needed.
func (d *Distances) untabulated(n int) *Distances {
	d.sums = d.vectors.cosineSums()
	for s, sum := range d.sums {
		d.sums[s] = max(0, (float64(n-1)-sum)/2)
	}
	d.findDuplicates(d.vectors.compare)
	return d
}

// TableBytes returns the size of the table that δ of n vectors has, if any.
func TableBytes(n int) int {
	if n > maxTabulated {
		return 0
	}
	return n * n * floatBytes
}

// findDuplicates sets originals, given an order in which equal rows tie.
func (d *Distances) findDuplicates(compare func(s, t int) int) {
	order := upTo(len(d.sums))
	bySum := func(s, t int) int {
		if d.sums[s] != d.sums[t] {
			return cmp.Compare(d.sums[s], d.sums[t])
		}
		return compare(s, t)
	}
	slices.SortStableFunc(order, bySum)
	for i := 1; i < len(order); i++ {
		if bySum(order[i-1], order[i]) == 0 {
			if d.originals == nil {
				d.originals = upTo(len(order))
			}
			d.originals[order[i]] = d.originals[order[i-1]]
		}
	}
}

// upTo returns 0, 1, … n−1.
func upTo(n int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = i
	}
	return values
}

// original returns the first sentence with the same row as s.
func (d *Distances) original(s int) int {
	if d.originals == nil {
		return s
	}
	return d.originals[s]
}

// compute writes δ(s, ·) to row, from the vectors.
func (d *Distances) compute(s int, row []float64) {
	d.vectors.cosines(s, row)
	for t, cosine := range row {
		if row[t] = (1 - cosine) / 2; row[t] < cosineNoise {
			row[t] = 0
		}
	}
	row[s] = 0
}

// Len returns the number of sentences, which is 0 for nil.
func (d *Distances) Len() int {
	if d == nil {
		return 0
	}
	return len(d.sums)
}

// Row returns δ(s, t) for every t. The caller must not change it.
func (d *Distances) Row(s int) []float64 {
	n := len(d.sums)
	if d.table != nil {
		return d.table[s*n : (s+1)*n : (s+1)*n]
	}
	row := make([]float64, n)
	d.compute(s, row)
	return row
}
