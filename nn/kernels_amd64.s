#include "go_asm.h"
#include "textflag.h"

// Every slice has the length of the first, which is a positive multiple of 8.

// HORNER takes the numerator Y1 and the denominator Y2 one power of Y3 = x² further.
#define HORNER(numerator, offset) \
	VFMADD213PS  numerator, Y3, Y1 \
	VBROADCASTSS offset(R8), Y4    \
	VFMADD213PS  Y4, Y3, Y2

// func squashAVX2(y, a, b []float32, s float32)
TEXT ·squashAVX2(SB), NOSPLIT, $0-76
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

// func descendAVX2(w, grad, mean, square []float32, c *descent)
TEXT ·descendAVX2(SB), NOSPLIT, $0-104
	MOVQ         w_base+0(FP), DI
	MOVQ         w_len+8(FP), CX
	MOVQ         grad_base+24(FP), SI
	MOVQ         mean_base+48(FP), DX
	MOVQ         square_base+72(FP), BX
	MOVQ         c+96(FP), R8
	VBROADCASTSS descent_keepMean(R8), Y8
	VBROADCASTSS descent_takeMean(R8), Y9
	VBROADCASTSS descent_keepSquare(R8), Y10
	VBROADCASTSS descent_takeSquare(R8), Y11
	VBROADCASTSS descent_keepWeight(R8), Y12
	VBROADCASTSS descent_rate(R8), Y13
	VBROADCASTSS descent_epsilon(R8), Y14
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
