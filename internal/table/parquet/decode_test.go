package parquet

import (
	"encoding/binary"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/spell"
	"github.com/parquet-go/parquet-go/encoding/delta"
	spec "github.com/parquet-go/parquet-go/format"
)

func RowCount(f format.Format) int { return f.(*file).rows }

func decodeValues(encoding spec.Encoding, column leafColumn, data []byte, count int) (cells []string, err error) {
	defer catchOverrun(&err)
	var v pageValues
	if err := v.decode(encoding, &column, slices.Clip(slices.Clone(data)), count); err != nil {
		return nil, err
	}
	for i := range count {
		cells = append(cells, string(v.appendText(nil, v.span(i))))
	}
	return cells, nil
}

var (
	textColumn  = leafColumn{physical: spec.ByteArray}
	int32Column = leafColumn{physical: spec.Int32, width: 4, spell: spell.AppendSigned}
)

func deltas(numbers ...int64) []byte {
	saved, _ := new(delta.BinaryPackedEncoding).EncodeInt64(nil, numbers)
	return saved
}

func TestValuesInEachEncoding(t *testing.T) {
	pairs := leafColumn{physical: spec.FixedLenByteArray, width: 2}
	for _, c := range []struct {
		encoding spec.Encoding
		column   leafColumn
		data     string
		want     []string
	}{
		{spec.Plain, textColumn, "\x02\x00\x00\x00ab\x00\x00\x00\x00pad", []string{"ab", ""}},
		{spec.ByteStreamSplit, int32Column, "\x01\xff\x01\xff\x00\xff\x00\xff", []string{"257", "-1"}},
		{spec.ByteStreamSplit, leafColumn{physical: spec.FixedLenByteArray, width: 8}, "aAbBcCdDeEfFgGhH",
			[]string{"abcdefgh", "ABCDEFGH"}},
		{spec.ByteStreamSplit, pairs, "acebdf", []string{"ab", "cd", "ef"}},
		{spec.DeltaBinaryPacked, int32Column, string(deltas(-2e9, 2e9, -2e9)),
			[]string{"-2000000000", "2000000000", "-2000000000"}},
		{spec.DeltaLengthByteArray, textColumn, string(deltas(2, 0, 1)) + "abc", []string{"ab", "", "c"}},
		{spec.DeltaByteArray, textColumn, string(deltas(0, 2)) + string(deltas(3, 2)) + "Ananepad",
			[]string{"Ana", "Anne"}},
		{spec.DeltaByteArray, pairs, string(deltas(0, 1)) + string(deltas(2, 1)) + "abc", []string{"ab", "ac"}},
	} {
		if got, err := decodeValues(c.encoding, c.column, []byte(c.data), len(c.want)); !slices.Equal(got, c.want) {
			t.Errorf("%v gives %q, %v, want %q", c.encoding, got, err, c.want)
		}
	}
}

func TestClaimedSizesAreNotAllocated(t *testing.T) {
	endless := append(binary.AppendUvarint([]byte("\x80\x01\x04"), 1<<31-1), 0)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i, c := range []struct {
		encoding spec.Encoding
		column   leafColumn
		data     []byte
	}{
		{spec.DeltaBinaryPacked, int32Column, endless},
		{spec.DeltaLengthByteArray, textColumn, endless},
		{spec.DeltaByteArray, textColumn, endless},
		{spec.DeltaByteArray, textColumn, append(deltas(0, 0), endless...)},
		{spec.DeltaByteArray, textColumn, append(deltas(0, 1<<28), deltas(1<<27, 0)...)},
	} {
		if _, err := decodeValues(c.encoding, c.column, c.data, 2); err == nil {
			t.Errorf("case %d is accepted", i)
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

// A page's checksum would hide most damage from the decoders, so this damages the values alone.
func FuzzValues(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	offsets := []uint32{0}
	for range 200 {
		text = append(text, "MARIA DA SILVA PEREIRA"[random.IntN(2):2+random.IntN(20)]...)
		offsets = append(offsets, uint32(len(text)))
	}
	sound, _ := new(delta.ByteArrayEncoding).EncodeByteArray(nil, text, offsets)
	for at := range 300 {
		damaged := slices.Clone(sound)
		damaged[at] ^= byte(1 + random.IntN(255))
		f.Add(damaged, uint8(200))
	}
	f.Fuzz(func(t *testing.T, data []byte, count uint8) {
		for _, column := range []leafColumn{textColumn, int32Column} {
			for encoding := range spec.ByteStreamSplit + 1 {
				cells, _ := decodeValues(encoding, column, data, int(count))
				if slices.ContainsFunc(cells, func(cell string) bool { return len(cell) > max(len(data), 11) }) {
					t.Fatalf("%v gives a value that is longer than its page", encoding)
				}
			}
		}
	})
}
