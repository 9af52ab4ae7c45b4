//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Readers run while a writer stores whole vectors. That is safe: each aligned
// word is read old or new, and the new one only has more bits.

// CONSTANTS leaves ones in Y15, and in Y14 the salts in the order 0 4 1 5 2 6 3 7.
#define CONSTANTS \
	VMOVDQU paired<>(SB), Y14; \
	VMOVDQU ones<>(SB), Y15

#define PAIR(at, low, high) \
	DATA paired<>+at(SB)/4, $low;      \
	DATA paired<>+(at+4)(SB)/4, $high; \
	DATA ones<>+at(SB)/8, $1

PAIR(0, const_salt0, const_salt4)
PAIR(8, const_salt1, const_salt5)
PAIR(16, const_salt2, const_salt6)
PAIR(24, const_salt3, const_salt7)
GLOBL paired<>(SB), RODATA|NOPTR, $32
GLOBL ones<>(SB), RODATA|NOPTR, $32

// SPREAD turns a spot's low half, in every lane of Y0, into its bits in Y0 and Y1.
#define SPREAD \
	VPMULLD Y14, Y0, Y0; \
	VPSRLQ  $58, Y0, Y1; \
	VPSLLQ  $32, Y0, Y0; \
	VPSRLQ  $58, Y0, Y0; \
	VPSLLVQ Y0, Y15, Y0; \
	VPSLLVQ Y1, Y15, Y1

// XXH3's secret for this case, its last multiplier times locate's stir, and that stir.
DATA numbers<>+0(SB)/8, $0x6782737bea4239b9
DATA numbers<>+8(SB)/8, $0xaf56bc3b0996523a
DATA numbers<>+16(SB)/8, $0xb12f36d54af71efb
DATA numbers<>+24(SB)/8, $const_stir
GLOBL numbers<>(SB), RODATA|NOPTR, $32

// LOCATE leaves the first spot of the CX bytes at BX: its block, of so many, in
// DX and its low half in CX. XXH3 ends with a fold and locate begins with one,
// and two folds cancel.
#define LOCATE(blocks) \
	MOVQ   (BX), AX;               \
	XORQ   numbers<>+0(SB), AX;    \
	MOVQ   -8(BX)(CX*1), R10;      \
	XORQ   numbers<>+8(SB), R10;   \
	MOVQ   AX, R11;                \
	BSWAPQ R11;                    \
	ADDQ   R10, CX;                \
	ADDQ   R11, CX;                \
	MULQ   R10;                    \
	XORQ   DX, AX;                 \
	ADDQ   CX, AX;                 \
	MOVQ   AX, DX;                 \
	SHRQ   $37, DX;                \
	XORQ   DX, AX;                 \
	IMULQ  numbers<>+16(SB), AX;   \
	MOVQ   AX, DX;                 \
	SHRQ   $32, DX;                \
	XORQ   DX, AX;                 \
	IMULQ  numbers<>+24(SB), AX;   \
	MOVQ   AX, CX;                 \
	SHRQ   $32, CX;                \
	XORL   AX, CX;                 \
	MULQ   blocks

// LACKS loads the block into Y2 and Y3, and sets the zero flag if it has all the bits.
#define LACKS \
	VMOVDQA (BX), Y2;   \
	VMOVDQA 32(BX), Y3; \
	VPANDN  Y0, Y2, Y4; \
	VPANDN  Y1, Y3, Y5; \
	VPOR    Y4, Y5, Y4; \
	VPTEST  Y4, Y4

// The batch kernels take blocks in DI, and spots from SI up to R13. R8 runs
// ahead of SI, to fetch blocks early. Results go to R9.

// TAKE leaves the bits of the spot at SI in Y0 and Y1, and the address of its block in BX.
#define TAKE \
	MOVL         4(SI), BX; \
	SHLQ         $6, BX;    \
	ADDQ         DI, BX;    \
	VPBROADCASTD (SI), Y0;  \
	SPREAD;                 \
	LACKS

// SET sets a spot's bits, and keeps the spot if that changed anything.
#define SET \
	XORL    DX, DX;         \
	TAKE;                   \
	SETNE   DX;             \
	VPOR    Y0, Y2, Y2;     \
	VPOR    Y1, Y3, Y3;     \
	VMOVDQA Y2, (BX);       \
	VMOVDQA Y3, 32(BX);     \
	MOVQ    (SI), AX;       \
	MOVQ    AX, (R9);       \
	LEAQ    (R9)(DX*8), R9

