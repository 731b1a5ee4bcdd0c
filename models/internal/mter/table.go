package mter

import "github.com/seer-toolkit/seer/internal/kernel"

// width is a row of factors, padded with zeros for the kernels. The padding's
// gradient is zero, so it stays as it is.
const width = kernel.BlockCols

// at returns row k of a matrix whose rows are width long.
func at(matrix []float32, k int) []float32 { return matrix[k*width:][:width] }

// table is the factors of the users, the items, the aspects or the opinions.
type table struct {
	rank int
	rows []struct{ value, squares [width]float32 }
	// batches hold the gradients of a step, which are summed in this order.
	batches []*batch
	// touched lists the rows that a step sampled, and sums has their gradients.
	// slots[row] − 1 is the place of a row in both.
	touched, slots []int32
	sums           []float32
}

func newTable(n, rank int, random func([]float32)) *table {
	t := &table{rank: rank, rows: make([]struct{ value, squares [width]float32 }, n), slots: make([]int32, n)}
	for i := range t.rows {
		random(t.rows[i].value[:rank])
	}
	return t
}

// batch is some sampled rows of a table. The gradient of rows[k] is weights[k]
// times row k of grads.
type batch struct {
	table         *table
	rows          []int32
	weights       []float32
	values, grads []float32
	prefetched    float32
}

// newBatch returns a batch of n rows, whose matrices are padded for kernel.Product.
func (t *table) newBatch(n int) *batch {
	b := &batch{t, make([]int32, n), make([]float32, n), make([]float32, padded(n)*width), make([]float32, padded(n)*width), 0}
	t.batches = append(t.batches, b)
	t.sums = append(t.sums, make([]float32, n*width)...)
	return b
}

func padded(rows int) int {
	return (rows + kernel.BlockRows - 1) / kernel.BlockRows * kernel.BlockRows
}

// gather copies the rows into values. As a loop of its own it lets the
// processor wait for many cache misses at once. It also reads one of each row's
// squares, only to bring those into the cache for the update.
func (b *batch) gather() {
	for k, row := range b.rows {
		r := &b.table.rows[row]
		value := r.value
		*(*[width]float32)(at(b.values, k)), b.prefetched = value, r.squares[0]
	}
}

// update takes one AdaGrad step on each sampled row.
func (t *table) update() {
	t.sum()
	for k, row := range t.touched {
		r := &t.rows[row]
		kernel.AdaGrad(r.value[:], r.squares[:], at(t.sums, k), rate, l2)
		t.slots[row] = 0
	}
	t.touched = t.touched[:0]
}

// sum adds up the batches' gradients by row.
func (t *table) sum() {
	for _, b := range t.batches {
		for k, row := range b.rows {
			if b.weights[k] == 0 {
				continue
			}
			if t.slots[row] == 0 {
				t.touched = append(t.touched, row)
				t.slots[row] = int32(len(t.touched))
			}
			kernel.Axpy(at(t.sums, int(t.slots[row]-1)), b.weights[k], at(b.grads, k))
		}
	}
}

// transpose writes the transpose of the rows × cols matrix src to dst, whose rows are width long.
func transpose(dst, src []float32, rows, cols int) {
	for r := range rows {
		for c, v := range src[r*cols:][:cols] {
			dst[c*width+r] = v
		}
	}
}
