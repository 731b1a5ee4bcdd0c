package nn

import "golang.org/x/sys/cpu"

// lanes is how many float32 an AVX2 register holds.
const lanes = 8

// wideVectors lets combine use AVX-512, which gives the same bits sooner.
var wideVectors = cpu.X86.HasAVX512F

// vectorised returns how many of n elements the assembly can take.
func vectorised(n int) int {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		return n &^ (lanes - 1)
	}
	return 0
}

func cellBackwardVectors(gates, before, tanhC, dh, dc []float32) int {
	n := vectorised(len(dc))
	if n > 0 {
		cellBackwardAVX2(dc[:n], before[:n], tanhC[:n], dh[:n], gates[:gateCount*len(dc)])
	}
	return n
}

func squashVectors(y, a, b []float32, s float32) int {
	n := vectorised(len(y))
	if n > 0 {
		squashAVX2(y[:n], a[:n], b[:n], s)
	}
	return n
}

func descendVectors(w, g, mean, square []float32, c *descent) int {
	n := vectorised(len(w))
	if n > 0 {
		descendAVX2(w[:n], g[:n], mean[:n], square[:n], c)
	}
	return n
}

//go:noescape
func cellBackwardAVX2(dc, before, tanhC, dh, gates []float32)

//go:noescape
func squashAVX2(y, a, b []float32, s float32)

//go:noescape
func descendAVX2(w, grad, mean, square []float32, c *descent)

// combine sets y to the sum of value·table[column·stride:] over a row's elements.
// It needs AVX2.
//
//go:noescape
func combine(y *[tile]float32, table []float32, stride int, row []element)
