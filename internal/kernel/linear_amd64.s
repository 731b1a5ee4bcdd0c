#include "textflag.h"
#include "fallback_amd64.h"

DATA tiny<>+0(SB)/4, $0x2b8cbccc // 1e-12
GLOBL tiny<>(SB), RODATA|NOPTR, $4

// Eight lanes on, then eight off: a load 4n bytes before the middle keeps n lanes.
DATA mask<>+0(SB)/8, $-1
DATA mask<>+8(SB)/8, $-1
DATA mask<>+16(SB)/8, $-1
DATA mask<>+24(SB)/8, $-1
GLOBL mask<>(SB), RODATA|NOPTR, $64

// SUM leaves the sum of Y0's lanes in each of them. It overwrites Y1.
#define SUM \
	VPERM2F128 $1, Y0, Y0, Y1; \
	VADDPS     Y1, Y0, Y0;     \
	VPERMILPS  $0x4e, Y0, Y1;  \
	VADDPS     Y1, Y0, Y0;     \
	VPERMILPS  $0xb1, Y0, Y1;  \
	VADDPS     Y1, Y0, Y0

TEXT ·Dot(SB), NOSPLIT, $0-52
	FALLBACK(·dotGo(SB))
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	MOVQ    y_base+24(FP), DI
	MOVQ    y_len+32(FP), DX
	CMPQ    DX, CX
	CMOVQLT DX, CX
	VXORPS  Y0, Y0, Y0
	JMP     more

lanes:
	VMOVUPS     (SI), Y1
	VFMADD231PS (DI), Y1, Y0
	ADDQ        $32, SI
	ADDQ        $32, DI
	SUBQ        $8, CX

more:
	CMPQ        CX, $8
	JGE         lanes
	NEGQ        CX
	JEQ         done
	LEAQ        mask<>(SB), AX
	VMOVUPS     32(AX)(CX*4), Y3
	VMASKMOVPS  (SI), Y3, Y1
	VMASKMOVPS  (DI), Y3, Y2
	VFMADD231PS Y2, Y1, Y0

done:
	SUM
	VZEROUPPER
	MOVSS X0, sum+48(FP)
	RET

TEXT ·Axpy(SB), NOSPLIT, $0-56
	FALLBACK(·axpyGo(SB))
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	VBROADCASTSS a+24(FP), Y0
	MOVQ         x_base+32(FP), SI
	XORQ         AX, AX

lanes:
	VMOVUPS     (DI)(AX*4), Y1
	VFMADD231PS (SI)(AX*4), Y0, Y1
	VMOVUPS     Y1, (DI)(AX*4)
	ADDQ        $8, AX
	CMPQ        AX, CX
	JLT         lanes
	VZEROUPPER
	RET

// ROW points reg at the table's row for the cell at offset bytes from BX.
#define ROW(offset, reg) \
	MOVLQSX offset(BX), reg; \
	IMULQ   R11, reg;        \
	ADDQ    R10, reg

// EACH applies a step to the five lanes' worth of a row of 40: its offset, and its part of num and of den.
#define EACH(step) \
	step(0, Y4, Y9);   \
	step(32, Y5, Y10); \
	step(64, Y6, Y11); \
	step(96, Y7, Y12); \
	step(128, Y8, Y13)

#define LOAD(at, num, den) VMOVUPS at(R8), num; VMOVUPS at(R9), den
#define PREDICT(at, num, den) VMOVUPS at(SI), Y1; VFMADD231PS at(DI), Y1, Y0
#define ADD(at, num, den) VMOVUPS at(DI), Y1; VFMADD231PS Y1, Y2, num; VFMADD231PS Y1, Y0, den
#define SAVE(at, num, den) VMOVUPS num, at(R8); VMOVUPS den, at(R9)

