#include "go_asm.h"
#include "textflag.h"
#include "fallback_amd64.h"

// Except for gates and those of SparseRow, every slice has the length of the first, a positive multiple of 8.

// func lstmBackwardAVX2(dc, before, tanhC, dh, gates []float32)
TEXT ·lstmBackwardAVX2(SB), NOSPLIT, $0-120
	MOVQ dc_base+0(FP), DI
	MOVQ dc_len+8(FP), CX
	MOVQ before_base+24(FP), SI
	MOVQ tanhC_base+48(FP), DX
	MOVQ dh_base+72(FP), BX
	MOVQ gates_base+96(FP), R8 // i
	MOVQ gates_len+104(FP), AX // which is also the bytes of one gate
	LEAQ (R8)(AX*1), R9        // o
	LEAQ (R9)(AX*1), R10       // f
	LEAQ (R10)(AX*1), R11      // g
	XORQ AX, AX

loop:
	VMOVUPS      (R8)(AX*4), Y0
	VMOVUPS      (R9)(AX*4), Y1
	VMOVUPS      (R10)(AX*4), Y2
	VMOVUPS      (R11)(AX*4), Y3
	VMOVUPS      (DX)(AX*4), Y4
	VMULPS       (BX)(AX*4), Y1, Y5 // dTanh
	VMULPS       Y4, Y5, Y6         // dTanh·t
	VFNMADD231PS Y4, Y6, Y5
	VADDPS       (DI)(AX*4), Y5, Y5 // d
	VFNMADD231PS Y1, Y6, Y6
	VMOVUPS      Y6, (R9)(AX*4)
	VMULPS       Y0, Y5, Y7         // di
	VMULPS       Y3, Y7, Y8         // di·g
	VFNMADD231PS Y3, Y8, Y7
	VMOVUPS      Y7, (R11)(AX*4)
	VFNMADD231PS Y0, Y8, Y8
	VMOVUPS      Y8, (R8)(AX*4)
	VMULPS       Y2, Y5, Y9         // df
	VMOVUPS      Y9, (DI)(AX*4)
	VMULPS       (SI)(AX*4), Y9, Y9
	VFNMADD231PS Y2, Y9, Y9
	VMOVUPS      Y9, (R10)(AX*4)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          loop
	VZEROUPPER
	RET

// HORNER takes the numerator Y1 and the denominator Y2 one power of Y3 = x² further.
#define HORNER(numerator, offset) \
	VFMADD213PS  numerator, Y3, Y1 \
	VBROADCASTSS offset(R8), Y4    \
	VFMADD213PS  Y4, Y3, Y2

// func activationAVX2(y, a, b []float32, s float32)
TEXT ·activationAVX2(SB), NOSPLIT, $0-76
	MOVQ         y_base+0(FP), DI
	MOVQ         y_len+8(FP), CX
	MOVQ         a_base+24(FP), SI
	MOVQ         b_base+48(FP), DX
	LEAQ         ·pade(SB), R8
	VBROADCASTSS s+72(FP), Y5
	VBROADCASTSS 0(R8), Y6  // the limit
	VXORPS       Y7, Y7, Y7
	VSUBPS       Y6, Y7, Y7 // minus the limit
	VBROADCASTSS 4(R8), Y9  // Y9 to Y14 hold the numerator, whose first coefficient is 1
	VBROADCASTSS 8(R8), Y10
	VBROADCASTSS 12(R8), Y11
	VBROADCASTSS 16(R8), Y12
	VBROADCASTSS 20(R8), Y13
	VBROADCASTSS 24(R8), Y14
	VSUBPS       Y5, Y9, Y8 // 1 - s
	XORQ         AX, AX

loop:
	VMOVUPS      (SI)(AX*4), Y0
	VADDPS       (DX)(AX*4), Y0, Y0
	VMULPS       Y5, Y0, Y0
	VMINPS       Y0, Y6, Y0 // in this order a NaN stays a NaN
	VMAXPS       Y0, Y7, Y0
	VMULPS       Y0, Y0, Y3
	VMOVAPS      Y9, Y1
	VBROADCASTSS 28(R8), Y2
	HORNER(Y10, 32)
	HORNER(Y11, 36)
	HORNER(Y12, 40)
	HORNER(Y13, 44)
	HORNER(Y14, 48)
	VMULPS       Y0, Y1, Y1
	VDIVPS       Y2, Y1, Y1
	VFMADD213PS  Y8, Y5, Y1
	VMOVUPS      Y1, (DI)(AX*4)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          loop
	VZEROUPPER
	RET

