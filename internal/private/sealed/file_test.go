package sealed

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// check reads all of a file.
func check(t testing.TB, file []byte) error {
	f, err := read("f", bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return err
	}
	return f.Scan(pool(t), func(int, int, []byte) {})
}

func TestEveryCutAndDamagedByteIsNoticed(t *testing.T) {
	file, _ := newForm(t, usual[:1]).write(t, "Helena Marques Tavares")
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
	file, _ := newForm(t, usual).write(t, invented(1)...)
	for _, test := range []struct {
		spoil func(*Header)
		want  string
	}{
		{func(h *Header) { h.Records = 0 }, "contradicts itself"},
		{func(h *Header) { h.Records = 1 << 30 }, "contradicts itself"},
		{func(h *Header) { h.Records = 2 }, "cut short"},
		{func(h *Header) { h.Anchors = h.Anchors[1:] }, "contradicts itself"},
		{func(h *Header) { h.Distances = nil }, "contradicts itself"},
		{func(h *Header) { h.Distances[0][0] = -1 }, "contradicts itself"},
		{func(h *Header) { h.Fields = nil }, "takes 1 to 12 fields"},
		{func(h *Header) { h.Fields[4].Kind = 99 }, "no known kind"},
		{func(h *Header) { h.Fields = []Field{{"sex", kind.Sex}} }, "say too little"},
	} {
		f, _ := load(t, file)
		test.spoil(&f.Header)
		err := check(t, append(f.encode(), file[f.start:]...))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

// refill returns a file with a header like f's, and these records.
func refill(t testing.TB, f *File, records []byte) *File {
	header := f.Header
	header.Records = len(records) / f.Layout.RecordBytes
	file := le.AppendUint32(append(header.encode(), records...), crc32.Checksum(records, castagnoli))
	filled, _ := load(t, file)
	return filled
}

func TestJoinRefusesRepeatedTags(t *testing.T) {
	file, _ := newForm(t, usual).write(t, invented(1)...)
	f, records := load(t, file)
	_, _, err := Join(pool(t), [2]*File{f, refill(t, f, bytes.Repeat(records[0], 100))}, func(int) {})
	if err == nil || !strings.Contains(err.Error(), "repeat") {
		t.Errorf("got %v", err)
	}
}

func FuzzHeader(f *testing.F) {
	for _, fields := range [][]Field{usual[:1], usual[:3]} {
		file, _ := newForm(f, fields).write(f, invented(1)...)
		opened, _ := load(f, file)
		f.Add(bytes.Split(file, []byte("\n"))[1], file[opened.start:])
	}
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
	file, _ := newForm(f, usual[:1]).write(f, "Helena Marques Tavares")
	honest, records := load(f, file)
	c := NewComparer(honest, honest)
	f.Add(records[0])
	f.Add(make([]byte, 2*c.RecordBytes))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = slices.Concat(data, make([]byte, c.RecordBytes-len(data)%c.RecordBytes))
		_, edges, _ := Join(pool(t), [2]*File{honest, refill(t, honest, data)}, func(int) {})
		for _, edge := range edges {
			other := data[int(edge.Y)*c.RecordBytes:][:c.RecordBytes]
			c.Compare(make(compare.Vector, len(c.Features)), records[edge.X], other)
		}
	})
}
