//go:build !purego

#include "textflag.h"

// func prefetch(at unsafe.Pointer, also uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ       at+0(FP), AX
	MOVQ       also+8(FP), BX
	PREFETCHT0 (AX)
	PREFETCHT0 (AX)(BX*1)
	RET
