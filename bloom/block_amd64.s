//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Readers run while a writer stores whole vectors. That is safe: each aligned
// word is read old or new, and the new one only has more bits.

// FETCH starts to load the block of the spot that AX points to.
#define FETCH \
	MOVL       4(AX), AX; \
	SHLQ       $6, AX;    \
	PREFETCHT0 (DI)(AX*1)

// START takes blocks in DI, spots in SI and their number in CX, which is not
// zero. It leaves the last spot in R8, and fetches the first blocks.
#define START \
	LEAQ     -8(SI)(CX*8), R8;         \
	VMOVDQU  ·salts(SB), Y14;          \
	VPCMPEQQ Y15, Y15, Y15;            \
	VPSRLQ   $63, Y15, Y15;            \
	MOVQ     $const_ahead, BX;         \
	CMPQ     CX, BX;                   \
	CMOVQLT  CX, BX;                   \
	MOVQ     SI, DX;                   \
first:                                 \
	MOVQ     DX, AX;                   \
	FETCH;                             \
	ADDQ     $8, DX;                   \
	DECQ     BX;                       \
	JNZ      first

// MASKS leaves the bits of the spot at SI in Y0 and Y1, and the address of its block in BX.
#define MASKS \
	LEAQ         (8*const_ahead)(SI), AX; \
	CMPQ         AX, R8;                  \
	CMOVQHI      R8, AX;                  \
	FETCH;                                \
	MOVL         4(SI), BX;               \
	SHLQ         $6, BX;                  \
	ADDQ         DI, BX;                  \
	VPBROADCASTD (SI), Y0;                \
	VPMULLD      Y14, Y0, Y0;             \
	VPSRLD       $26, Y0, Y0;             \
	VEXTRACTI128 $1, Y0, X1;              \
	VPMOVZXDQ    X0, Y0;                  \
	VPMOVZXDQ    X1, Y1;                  \
	VPSLLVQ      Y0, Y15, Y0;             \
	VPSLLVQ      Y1, Y15, Y1

// LACKS loads the block into Y2 and Y3, and sets the zero flag if it has all the bits.
#define LACKS \
	VMOVDQA (BX), Y2;   \
	VMOVDQA 32(BX), Y3; \
	VPANDN  Y0, Y2, Y4; \
	VPANDN  Y1, Y3, Y5; \
	VPOR    Y4, Y5, Y4; \
	VPTEST  Y4, Y4

// func setAVX2(blocks []block, spots []spot) (changed int)
TEXT ·setAVX2(SB), NOSPLIT, $0-56
	MOVQ  blocks_base+0(FP), DI
	MOVQ  spots_base+24(FP), SI
	MOVQ  spots_len+32(FP), CX
	MOVQ  SI, R9
	XORQ  R10, R10
	TESTQ CX, CX
	JZ    done
	START
	XORQ  DX, DX

next:
	MASKS
	LACKS
	SETNE   DX
	VPOR    Y0, Y2, Y2
	VPOR    Y1, Y3, Y3
	VMOVDQA Y2, (BX)
	VMOVDQA Y3, 32(BX)
	MOVQ    (SI), AX
	MOVQ    AX, (R9)(R10*8)
	ADDQ    DX, R10
	ADDQ    $8, SI
	CMPQ    SI, R8
	JLS     next
	VZEROUPPER

done:
	MOVQ R10, changed+48(FP)
	RET

// func testAVX2(blocks []block, spots []spot, found []bool)
TEXT ·testAVX2(SB), NOSPLIT, $0-72
	MOVQ  blocks_base+0(FP), DI
	MOVQ  spots_base+24(FP), SI
	MOVQ  spots_len+32(FP), CX
	MOVQ  found_base+48(FP), R9
	TESTQ CX, CX
	JZ    done
	START

next:
	MASKS
	LACKS
	SETEQ AX
	ANDB  AX, (R9)
	INCQ  R9
	ADDQ  $8, SI
	CMPQ  SI, R8
	JLS   next
	VZEROUPPER

done:
	RET
