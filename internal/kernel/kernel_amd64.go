package kernel

import "golang.org/x/sys/cpu"

// vectorised is read by the assembly, which jumps to the Go version without it.
var vectorised = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// wideVectors lets SparseRow use AVX-512, which gives the same bits sooner.
var wideVectors = cpu.X86.HasAVX512F

// Only the assembly refers to these.
var _ = [...]any{dotGo, axpyGo, gradientPartsGo, multiplicativeUpdateGo, adaGradGo, productGo, sparseRowGo}

// Dot is dotGo.
//
//go:noescape
func Dot(x, y []float32) (sum float32)

// Axpy is axpyGo.
//
//go:noescape
func Axpy(dst []float32, a float32, x []float32)

// GradientParts is gradientPartsGo.
//
//go:noescape
func GradientParts(x, num, den, table []float32, stride int, cells []Cell)

// MultiplicativeUpdate is multiplicativeUpdateGo.
//
//go:noescape
func MultiplicativeUpdate(dst, x, num, den []float32, penalty float32)

// AdaGrad is adaGradGo.
//
//go:noescape
func AdaGrad(x, squares, grad []float32, rate, l2 float32)

// Product is productGo.
//
//go:noescape
func Product(c, a, b []float32, rows, inner, cols, aRow, aInner int)

// SparseRow is sparseRowGo.
//
//go:noescape
func SparseRow(y *[Tile]float32, table []float32, stride int, row []Cell)

//go:noescape
func lstmBackwardAVX2(dc, before, tanhC, dh, gates []float32)

//go:noescape
func activationAVX2(y, a, b []float32, s float32)

//go:noescape
func adamAVX2(w, grad, mean, square []float32, c *AdamStep)
