package sealed

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

const golden = "../../../testdata/sealed-v2/"

// form is a layout, a key, and a cleaner for lines that have one cell for each field.
type form struct {
	*Layout
	cleaner *clean.Cleaner
	key     key.Key
}

var roles = [...]schema.Role{
	schema.RoleFullName, schema.RoleFullName, schema.RoleBirthDate, schema.RoleSex, schema.RoleMunicipality,
	schema.RoleAddress, schema.RolePostcode, schema.RoleNumber, schema.RoleContact, schema.RoleCategory,
	schema.RoleText,
}

// usual has the columns of invented registers, in their order.
var usual = []Field{
	{"name", kind.Name}, {"birth_date", kind.BirthDate}, {"sex", kind.Sex},
	{"mother", kind.ParentName}, {"city", kind.Text},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newForm(fields []Field) form {
	s := &schema.Schema{Files: make([]schema.Layout, 1)}
	for _, field := range fields {
		column := schema.Column{Role: roles[field.Kind], Field: field.Name, DateOrder: date.YMD}
		s.Files[0].Columns = append(s.Files[0].Columns, column)
	}
	fields = slices.SortedFunc(slices.Values(fields), func(x, y Field) int { return int(x.Kind) - int(y.Kind) })
	for _, field := range fields {
		s.Fields = append(s.Fields, schema.Field{Name: field.Name, Kind: field.Kind})
	}
	return form{must(NewLayout(fields)), clean.NewCleaner(s, 0), must(key.Load(golden + "project.key"))}
}

func pool(t testing.TB) parallel.Pool { return parallel.Pool{Context: t.Context(), Workers: 2} }

// plan takes a line for each person. Lines joined by "|" give further values.
func (f form) plan(t testing.TB, lines ...string) *Plan {
	var records []clean.Record
	for _, line := range lines {
		var builder clean.Builder
		for row := range strings.SplitSeq(line, "|") {
			record := clean.Record(f.cleaner.Append(nil, bytes.Split([]byte(row), []byte(","))))
			for field, value := range record.All(len(f.Fields)) {
				builder.Add(field, value)
			}
		}
		records = append(records, builder.Append(nil, len(f.Fields)))
	}
	people := People{len(records), func(_, person int) clean.Record { return records[person] }}
	return must(NewPlan(pool(t), f.Layout, people))
}

func (f form) write(t testing.TB, lines ...string) []byte {
	var file bytes.Buffer
	must(Write(pool(t), &file, f.plan(t, lines...), f.key, func(int) {}))
	return file.Bytes()
}

func open(t testing.TB, content []byte) (*File, error) {
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err == nil {
		t.Cleanup(func() { f.Close() })
	}
	return f, err
}

func (f form) seal(t testing.TB, lines ...string) *File { return must(open(t, f.write(t, lines...))) }

func slotsOf(f *File) (slots [][]byte) {
	for pile := range f.Piles() {
		slots = slices.AppendSeq(slots, slices.Chunk(must(f.ReadPile(nil, pile)), f.Layout.SlotBytes))
	}
	return slots
}

// eachShared calls each for the slots of two files that share a tag.
func eachShared(t testing.TB, a, b *File, each func(x, y []byte)) {
	joiner := NewJoiner([2]*File{a, b})
	for tagRange := range Ranges([2]*File{a, b}) {
		if err := joiner.Join(tagRange, each); err != nil {
			t.Fatal(err)
		}
	}
}

func linesOf(register invent.Register) (lines []string) {
	for line := range strings.Lines(string(register.AppendCSV(nil))) {
		_, cells, _ := strings.Cut(strings.TrimSpace(line), ",")
		lines = append(lines, cells)
	}
	return lines
}
