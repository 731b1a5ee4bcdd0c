package nn

import "github.com/seer-toolkit/seer/internal/kernel"

// Bag is a layer of no inputs, each of whose output rows is a weighted sum of
// rows of a table. A plain embedding lookup is a bag of one.
type Bag struct {
	// Table must come from NewTable.
	Table *Param

	terms []term
	rows  int
	y     Matrix
}

type term struct {
	to, from int32
	weight   float32
}

// Reset starts a batch with the given number of output rows, all zero.
func (b *Bag) Reset(rows int) { b.terms, b.rows = b.terms[:0], rows }

// Add adds weight times row from of the table to output row to.
func (b *Bag) Add(to int, from int32, weight float32) {
	b.terms = append(b.terms, term{int32(to), from, weight})
	b.rows = max(b.rows, to+1)
}

// Sums returns the output, which lasts until the Bag is next computed.
func (b *Bag) Sums() Matrix {
	b.y.zero(b.rows, b.Table.Cols)
	for _, t := range b.terms {
		kernel.AddScaled(b.y.Row(int(t.to)), b.Table.Row(int(t.from)), t.weight)
	}
	return b.y
}

func (b *Bag) signature([]int) ([]*Param, int) { return []*Param{b.Table}, b.Table.Cols }

func (b *Bag) forward(*pass, []Matrix) Matrix { return b.Sums() }

func (b *Bag) backward(_ *pass, _ []Matrix, d Matrix) []Matrix {
	for _, t := range b.terms {
		b.Table.accumulate(t.from, d.Row(int(t.to)), t.weight)
	}
	return nil
}
