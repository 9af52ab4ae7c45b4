package bloomlink_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
)

// sealedCopy is a sealed file that a test may break.
type sealedCopy struct {
	*sealed.Layout
	header, records []byte
}

func sealCopy(t *testing.T, source, key string) sealedCopy {
	t.Helper()
	var file bytes.Buffer
	if _, err := bloomlink.Encode(t.Context(), source, key, &file, io.Discard, bloomlink.Options{}); err != nil {
		t.Fatal(err)
	}
	f, err := sealed.Open(save(t, file.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	content := file.Bytes()[:file.Len()-crc32.Size]
	start := len(content) - f.Records*f.Layout.RecordBytes
	return sealedCopy{f.Layout, content[:start], content[start:]}
}

// audit gives the copy a right checksum, and returns the topics of the checks that it fails.
func (c sealedCopy) audit(t *testing.T, source string) (failed []string) {
	t.Helper()
	file := binary.LittleEndian.AppendUint32(slices.Concat(c.header, c.records),
		crc32.Checksum(c.records, crc32.MakeTable(crc32.Castagnoli)))
	report, err := bloomlink.Audit(t.Context(), save(t, file), source, bloomlink.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range report.Findings {
		if finding.Failed {
			failed = append(failed, finding.Topic)
		}
	}
	text := strings.ToLower(report.String())
	if report.Failed() != (failed != nil) || report.Failed() != strings.Contains(text, "do not send") ||
		strings.Contains(text, "safe") {
		t.Errorf("with the failures %q, the report is\n%s", failed, report)
	}
	return failed
}

// eachSlot numbers the slots through the whole file.
func (c sealedCopy) eachSlot(do func(n int, tag, payload []byte)) {
	for n := range len(c.records) / c.RecordBytes * c.Slots {
		slot := c.Slot(c.records[n/c.Slots*c.RecordBytes:], n%c.Slots)
		do(n, slot[:sealed.TagBytes], slot[sealed.TagBytes:])
	}
}

func TestAuditPassesHonestSealedFiles(t *testing.T) {
	key := save(t, bloomlink.GenerateKey())
	for name, source := range map[string]string{
		"one row":        saveRegister(t, invent.Duplicated(1, 1)),
		"a few rows":     saveRegister(t, invent.Duplicated(2, 9)),
		"sampled":        saveRegister(t, invent.Duplicated(3, 25_000)),
		"narrow payload": save(t, []byte("birth_date\n1984-03-12\n1990-01-31\n1984-03-12\n")),
	} {
		if failed := sealCopy(t, source, key).audit(t, source); failed != nil {
			t.Errorf("%s: failed %q", name, failed)
		}
	}
}

func TestAuditCatchesBrokenSealedFiles(t *testing.T) {
	source, key := saveRegister(t, invent.Duplicated(1, 600)), save(t, bloomlink.GenerateKey())
	honest, genuine := sealCopy(t, source, key), map[string]bool{}
	// Only a filler's tag changes when a file is sealed again.
	sealCopy(t, source, key).eachSlot(func(_ int, tag, _ []byte) { genuine[string(tag)] = true })
	noise := func(seed int, s []byte) {
		rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)}).Read(s)
	}
	// masks redoes the genuine slots. Their filters are random, which leaves the least to find.
	masks := func(mask func(n int, payload []byte)) func(sealedCopy) {
		return func(c sealedCopy) {
			random := rand.New(rand.NewPCG(1, 2))
			c.eachSlot(func(n int, tag, payload []byte) {
				if !genuine[string(tag)] {
					return
				}
				mask(n, payload)
				for _, part := range c.Parts {
					for bit := part.Offset; bit < part.Offset+part.Width; bit++ {
						payload[bit/8] ^= byte(random.IntN(2)) << (bit % 8)
					}
				}
			})
		}
	}
	fillers := func(most int, fill func(n int, payload []byte)) func(sealedCopy) {
		return func(c sealedCopy) {
			done := 0
			c.eachSlot(func(_ int, tag, payload []byte) {
				if !genuine[string(tag)] && done < most {
					fill(done, payload)
					done++
				}
			})
		}
	}
	const all = 1 << 30
	zeros, constant := func(_ int, s []byte) { clear(s) }, func(_ int, s []byte) { noise(0, s) }
	counter := func(base func(int, []byte)) func(int, []byte) {
		return func(n int, s []byte) { base(n, s); binary.LittleEndian.PutUint32(s, uint32(n)) }
	}
	for _, test := range []struct {
		name   string
		damage func(sealedCopy)
		want   string
	}{
		{"a fresh mask for each slot", masks(noise), ""},
		{"no masks", masks(zeros), "bias"},
		{"a constant mask", masks(constant), "bias"},
		{"one mask for each record", masks(func(n int, s []byte) { noise(n/honest.Slots, s) }), "within records"},
		{"one mask for each place", masks(func(n int, s []byte) { noise(n%honest.Slots, s) }), "across records"},
		{"fillers of zeros", fillers(all, zeros), "compression"},
		{"one filler of zeros", fillers(1, zeros), "payloads"},
		{"constant fillers", fillers(all, constant), "payload pieces"},
		{"two constant fillers", fillers(2, constant), "payload pieces"},
		{"counting fillers", fillers(all, counter(zeros)), "payloads"},
		{"fillers that count from a random start", fillers(all, counter(constant)), "payload pieces"},
		{"a repeated token", func(c sealedCopy) { copy(c.records[c.RecordBytes:], c.records[:sealed.TokenBytes]) },
			"tokens"},
		{"a repeated tag", func(c sealedCopy) {
			copy(c.Slot(c.records[c.RecordBytes:], 0),
				c.Slot(c.records, 0)[:sealed.TagBytes])
		}, "tags"},
		{"tags out of order", func(c sealedCopy) { c.Slot(c.records, 0)[0] = 0xff }, "slot order"},
		{"a stuck bit in tags", func(c sealedCopy) { c.eachSlot(func(_ int, tag, _ []byte) { tag[9] |= 1 }) }, "bias"},
	} {
		broken := honest
		broken.records = slices.Clone(honest.records)
		test.damage(broken)
		if failed := broken.audit(t, source); test.want == "" && failed != nil || test.want != "" &&
			!slices.Contains(failed, test.want) {
			t.Errorf("%s: failed %q, want %q", test.name, failed, test.want)
		}
	}
}
