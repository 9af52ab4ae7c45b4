package sealedv1

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestReaderGivesRecordsInAnyOrder(t *testing.T) {
	// The golden records are repeated, to make more than a reader reads ahead.
	f, records := load(t, golden(t))
	f, records = load(t, refill(f, bytes.Repeat(bytes.Join(records, nil), 12)))
	rapid.Check(t, func(t *rapid.T) {
		lo := rapid.IntRange(0, len(records)-1).Draw(t, "lo")
		hi := rapid.IntRange(lo+1, len(records)).Draw(t, "hi")
		r, number := f.Stretch(lo, hi).NewReader(), 0
		for _, step := range rapid.SliceOf(rapid.IntRange(0, len(records))).Draw(t, "steps") {
			number = (number + step) % (hi - lo)
			if got, err := r.Record(number); err != nil || !bytes.Equal(got, records[lo+number]) {
				t.Fatalf("record %d differs, with the error %v", number, err)
			}
		}
	})
}
