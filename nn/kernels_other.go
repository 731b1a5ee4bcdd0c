//go:build !amd64

package nn

func vectorised(int) int { return 0 }

func cellBackwardVectors(_, _, _, _, _ []float32) int { return 0 }

func squashVectors(_, _, _ []float32, _ float32) int { return 0 }

func descendVectors(_, _, _, _ []float32, _ *descent) int { return 0 }

// combine sets y to the sum of value·table[column·stride:] over a row's elements.
func combine(y *[tile]float32, table []float32, stride int, row []element) {
	clear(y[:])
	for _, e := range row {
		addScaled(y[:], table[int(e.column)*stride:], e.value)
	}
}
