package intern

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

// Among so many keys, some share the half of their hashes that a slot holds.
func TestTableAgreesWithMap(t *testing.T) {
	var table Table
	numbers, random := map[string]int32{}, rand.New(rand.NewPCG(1, 1))
	for range 600_000 {
		key := strconv.Itoa(random.IntN(1 << random.IntN(30)))[1:]
		want, known := numbers[key]
		if got, found := table.Find([]byte(key)); found != known || found && got != want {
			t.Fatalf("Find(%q) = %d, %t; want %d, %t", key, got, found, want, known)
		}
		if !known {
			want = int32(len(numbers))
			numbers[key] = want
		}
		got := table.Number([]byte(key))
		if got != want || string(table.Key(got)) != key || table.Len() != len(numbers) {
			t.Fatalf("%q is number %d of %d, which spells %q; want %d of %d",
				key, got, table.Len(), table.Key(got), want, len(numbers))
		}
	}
}
