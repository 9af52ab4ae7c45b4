package sealedv1

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

func pool(t testing.TB) parallel.Pool { return parallel.Pool{Context: t.Context(), Workers: 2} }

func encode(h Header) []byte {
	content, _ := json.Marshal(h)
	return format.Wrap(content)
}

func load(t testing.TB, file []byte) (*File, [][]byte) {
	f, err := read("f", bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return f, slices.Collect(slices.Chunk(file[f.start:len(file)-4], f.Layout.RecordBytes))
}

func golden(t testing.TB) []byte {
	file, err := os.ReadFile("../../../testdata/sealed-v1/a.sealed")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// oneRecord returns the golden file, cut down to its first record.
func oneRecord(t testing.TB) []byte {
	f, records := load(t, golden(t))
	return refill(f, records[0])
}

// check reads all of a file.
func check(t testing.TB, file []byte) error {
	f, err := read("f", bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return err
	}
	return f.Scan(pool(t), func(int, int, []byte) {})
}

func TestEveryCutAndDamagedByteIsNoticed(t *testing.T) {
	file := oneRecord(t)
	if err := check(t, file); err != nil {
		t.Fatal(err)
	}
	for i := range file {
		if err := check(t, file[:i]); i > 0 && (err == nil || !strings.Contains(err.Error(), "cut short")) {
			t.Errorf("cut at %d: got %v", i, err)
		}
		damaged := slices.Clone(file)
		if damaged[i] ^= 1 << (i % 8); check(t, damaged) == nil {
			t.Errorf("accepted damage at %d", i)
		}
	}
}

func TestWrongHeadersAreRefused(t *testing.T) {
	file := oneRecord(t)
	for _, test := range []struct {
		spoil func(*Header)
		want  string
	}{
		{func(h *Header) { h.Records = 0 }, "contradicts itself"},
		{func(h *Header) { h.Records = 1 << 30 }, "contradicts itself"},
		{func(h *Header) { h.Records = 2 }, "cut short"},
		{func(h *Header) { h.Anchors = nil }, "contradicts itself"},
		{func(h *Header) { h.Distances = nil }, "contradicts itself"},
		{func(h *Header) { h.Distances[0][0] = -1 }, "contradicts itself"},
		{func(h *Header) { h.Fields = nil }, "takes 1 to 12 fields"},
		{func(h *Header) { h.Fields[0].Kind = 99 }, "no known kind"},
	} {
		f, _ := load(t, file)
		test.spoil(&f.Header)
		err := check(t, append(encode(f.Header), file[f.start:]...))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

// refill returns a file with a header like f's, and these records.
func refill(f *File, records []byte) []byte {
	header := f.Header
	header.Records = len(records) / f.Layout.RecordBytes
	return le.AppendUint32(append(encode(header), records...), crc32.Checksum(records, castagnoli))
}

func TestJoinRefusesRepeatedTags(t *testing.T) {
	file := oneRecord(t)
	f, records := load(t, file)
	repeated, _ := load(t, refill(f, bytes.Repeat(records[0], 100)))
	_, _, err := Join(pool(t), [2]*File{f, repeated}, func(int) {})
	if err == nil || !strings.Contains(err.Error(), "repeat") {
		t.Errorf("got %v", err)
	}
}

func FuzzHeader(f *testing.F) {
	lines := bytes.SplitN(oneRecord(f), []byte("\n"), 4)
	f.Add(lines[1], lines[3])
	f.Fuzz(func(t *testing.T, header, rest []byte) {
		_ = check(t, slices.Concat(header, rest))
		file := append(format.Wrap(header), rest...)
		if opened, err := read("f", bytes.NewReader(file), int64(len(file))); err == nil {
			c := NewComparer(opened, opened)
			record := file[opened.start:][:c.RecordBytes]
			c.Compare(make(compare.Vector, len(c.Features)), record, record)
		}
	})
}

func FuzzRecords(f *testing.F) {
	file := oneRecord(f)
	honest, records := load(f, file)
	c := NewComparer(honest, honest)
	f.Add(records[0])
	f.Add(make([]byte, 2*c.RecordBytes))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = slices.Concat(data, make([]byte, c.RecordBytes-len(data)%c.RecordBytes))
		filled, _ := load(t, refill(honest, data))
		_, edges, _ := Join(pool(t), [2]*File{honest, filled}, func(int) {})
		for _, edge := range edges {
			other := data[int(edge.Y)*c.RecordBytes:][:c.RecordBytes]
			c.Compare(make(compare.Vector, len(c.Features)), records[edge.X], other)
		}
	})
}