// func adamAVX2(w, grad, mean, square []float32, c *AdamStep)
TEXT ·adamAVX2(SB), NOSPLIT, $0-104
	MOVQ         w_base+0(FP), DI
	MOVQ         w_len+8(FP), CX
	MOVQ         grad_base+24(FP), SI
	MOVQ         mean_base+48(FP), DX
	MOVQ         square_base+72(FP), BX
	MOVQ         c+96(FP), R8
	VBROADCASTSS AdamStep_keepMean(R8), Y8
	VBROADCASTSS AdamStep_takeMean(R8), Y9
	VBROADCASTSS AdamStep_keepSquare(R8), Y10
	VBROADCASTSS AdamStep_takeSquare(R8), Y11
	VBROADCASTSS AdamStep_keepWeight(R8), Y12
	VBROADCASTSS AdamStep_rate(R8), Y13
	VBROADCASTSS AdamStep_epsilon(R8), Y14
	XORQ         AX, AX

loop:
	VMOVUPS      (SI)(AX*4), Y0
	VMULPS       Y0, Y11, Y2
	VMULPS       Y0, Y2, Y2
	VFMADD231PS  (BX)(AX*4), Y10, Y2
	VMOVUPS      Y2, (BX)(AX*4)
	VMULPS       Y0, Y9, Y1
	VFMADD231PS  (DX)(AX*4), Y8, Y1
	VMOVUPS      Y1, (DX)(AX*4)
	VSQRTPS      Y2, Y2
	VADDPS       Y14, Y2, Y2
	VDIVPS       Y2, Y1, Y1
	VMULPS       (DI)(AX*4), Y12, Y3
	VFNMADD231PS Y1, Y13, Y3
	VMOVUPS      Y3, (DI)(AX*4)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          loop
	VZEROUPPER
	RET

// NARROW (AVX2) and WIDE (AVX-512) apply a macro to each register of a tile. They pass its
// byte offset, the register, and the register that holds the cell's value.
#define NARROW(do) do(0, Y0, Y8); do(32, Y1, Y8); do(64, Y2, Y8); do(96, Y3, Y8); do(128, Y4, Y8); do(160, Y5, Y8); do(192, Y6, Y8); do(224, Y7, Y8)
#define WIDE(do) do(0, Z0, Z8); do(64, Z1, Z8); do(128, Z2, Z8); do(192, Z3, Z8)
#define ADD(offset, sum, value) VFMADD231PS offset(AX), value, sum
#define STORE(offset, sum, value) VMOVUPS sum, offset(DI)
#define CLEAR(offset, sum, value) VXORPS sum, sum, sum

// NEXT takes a cell: its value, and in AX its row of the table.
#define NEXT(to) \
	MOVLQSX      Cell_Column(BX), AX   \
	IMULQ        DX, AX                   \
	LEAQ         (SI)(AX*4), AX           \
	VBROADCASTSS Cell_Value(BX), to    \
	ADDQ         $Cell__size, BX

// func SparseRow(y *[Tile]float32, table []float32, stride int, row []Cell)
TEXT ·SparseRow(SB), NOSPLIT, $0-64
	FALLBACK(·sparseRowGo(SB))
	MOVQ y+0(FP), DI
	MOVQ table_base+8(FP), SI
	MOVQ stride+32(FP), DX
	MOVQ row_base+40(FP), BX
	MOVQ row_len+48(FP), CX
	NARROW(CLEAR) // which clears the wide registers too
	CMPB ·wideVectors(SB), $0
	JNE  moreWide
	JMP  moreNarrow

narrow:
	NEXT(Y8)
	NARROW(ADD)

moreNarrow:
	DECQ CX
	JGE  narrow
	NARROW(STORE)
	VZEROUPPER
	RET

wide:
	NEXT(Z8)
	WIDE(ADD)

moreWide:
	DECQ CX
	JGE  wide
	WIDE(STORE)
	VZEROUPPER
	RET
