package clk

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxNumberLength is where Python stops reading integers.
const maxNumberLength = 4300

// appendNumber appends a number in Python's spelling as ASCII, without the
// space around it or the underscores between its digits. It checks no grammar.
func appendNumber(dst, text []byte) (_ []byte, ok bool) {
	if text = bytes.TrimSpace(text); utf8.RuneCount(text) > maxNumberLength {
		return dst, false
	}
	var last rune
	for _, r := range string(text) {
		switch {
		case unicode.IsDigit(r):
			dst = append(dst, '0'+digitValue(r))
		case r == '_' && unicode.IsDigit(last):
		case last != '_' && strings.ContainsRune("+-.eE", r):
			dst = append(dst, byte(r))
		default:
			return dst, false
		}
		last = r
	}
	return dst, last != '_'
}

// digitValue relies on each script's digits running from 0 to 9 without a gap.
func digitValue(r rune) byte {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return byte((r - zero) % 10)
}

// appendInteger appends what Python's int reads, with no plus and no leading zeros.
func appendInteger(dst, text []byte) (_ []byte, ok bool) {
	start := len(dst)
	if dst, ok = appendNumber(dst, text); !ok {
		return dst, false
	}
	digits, negative := bytes.CutPrefix(dst[start:], []byte("-"))
	if !negative {
		digits = bytes.TrimPrefix(digits, []byte("+"))
	}
	if len(digits) == 0 || !allDigits(digits) {
		return dst, false
	}
	if digits = bytes.TrimLeft(digits, "0"); len(digits) == 0 {
		return append(dst[:start], '0'), true
	}
	if negative {
		start++
	}
	return append(dst[:start], digits...), true
}

func allDigits(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c < '0' || c > '9' })
}

// compareIntegers orders two results of appendInteger.
func compareIntegers(a, b []byte) int {
	switch {
	case a[0] == '-' && b[0] == '-':
		a, b = b, a
	case a[0] == '-':
		return -1
	case b[0] == '-':
		return 1
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), bytes.Compare(a, b))
}