#define TEST \
	TAKE;           \
	SETEQ AX;       \
	ANDB  AX, (R9); \
	INCQ  R9

// GIVEN is for spots that the caller located.
#define GIVEN MOVL 4(R8), DX

// HASHED makes the spot from the key at R12; keys lie R15 bytes apart. One that is not short ends the batch.
#define HASHED \
	MOVQ    (R12), BX;           \
	MOVQ    8(R12), CX;          \
	LEAQ    -9(CX), AX;          \
	CMPQ    AX, $8;              \
	JHS     rest;                \
	ADDQ    R15, R12;            \
	LOCATE(blocks_len+8(FP));    \
	MOVL    CX, (R8);            \
	MOVL    DX, 4(R8)

// BATCH runs both steps in one loop, so that hashing, waiting for memory and the vectors overlap.
#define BATCH(PREPARE, FINISH) \
	MOVQ       blocks_base+0(FP), DI;     \
	MOVQ       spots_base+24(FP), SI;     \
	MOVQ       spots_len+32(FP), R13;     \
	LEAQ       (SI)(R13*8), R13;          \
	MOVQ       SI, R8;                    \
	LEAQ       (8*const_ahead)(SI), R14;  \
	CONSTANTS;                            \
next:                                     \
	CMPQ       R8, R13;                   \
	JHS        rest;                      \
	PREPARE;                              \
	SHLQ       $6, DX;                    \
	PREFETCHT0 (DI)(DX*1);                \
	ADDQ       $8, R8;                    \
	CMPQ       R8, R14;                   \
	JLS        next;                      \
	FINISH;                               \
	ADDQ       $8, SI;                    \
	JMP        next;                      \
rest:                                     \
	CMPQ       SI, R8;                    \
	JHS        done;                      \
	FINISH;                               \
	ADDQ       $8, SI;                    \
	JMP        rest;                      \
done:                                     \
	VZEROUPPER

// COUNT turns a pointer into the spots into a number of them.
#define COUNT(pointer) \
	SUBQ spots_base+24(FP), pointer; \
	SHRQ $3, pointer

// func setAVX2(blocks []block, spots []spot) (changed int)
TEXT ·setAVX2(SB), NOSPLIT, $0-56
	MOVQ spots_base+24(FP), R9
	BATCH(GIVEN, SET)
	COUNT(R9)
	MOVQ R9, changed+48(FP)
	RET

// func testAVX2(blocks []block, spots []spot, found []bool)
TEXT ·testAVX2(SB), NOSPLIT, $0-72
	MOVQ found_base+48(FP), R9
	BATCH(GIVEN, TEST)
	RET

// func setShortAVX2(blocks []block, spots []spot, keys unsafe.Pointer, apart uintptr) (done, changed int)
TEXT ·setShortAVX2(SB), NOSPLIT, $0-80
	MOVQ keys+48(FP), R12
	MOVQ apart+56(FP), R15
	MOVQ spots_base+24(FP), R9
	BATCH(HASHED, SET)
	COUNT(R8)
	COUNT(R9)
	MOVQ R8, done+64(FP)
	MOVQ R9, changed+72(FP)
	RET

// func testShortAVX2(blocks []block, spots []spot, keys unsafe.Pointer, apart uintptr, found []bool) (done int)
TEXT ·testShortAVX2(SB), NOSPLIT, $0-96
	MOVQ keys+48(FP), R12
	MOVQ apart+56(FP), R15
	MOVQ found_base+64(FP), R9
	BATCH(HASHED, TEST)
	COUNT(R8)
	MOVQ R8, done+88(FP)
	RET

// func hasShortAVX2(blocks []block, key string) bool
TEXT ·hasShortAVX2(SB), NOSPLIT, $0-41
	MOVQ         key_base+24(FP), BX
	MOVQ         key_len+32(FP), CX
	LOCATE(blocks_len+8(FP))
	SHLQ         $6, DX
	MOVQ         blocks_base+0(FP), BX
	ADDQ         DX, BX
	VMOVD        CX, X0
	VPBROADCASTD X0, Y0
	CONSTANTS
	SPREAD
	LACKS
	SETEQ        ret+40(FP)
	VZEROUPPER
	RET