// GradientParts takes two cells at a time, which halves the traffic to num and den. An
// odd last cell is paired with itself at weight zero. It prefetches the rows of the
// cells six and seven on, up to the slice's capacity, which are the next call's.
// Rows of 40, as most of EFM's are, have a loop of their own that keeps num and den in registers.
TEXT ·GradientParts(SB), NOSPLIT, $0-128
	FALLBACK(·gradientPartsGo(SB))
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ num_base+24(FP), R8
	MOVQ den_base+48(FP), R9
	MOVQ table_base+72(FP), R10
	MOVQ stride+96(FP), R11
	SHLQ $2, R11
	MOVQ cells_base+104(FP), BX
	MOVQ cells_len+112(FP), DX
	MOVQ cells_cap+120(FP), R15
	LEAQ -64(BX)(R15*8), R15 // the last place with eight cells from it on
	CMPQ CX, $40
	JNE  more
	EACH(LOAD)
	JMP  more40

cell40:
	CMPQ BX, R15
	JGT  predict40
	ROW(56, R13)
	PREFETCHT0 (R13)
	PREFETCHT0 64(R13)
	PREFETCHT0 128(R13)

predict40:
	ROW(0, DI)
	VBROADCASTSS 4(BX), Y2
	VXORPS       Y0, Y0, Y0
	EACH(PREDICT)
	SUM
	EACH(ADD)
	ADDQ         $8, BX
	DECQ         DX

more40:
	TESTQ DX, DX
	JGT   cell40
	EACH(SAVE)
	VZEROUPPER
	RET

pair:
	MOVQ R10, R13
	MOVQ R10, R14
	CMPQ BX, R15
	JGT  first
	ROW(48, R13)
	ROW(56, R14)

first:
	ROW(0, DI)
	VBROADCASTSS 4(BX), Y4 // Y4, Y5: the two values
	MOVQ         DI, R12
	VXORPS       Y5, Y5, Y5
	VXORPS       Y8, Y8, Y8 // Y8: all ones if there is a second cell
	CMPQ         DX, $1
	JEQ          predict
	ROW(8, R12)
	VBROADCASTSS 12(BX), Y5
	VPCMPEQD     Y8, Y8, Y8

predict:
	VXORPS Y0, Y0, Y0
	VXORPS Y2, Y2, Y2
	XORQ   AX, AX

dots:
	PREFETCHT0  (R13)(AX*4)
	PREFETCHT0  (R14)(AX*4)
	VMOVUPS     (SI)(AX*4), Y1
	VFMADD231PS (DI)(AX*4), Y1, Y0
	VFMADD231PS (R12)(AX*4), Y1, Y2
	ADDQ        $8, AX
	CMPQ        AX, CX
	JLT         dots
	SUM
	VMOVAPS     Y0, Y6 // Y6, Y7: the two predictions
	VANDPS      Y8, Y2, Y0
	SUM
	VMOVAPS     Y0, Y7
	XORQ        AX, AX

sums:
	VMOVUPS     (DI)(AX*4), Y0
	VMOVUPS     (R12)(AX*4), Y1
	VMOVUPS     (R8)(AX*4), Y2
	VMOVUPS     (R9)(AX*4), Y3
	VFMADD231PS Y0, Y4, Y2
	VFMADD231PS Y0, Y6, Y3
	VFMADD231PS Y1, Y5, Y2
	VFMADD231PS Y1, Y7, Y3
	VMOVUPS     Y2, (R8)(AX*4)
	VMOVUPS     Y3, (R9)(AX*4)
	ADDQ        $8, AX
	CMPQ        AX, CX
	JLT         sums
	ADDQ        $16, BX
	SUBQ        $2, DX

more:
	TESTQ DX, DX
	JGT   pair
	VZEROUPPER
	RET

TEXT ·MultiplicativeUpdate(SB), NOSPLIT, $0-100
	FALLBACK(·multiplicativeUpdateGo(SB))
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	MOVQ         num_base+48(FP), R8
	MOVQ         den_base+72(FP), R9
	VBROADCASTSS penalty+96(FP), Y3
	VBROADCASTSS tiny<>(SB), Y4
	XORQ         AX, AX

