package bloomlink_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
)

// sealedCopy is a sealed file of one pile and no probes, which a test may break.
type sealedCopy struct {
	header, body []byte
	slots        [][]byte
}

func sealCopy(t *testing.T, source string) sealedCopy {
	t.Helper()
	path, _ := seal(t, source, bloomlink.Options{})
	f, content := must(sealed.Open(path)), must(os.ReadFile(path))
	defer f.Close()
	body := must(f.ReadPile(nil, 0))
	slots := slices.Collect(slices.Chunk(body, f.Layout.SlotBytes))
	return sealedCopy{content[:bytes.Index(content, body)], body, slots}
}

// save gives the copy a right index.
func (c sealedCopy) save(t *testing.T) string {
	file := binary.LittleEndian.AppendUint32(slices.Concat(c.header, c.body), uint32(len(c.slots)))
	file = binary.LittleEndian.AppendUint32(file, crc32.Checksum(c.body, crc32.MakeTable(crc32.Castagnoli)))
	return save(t, append(file, make([]byte, 8)...))
}

// failedChecks returns the topics of the checks that a sealed file fails.
func failedChecks(t *testing.T, path, source string) (failed []string) {
	t.Helper()
	report, err := bloomlink.Audit(t.Context(), path, source, bloomlink.Options{})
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

func TestAuditPassesHonestSealedFiles(t *testing.T) {
	for name, source := range map[string]string{
		"one row":        saveRegister(t, invent.Duplicated(1, 1)),
		"a few rows":     saveRegister(t, invent.Duplicated(2, 9)),
		"sampled":        saveRegister(t, invent.Duplicated(3, 20_000)),
		"narrow payload": save(t, []byte("birth_date\n1984-03-12\n1990-01-31\n")),
	} {
		path, _ := seal(t, source, bloomlink.Options{})
		if failed := failedChecks(t, path, source); failed != nil {
			t.Errorf("%s: failed %q", name, failed)
		}
	}
}

func TestAuditFailsVersion1(t *testing.T) {
	if failed := failedChecks(t, sealedV1+"a.sealed", patients); !slices.Contains(failed, "the linker") {
		t.Errorf("failed only %q", failed)
	}
}

func TestAuditCatchesBrokenSealedFiles(t *testing.T) {
	source := saveRegister(t, invent.Duplicated(1, 250))
	const ticket, payload = sealed.TagBytes, sealed.PayloadStart
	for _, test := range []struct {
		name   string
		damage func(slots [][]byte, i int)
		want   string
	}{
		{"nothing", func([][]byte, int) {}, ""},
		{"a stuck bit", func(s [][]byte, i int) { s[i][payload] |= 1 }, "bias"},
		{"payloads of zeros", func(s [][]byte, i int) { clear(s[i][payload:]) }, "compression"},
		{"one filler of zeros", func(s [][]byte, _ int) { clear(s[7][ticket:]) }, "payloads"},
		{"a ticket without a nonce", func(s [][]byte, _ int) { copy(s[90][ticket:payload], s[7][ticket:]) }, "pieces"},
		{"a repeated payload", func(s [][]byte, _ int) { copy(s[90][payload:], s[7][payload:]) }, "pieces"},
		{"a byte that neighbours share", func(s [][]byte, i int) { s[i][payload] = s[i&^1][payload] }, "neighbours"},
		{"a repeated tag", func(s [][]byte, _ int) { copy(s[8][:ticket], s[7]) }, "tags"},
		{"tags out of order", func(s [][]byte, _ int) { s[0][0] = 0xff }, "slot order"},
	} {
		broken := sealCopy(t, source)
		for i := range broken.slots {
			test.damage(broken.slots, i)
		}
		failed := failedChecks(t, broken.save(t), source)
		if test.want == "" && failed != nil || test.want != "" && !slices.Contains(failed, test.want) {
			t.Errorf("%s: failed %q, want %q", test.name, failed, test.want)
		}
	}
}

func TestLinkRefusesTagsOutOfOrder(t *testing.T) {
	broken := sealCopy(t, patients)
	broken.slots[0][0] = 0xff
	other, _ := seal(t, vaccinations, bloomlink.Options{})
	_, err := bloomlink.Link(t.Context(), broken.save(t), other, bloomlink.Options{})
	if err == nil || !strings.Contains(err.Error(), "out of order") {
		t.Errorf("got %v", err)
	}
}
