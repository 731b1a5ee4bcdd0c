package efm

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// plainStep is the update in float64, cell by cell. A matrix is indexed by side, row and factor.
func plainStep(d Data, p [3][][]float64) {
	var num, den [3]map[[2]int]float64
	for side := range p {
		num[side], den[side] = map[[2]int]float64{}, map[[2]int]float64{}
	}
	add := func(m kernel.Sparse, left, right, factors int) {
		row := 0
		for at, c := range m.Cells {
			for at >= m.Ends[row] {
				row++
			}
			x, y, predicted := p[left][row], p[right][c.Column], 0.0
			for k := range factors {
				predicted += x[k] * y[k]
			}
			for k := range factors {
				num[left][[2]int{row, k}] += float64(c.Value) * y[k]
				den[left][[2]int{row, k}] += predicted*y[k] + penalty*x[k]
				num[right][[2]int{int(c.Column), k}] += float64(c.Value) * x[k]
				den[right][[2]int{int(c.Column), k}] += predicted*x[k] + penalty*y[k]
			}
		}
	}
	add(d.Ratings, 0, 1, Explicit+Latent)
	add(d.Attention, 0, 2, Explicit)
	add(d.Quality, 1, 2, Explicit)
	for side := range p {
		for at, n := range num[side] {
			p[side][at[0]][at[1]] *= math.Sqrt(n / den[side][at])
		}
	}
}

func TestStepsAgreeWithThePlainUpdate(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	cells := func(rows, columns int32) (some kernel.Sparse) {
		for r := range rows {
			for c := range columns {
				if r == 0 || c == 0 || rng.IntN(2) == 0 {
					some.Add(c, 1+4*rng.Float32())
				}
			}
			some.EndRow()
		}
		return some
	}
	d := Data{7, 6, 5, cells(7, 6), cells(7, 5), cells(6, 5)}
	trainer := New(d, 1)
	read := func() (p [3][][]float64) {
		for side, row := range [...]func(int) []float32{trainer.User, trainer.Item, trainer.Aspect} {
			p[side] = make([][]float64, [...]int{d.Users, d.Items, d.Aspects}[side])
			for r := range p[side] {
				for _, x := range row(r) {
					p[side][r] = append(p[side][r], float64(x))
				}
			}
		}
		return p
	}
	want := read()
	for range 20 {
		trainer.Step()
		plainStep(d, want)
	}
	for side, rows := range read() {
		for r, row := range rows {
			for k, got := range row {
				if !(math.Abs(got-want[side][r][k]) < 1e-4) {
					t.Fatalf("side %d, row %d, factor %d is %v, want %v", side, r, k, got, want[side][r][k])
				}
			}
		}
	}
}