lanes:
	VMOVUPS     (SI)(AX*4), Y0
	VADDPS      (R9)(AX*4), Y4, Y1
	VFMADD231PS Y0, Y3, Y1
	VMOVUPS     (R8)(AX*4), Y2
	VDIVPS      Y1, Y2, Y2
	VSQRTPS     Y2, Y2
	VMULPS      Y2, Y0, Y0
	VMAXPS      Y4, Y0, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	ADDQ        $8, AX
	CMPQ        AX, CX
	JLT         lanes
	VZEROUPPER
	RET

TEXT ·AdaGrad(SB), NOSPLIT, $0-80
	FALLBACK(·adaGradGo(SB))
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	MOVQ         squares_base+24(FP), R8
	MOVQ         grad_base+48(FP), SI
	VBROADCASTSS rate+72(FP), Y3
	VBROADCASTSS l2+76(FP), Y4
	VBROADCASTSS tiny<>(SB), Y5
	VXORPS       Y6, Y6, Y6
	XORQ         AX, AX

lanes:
	VMOVUPS      (DI)(AX*4), Y0
	VMOVUPS      (SI)(AX*4), Y1
	VFMADD231PS  Y0, Y4, Y1
	VMOVUPS      (R8)(AX*4), Y2
	VFMADD231PS  Y1, Y1, Y2
	VMOVUPS      Y2, (R8)(AX*4)
	VADDPS       Y5, Y2, Y2
	VSQRTPS      Y2, Y2
	VDIVPS       Y2, Y1, Y1
	VFNMADD231PS Y1, Y3, Y0
	VMAXPS       Y6, Y0, Y0
	VMOVUPS      Y0, (DI)(AX*4)
	VMOVUPS      Y6, (SI)(AX*4)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          lanes
	VZEROUPPER
	RET

// STEP adds the element of a at place, times the row of b in Y8 and Y9, to lo and hi.
#define STEP(place, lo, hi) \
	VBROADCASTSS place, Y10;  \
	VFMADD231PS  Y8, Y10, lo; \
	VFMADD231PS  Y9, Y10, hi

// STORE writes lo and hi to the row of c at AX, and moves AX to the next row.
#define STORE(lo, hi) \
	VMOVUPS lo, (AX);   \
	VMOVUPS hi, 32(AX); \
	ADDQ    R9, AX

// Product keeps a block of 4 × 16 results in Y0 to Y7.
TEXT ·Product(SB), NOSPLIT, $0-112
	FALLBACK(·productGo(SB))
	MOVQ c_base+0(FP), DI
	MOVQ a_base+24(FP), SI
	MOVQ rows+72(FP), R8
	MOVQ cols+88(FP), R9
	MOVQ aRow+96(FP), R10
	MOVQ aInner+104(FP), R11
	SHLQ $2, R9
	SHLQ $2, R10
	SHLQ $2, R11
	LEAQ (R10)(R10*2), R12

rows:
	XORQ DX, DX // bytes into a row of b and c

block:
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7
	MOVQ   SI, AX
	MOVQ   b_base+48(FP), BX
	ADDQ   DX, BX
	MOVQ   inner+80(FP), CX

inner:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	STEP((AX), Y0, Y1)
	STEP((AX)(R10*1), Y2, Y3)
	STEP((AX)(R10*2), Y4, Y5)
	STEP((AX)(R12*1), Y6, Y7)
	ADDQ    R11, AX
	ADDQ    R9, BX
	DECQ    CX
	JNE     inner

	LEAQ (DI)(DX*1), AX
	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	ADDQ $64, DX
	CMPQ DX, R9
	JLT  block

	LEAQ (DI)(R9*4), DI
	LEAQ (SI)(R10*4), SI
	SUBQ $4, R8
	JGT  rows
	VZEROUPPER
	RET
