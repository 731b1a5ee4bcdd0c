package kernel

import "golang.org/x/sys/cpu"

// vectorised is read by the assembly, which jumps to the Go version without it.
var vectorised = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// Only the assembly refers to these.
var _ = [...]any{dotGo, axpyGo, pullGo, rescaleGo, adaGradGo, productGo}

// Dot is dotGo.
//
//go:noescape
func Dot(x, y []float32) (sum float32)

// Axpy is axpyGo.
//
//go:noescape
func Axpy(dst []float32, a float32, x []float32)

// Pull is pullGo.
//
//go:noescape
func Pull(x, num, den, table []float32, stride int, cells []Cell)

// Rescale is rescaleGo.
//
//go:noescape
func Rescale(dst, x, num, den []float32, penalty float32)

// AdaGrad is adaGradGo.
//
//go:noescape
func AdaGrad(x, squares, grad []float32, rate, l2 float32)

// Product is productGo.
//
//go:noescape
func Product(c, a, b []float32, rows, inner, cols, aRow, aInner int)
