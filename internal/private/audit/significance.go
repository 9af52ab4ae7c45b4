package audit

import (
	"math"
	"math/bits"
	"slices"
)

// falseAlarm is the significance level of one check. Ten checks are statistical,
// so an audit fails fewer than one sound file in a million.
const falseAlarm = 5e-8

// hoeffdingBound returns how far a count of ones among n independent bits may stray
// from its mean, given how many such counts are tested.  The bound holds for every n.
func hoeffdingBound(n, counts int) float64 {
	return math.Sqrt(float64(n) / 2 * math.Log(2*float64(max(counts, 1))/falseAlarm))
}

// unbalanced reports whether a count of ones is too far from half of n bits.
func unbalanced(ones, n int, bound float64) bool { return math.Abs(float64(ones)-float64(n)/2) > bound }

// allowedRepeats returns how many of n random values may repeat an earlier one.
// The chance of k or more is at most mean^k / k!.
func allowedRepeats(n int, bits int) (allowed int) {
	mean := math.Ldexp(float64(n)*float64(n-1)/2, -bits)
	for logTail := math.Log(mean); logTail > math.Log(falseAlarm); {
		allowed++
		logTail += math.Log(mean / float64(allowed+1))
	}
	return allowed
}

// tally counts the values of each byte in strings of one length.
type tally struct {
	bytes   [][256]int
	strings int
}

func (t *tally) add(s []byte) {
	t.strings++
	if t.bytes == nil {
		t.bytes = make([][256]int, len(s))
	}
	for i, b := range s {
		t.bytes[i][b]++
	}
}

// ones returns how often each bit was set.
func (t *tally) ones() []int {
	ones := make([]int, 8*len(t.bytes))
	for i := range ones {
		for value, n := range &t.bytes[i/8] {
			ones[i] += n * (value >> (i % 8) & 1)
		}
	}
	return ones
}

// biased returns how many bits were not set about half of the time.
func (t *tally) biased() int {
	room := hoeffdingBound(t.strings, 8*len(t.bytes))
	return len(slices.DeleteFunc(t.ones(), func(ones int) bool { return !unbalanced(ones, t.strings, room) }))
}

func hammingWeight(s []byte) (ones int) {
	for ; len(s) >= 8; s = s[8:] {
		ones += bits.OnesCount64(le.Uint64(s))
	}
	for _, b := range s {
		ones += bits.OnesCount8(b)
	}
	return ones
}
