//go:build !purego

#include "textflag.h"

// Y0 to Y4 are the counters' low digits, and the others lie on the stack.

// DIGIT fills y with the lowest bit of AX, and shifts that out.
#define DIGIT(y) \
	SHRQ $1, AX; \
	SBBQ BX, BX; \
	VMOVQ BX, X15; \
	VPBROADCASTQ X15, y

// ADD adds x and y to a digit, and leaves the carry in x.
#define ADD(digit, x, y) \
	VPXOR x, y, Y15; \
	VPAND x, y, x; \
	VPAND digit, Y15, y; \
	VPXOR digit, Y15, digit; \
	VPOR x, y, x

// ADDn adds the n columns picked from byte at on, and leaves the carry in x.
#define ADD2(at, x) \
	MOVL (at)(SI), AX; \
	MOVL (at+4)(SI), BX; \
	VMOVDQU (DI)(AX*1), x; \
	VMOVDQU (DI)(BX*1), Y5; \
	ADD(Y0, x, Y5)

#define ADD4(at, x) ADD2(at, x); ADD2(at+8, Y6); ADD(Y1, x, Y6)
#define ADD8(at, x) ADD4(at, x); ADD4(at+16, Y7); ADD(Y2, x, Y7)
#define ADD16(at, x) ADD8(at, x); ADD8(at+32, Y8); ADD(Y3, x, Y8)
#define ADD32(at, x) ADD16(at, x); ADD16(at+64, Y9); ADD(Y4, x, Y9)

// func overflowAVX2(block []column, picks []uint32, start, digits int, over *column)
TEXT ·overflowAVX2(SB), NOSPLIT, $416-72
	MOVQ block_base+0(FP), DI
	MOVQ picks_base+24(FP), SI
	MOVQ picks_len+32(FP), CX
	MOVQ start+48(FP), AX
	MOVQ digits+56(FP), R9
	LEAQ 31(SP), R8
	ANDQ $-32, R8            // the first high digit
	SHLQ $5, R9
	LEAQ -160(R8)(R9*1), R9  // the end of them
	DIGIT(Y0)
	DIGIT(Y1)
	DIGIT(Y2)
	DIGIT(Y3)
	DIGIT(Y4)
	MOVQ R8, DX

fill:
	DIGIT(Y5)
	VMOVDQA Y5, (DX)
	ADDQ    $32, DX
	CMPQ    DX, R9
	JB      fill
	VPXOR   Y11, Y11, Y11

step:
	ADD32(0, Y10)
	MOVQ R8, DX

carry:
	VPXOR   (DX), Y10, Y5
	VPAND   (DX), Y10, Y10
	VMOVDQA Y5, (DX)
	ADDQ    $32, DX
	CMPQ    DX, R9
	JB      carry
	VPOR    Y10, Y11, Y11
	ADDQ    $128, SI
	SUBQ    $32, CX
	JG      step

	MOVQ    over+64(FP), AX
	VMOVDQU Y11, (AX)
	VZEROUPPER
	RET
