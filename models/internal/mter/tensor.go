package mter

import "github.com/seer-toolkit/seer/internal/kernel"

// slab is the part of a core that belongs to one outer factor.
const slab = AspectRank * width

// tensor is one Tucker decomposition under a squared error. With the core as a
// matrix G of outer × (aspect, inner), a cell's prediction is xᵀG(a ⊗ y), so a
// step's cells take three matrix products.
type tensor struct {
	outer, aspect, inner *batch

	core, squares, grad, transposed [width * slab]float32
	// A row of partial is xᵀG, and a row of spread is the loss's slope times a ⊗ y.
	partial, spread []float32
}

func newTensor(outer, aspects, inner *table, random func([]float32)) *tensor {
	t := &tensor{
		outer:   outer.newBatch(cellsPerStep),
		aspect:  aspects.newBatch(cellsPerStep),
		inner:   inner.newBatch(cellsPerStep),
		partial: make([]float32, padded(cellsPerStep)*slab),
		spread:  make([]float32, padded(cellsPerStep)*slab),
	}
	for k := range outer.rank * AspectRank {
		random(at(t.core[:], k)[:inner.rank])
	}
	return t
}

// differentiate leaves the gradient of the cells' summed squared error in grad
// and the three batches.
func (t *tensor) differentiate(cells *[cellsPerStep]Cell) {
	for k, e := range cells {
		t.outer.rows[k], t.aspect.rows[k], t.inner.rows[k] = e.Outer, e.Aspect, e.Inner
	}
	t.outer.gather()
	t.aspect.gather()
	t.inner.gather()
	rows, rank := padded(cellsPerStep), t.outer.table.rank
	kernel.Product(t.partial, t.outer.values, t.core[:], rows, rank, slab, width, 1)
	clear(t.inner.grads)
	clear(t.spread)
	for k, e := range cells {
		a, y := at(t.aspect.values, k)[:AspectRank], at(t.inner.values, k)
		byAspect, byInner := at(t.aspect.grads, k), at(t.inner.grads, k)
		for q, factor := range a {
			row := at(t.partial, k*AspectRank+q)
			byAspect[q] = kernel.Dot(row, y)
			kernel.Axpy(byInner, factor, row)
		}
		slope := 2 * (kernel.Dot(byInner, y) - e.Value)
		for q, factor := range a {
			kernel.Axpy(at(t.spread, k*AspectRank+q), slope*factor, y)
		}
		t.outer.weights[k], t.aspect.weights[k], t.inner.weights[k] = 1, slope, slope
	}
	transpose(t.transposed[:], t.core[:], rank, slab)
	kernel.Product(t.outer.grads, t.spread, t.transposed[:], rows, slab, width, slab, 1)
	kernel.Product(t.grad[:], t.outer.values, t.spread, padded(rank), cellsPerStep, slab, 1, width)
}

// update takes one AdaGrad step on the core.
func (t *tensor) update() {
	kernel.AdaGrad(t.core[:t.outer.table.rank*slab], t.squares[:], t.grad[:], rate, l2)
}
