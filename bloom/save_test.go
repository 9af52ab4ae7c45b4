package bloom

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"hash/crc32"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"testing/iotest"
)

var update = flag.Bool("update", false, "write the golden files")

// numbered returns a filter with the keys "key 0", "key 1" and so on.
func numbered(capacity uint64, rate float64, keys int) *Filter {
	f := must(New(capacity, rate))
	for i := range keys {
		f.AddString("key " + strconv.Itoa(i))
	}
	return f
}

func samples() map[kind][]byte {
	return map[kind][]byte{
		dense:  bytesOf(numbered(60, 1e-9, 60)),
		sparse: bytesOf(numbered(1000, 0.01, 10)),
		delta:  must(numbered(1000, 0.01, 20).Diff(10)),
	}
}

func TestVersion1(t *testing.T) {
	for k, name := range []string{"dense", "sparse", "delta"} {
		path, now := "testdata/v1."+name, samples()[kind(k)]
		if *update {
			must(0, os.WriteFile(path, now, 0o666))
		}
		golden, f := must(os.ReadFile(path)), new(Filter)
		if !bytes.Equal(now, golden) || golden[5] != byte(k) {
			t.Errorf("%s is no longer written as it was", path)
		}
		if kind(k) == delta {
			must(0, f.UnmarshalBinary(must(os.ReadFile("testdata/v1.sparse"))))
		}
		must(0, f.Patch(golden))
		for i := range []int{60, 10, 20}[k] {
			if !f.MayContainString("key " + strconv.Itoa(i)) {
				t.Errorf("%s lost key %d", path, i)
			}
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	f := numbered(1000, 0.01, 10)
	before := bytesOf(f)
	for k, whole := range samples() {
		for at := range whole {
			flipped := slices.Clone(whole)
			flipped[at] ^= 1 << (at % 8)
			for _, data := range [][]byte{whole[:at], flipped} {
				_, reading := f.ReadFrom(bytes.NewReader(data))
				for _, err := range []error{reading, f.UnmarshalBinary(data), f.Patch(data)} {
					if !errors.Is(err, ErrDamaged) {
						t.Fatalf("kind %d, byte %d: got %v", k, at, err)
					}
				}
			}
		}
		if err := f.UnmarshalBinary(append(whole, 0)); !errors.Is(err, ErrDamaged) {
			t.Errorf("kind %d with a byte more: got %v", k, err)
		}
	}
	if !bytes.Equal(bytesOf(f), before) {
		t.Error("the filter changed")
	}
}

func TestStreams(t *testing.T) {
	f, loaded := holding(100_000, 0, 100_000), new(Filter)
	var stream bytes.Buffer
	written := must(f.WriteTo(&stream))
	stream.WriteString("rest")
	read := must(loaded.ReadFrom(iotest.HalfReader(&stream)))
	if read != written || stream.String() != "rest" || !bytes.Equal(bytesOf(loaded), bytesOf(f)) {
		t.Errorf("read %d of %d bytes, or another filter", read, written)
	}
	closed, w := io.Pipe()
	closed.Close()
	_, writing := f.WriteTo(w)
	_, reading := f.ReadFrom(closed)
	if !errors.Is(writing, io.ErrClosedPipe) || !errors.Is(reading, io.ErrClosedPipe) {
		t.Errorf("a closed pipe gave %v and %v", writing, reading)
	}
}

func TestFalseLengthAllocatesLittle(t *testing.T) {
	huge := shape{capacity: 1, errorRate: 0.01, blocks: maxBlocks, rounds: 1}
	for _, head := range []frame{
		{kind: dense, shape: huge, bitsLength: MaxBytes},
		{kind: sparse, shape: huge, bitsLength: MaxBytes / 2},
		{kind: delta, shape: huge, history: history{revision: 1 << 25}, spots: 1 << 25},
	} {
		data := append(head.encode(), make([]byte, 10_000)...)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := new(Filter).Patch(data)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrDamaged) || used > 100_000 {
			t.Errorf("kind %d: got %v after allocating %d bytes", head.kind, err, used)
		}
	}
}

func FuzzUnmarshalBinary(f *testing.F) { fuzzDecoder(f, (*Filter).UnmarshalBinary) }

func FuzzPatch(f *testing.F) { fuzzDecoder(f, (*Filter).Patch) }

// fuzzDecoder mends the checksums, so that changes reach the code behind them.
func fuzzDecoder(f *testing.F, decode func(*Filter, []byte) error) {
	all := samples()
	for _, k := range []kind{dense, sparse, delta} {
		f.Add(all[k])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if data = slices.Clone(data); len(data) > 7 && len(data) >= 15+int(data[6]) {
			for _, at := range []int{7 + int(data[6]), len(data) - 4} {
				binary.LittleEndian.PutUint32(data[at:], crc32.Checksum(data[:at], castagnoli))
			}
		}
		if head, err := readFrame(&checkedReader{r: bytes.NewReader(data)}); err == nil && head.blocks > 1024 {
			t.Skip("a few bytes may rightly describe a huge filter")
		}
		for _, start := range [][]byte{nil, all[sparse]} {
			filter := new(Filter)
			_ = filter.UnmarshalBinary(start) // nil leaves the zero Filter
			if decode(filter, data) != nil {
				if after, _ := filter.MarshalBinary(); !bytes.Equal(after, start) {
					t.Fatal("a refusal changed the filter")
				}
				continue
			}
			if filter.AddHash(7); !filter.MayContainHash(7) {
				t.Fatal("the filter lost a key")
			}
			must(filter.Diff(filter.Revision() / 2))
			if filter.Revision() > 4 && !clone(filter).MayContainHash(7) { // unless the revision wrapped round
				t.Fatal("saving lost a key")
			}
		}
	})
}
