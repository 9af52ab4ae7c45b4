package sealed

import (
	"bytes"
	"compress/flate"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

const golden = "../../../testdata/sealed-v1/"

// form is a layout, and a cleaner for lines that have one cell for each of its fields.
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

func newForm(t testing.TB, fields []Field) form {
	s := &schema.Schema{Files: make([]schema.Layout, 1)}
	for _, field := range fields {
		column := schema.Column{Role: roles[field.Kind], Field: field.Name, DateOrder: date.YMD}
		s.Files[0].Columns = append(s.Files[0].Columns, column)
	}
	fields = slices.SortedFunc(slices.Values(fields), func(x, y Field) int { return int(x.Kind) - int(y.Kind) })
	for _, field := range fields {
		s.Fields = append(s.Fields, schema.Field{Name: field.Name, Kind: field.Kind})
	}
	l, err := NewLayout(fields)
	if err != nil {
		t.Fatal(err)
	}
	k, err := key.Load(golden + "project.key")
	if err != nil {
		t.Fatal(err)
	}
	return form{l, clean.NewCleaner(s, 0), k}
}

func (f form) record(line string) clean.Record {
	return f.cleaner.Append(nil, bytes.Split([]byte(line), []byte(",")))
}

func (f form) sealer() *sealer { return newSealer(f.Layout, f.key, newGramTables(f.Layout, f.key)) }

func (f form) write(t testing.TB, lines ...string) ([]byte, *Outcome) {
	var records []clean.Record
	for _, line := range lines {
		records = append(records, f.record(line))
	}
	var file bytes.Buffer
	people := People{Count: len(records), Record: func(_, person int) clean.Record { return records[person] }}
	outcome, err := Write(pool(t), &file, f.Layout, f.key, people, func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), outcome
}

func pool(t testing.TB) parallel.Pool { return parallel.Pool{Context: t.Context(), Workers: 2} }

func load(t testing.TB, file []byte) (*File, [][]byte) {
	f, err := read("f", bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return f, slices.Collect(slices.Chunk(file[f.start:len(file)-4], f.Layout.RecordBytes))
}

func invented(rows int) (lines []string) {
	a, _ := invent.Pair(1, rows, 0)
	for line := range strings.Lines(string(a.AppendCSV(nil))) {
		_, cells, _ := strings.Cut(strings.TrimSpace(line), ",")
		lines = append(lines, cells)
	}
	return lines
}

// crowded returns people among whom are twins, repeats, blanks and missing fields.
func crowded() (lines []string) {
	for i, line := range invented(1000) {
		_, rest, _ := strings.Cut(line, " ")
		name, _, _ := strings.Cut(line, ",")
		lines = append(lines, line, []string{line, "Ximena " + rest, ",,,,", name + ",1984-03-07,,,"}[i%4])
	}
	return lines
}

func TestNoTagRepeatsAndSlotsAreSorted(t *testing.T) {
	f := newForm(t, usual)
	file, _ := f.write(t, crowded()...)
	_, records := load(t, file)
	seen := map[string]bool{}
	for _, record := range records {
		var previous []byte
		for i := range f.Slots {
			tag := f.Slot(record, i)[:TagBytes]
			if seen[string(tag)] || bytes.Compare(previous, tag) >= 0 {
				t.Fatalf("tag %x repeats or is out of order", tag)
			}
			seen[string(tag)], previous = true, tag
		}
	}
}

func TestRecordsHaveOneSizeAndLookRandom(t *testing.T) {
	lines := crowded()
	for _, fields := range [][]Field{usual, usual[:3]} { // the second has padding bits
		f := newForm(t, fields)
		file, _ := f.write(t, lines...)
		opened, records := load(t, file)
		body := file[opened.start : len(file)-4]
		if len(body) != len(lines)*f.RecordBytes {
			t.Errorf("%d records take %d bytes", len(lines), len(body))
		}
		var packed bytes.Buffer
		packer, _ := flate.NewWriter(&packed, flate.BestCompression)
		packer.Write(body)
		if packer.Close(); packed.Len() < len(body) {
			t.Errorf("%d bytes compress to %d", len(body), packed.Len())
		}
		// Sorting biases only the first two bytes of a tag.
		for bit := 16; bit < 8*f.SlotBytes; bit++ {
			ones, changes, n := 0.0, 0.0, float64(len(records)*(f.Slots-1))
			for _, record := range records {
				for i := range f.Slots - 1 {
					x, y := f.Slot(record, i)[bit/8]>>(bit%8)&1, f.Slot(record, i+1)[bit/8]>>(bit%8)&1
					ones, changes = ones+float64(x), changes+float64(x^y)
				}
			}
			if max(math.Abs(ones-n/2), math.Abs(changes-n/2)) > 3.5*math.Sqrt(n) {
				t.Errorf("bit %d of %v slots is set in %v, and differs from the next in %v", bit, n, ones, changes)
			}
		}
	}
}

func TestNeitherOrderNorTokensFollowTheSource(t *testing.T) {
	f, lines := newForm(t, usual), invented(1000)
	seen, firstPlaces := map[Token]bool{}, []int(nil)
	for range 2 {
		file, outcome := f.write(t, lines...)
		_, records := load(t, file)
		var places []int
		rising, risingTokens, unmoved := 0, 0, 0
		for person, token := range outcome.Tokens {
			place := slices.IndexFunc(records, func(record []byte) bool { return Token(record) == token })
			if place < 0 || seen[token] {
				t.Fatalf("token %x is absent or repeats", token)
			}
			if person > 0 && place > places[person-1] {
				rising++
			}
			if person > 0 && bytes.Compare(token[:], outcome.Tokens[person-1][:]) > 0 {
				risingTokens++
			}
			if firstPlaces != nil && firstPlaces[person] == place {
				unmoved++
			}
			seen[token], places = true, append(places, place)
		}
		if firstPlaces = places; min(rising, risingTokens) < 420 || max(rising, risingTokens) > 580 || unmoved > 15 {
			t.Errorf("of 1,000, %d places and %d tokens rise, and %d places are as before",
				rising, risingTokens, unmoved)
		}
	}
}

func TestHeaderHasNoCountsForFewPeople(t *testing.T) {
	lines := slices.Repeat([]string{"Helena Tavares,,,,"}, 200)
	file, _ := newForm(t, usual).write(t, append(lines, invented(50)...)...)
	f, _ := load(t, file)
	for p, part := range f.Layout.Parts {
		if counted := f.Distances[p] != [bands]int{}; counted != (part.field == 0) {
			t.Errorf("%s has the counts %v", part.Label, f.Distances[p])
		}
	}
}

func TestPermuteKeepsDistances(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := 1 << rapid.IntRange(2, 6).Draw(t, "power")
		x, y := rapid.Uint64().Draw(t, "x")>>(64-width), rapid.Uint64().Draw(t, "y")>>(64-width)
		switches := rapid.SliceOfN(rapid.Byte(), 8*stages(width), 8*stages(width)).Draw(t, "switches")
		px, py := permute(x, width, switches), permute(y, width, switches)
		if bits.OnesCount64(px^py) != bits.OnesCount64(x^y) || (px|py)>>width != 0 {
			t.Fatalf("%x and %x became %x and %x", x, y, px, py)
		}
	})
}

func TestPermuteAllEqualsItsTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := 1 << rapid.IntRange(2, 6).Draw(t, "power")
		filter := rapid.Uint64().Draw(t, "filter") >> (64 - width)
		stride := 8*stages(width) + rapid.IntRange(0, 9).Draw(t, "gap")
		switches := make([]byte, maxAnchors*stride)
		rand.NewChaCha8([32]byte(rapid.SliceOfN(rapid.Byte(), 32, 32).Draw(t, "seed"))).Read(switches)
		var got, want [maxAnchors]uint64
		permuteAll(&got, filter, width, switches, stride)
		if permuteAllGo(&want, filter, width, switches, stride); got != want {
			t.Fatalf("got %x, want %x", got, want)
		}
	})
}

func TestEverySharedTagGivesTheSameDistanceInOtherBits(t *testing.T) {
	f := newForm(t, usual)
	s, people := f.sealer(), [2]clean.Record{
		f.record("Helena Marques Tavares,1984-03-07,F,Odete Marques,Recife"),
		f.record("Helena Marques Tavres,1984-03-07,F,Odete Marques,Recifi"),
	}
	var plain [2]filters
	var records [2][]byte
	for i, person := range people {
		s.code(&plain[i], person)
		records[i] = s.seal(make([]byte, TokenBytes), person, 1<<f.Slots-1)
	}
	differences := map[uint64]bool{}
	for i := range f.Slots * f.Slots {
		x, y := f.Slot(records[0], i/f.Slots), f.Slot(records[1], i%f.Slots)
		for p := 0; p < len(f.Parts) && bytes.Equal(x[:TagBytes], y[:TagBytes]); p++ {
			filterX, checkX := f.Parts[p].Read(x)
			filterY, checkY := f.Parts[p].Read(y)
			got, want := bits.OnesCount64(filterX^filterY), bits.OnesCount64(plain[0].bits[p]^plain[1].bits[p])
			if got != want || checkX != checkY {
				t.Errorf("%s: the distance is %d, want %d", f.Parts[p].Label, got, want)
			}
			differences[filterX^filterY] = true
		}
	}
	if len(differences) < 10 {
		t.Errorf("only %d patterns of differing bits", len(differences))
	}
}

func TestCompare(t *testing.T) {
	const helena = "Helena Marques Tavares,1984-03-07,F,Odete Marques,Recife"
	const noSex = "Helena Marques Tavares,1984-03-07,,Odete Marques,Recife"
	f := newForm(t, usual)
	for _, test := range []struct {
		x, y, part string
		want       compare.Level
	}{
		{helena, "Elena Marques Tavares,1984-03-07,F,Odete Marques,Recife", "name: given name", compare.Exact},
		{helena, "Helena Tavares Marques,1984-03-07,F,Odete Marques,Recife", "name: other words", compare.Exact},
		{helena, "H Marques Tavares,1984-03-07,F,Odete Marques,Recife", "name: given name", compare.Missing},
		{helena, "Helena Marques Tavares,1985-03-07,F,Odete Marques,Recife", "birth_date: year", compare.OneAfter},
		{helena, "Helena Marques Tavares,1984-03-07,M,Odete Marques,Recife", "sex", compare.Different},
		{helena, "Helena Marques Tavares,1984-03-07,F,Odete Marques,", "city", compare.Missing},
		{noSex, noSex, "sex", compare.Missing},
		{helena, "Renato Vilela Sampaio,1978-01-30,F,Dalva Vilela,Recife", "city", compare.Missing},
	} {
		fileX, _ := f.write(t, test.x)
		fileY, _ := f.write(t, test.y)
		a, x := load(t, fileX)
		b, y := load(t, fileY)
		c := NewComparer(a, b)
		pattern := make(compare.Vector, len(c.Features))
		c.Compare(pattern, x[0], y[0])
		part := slices.IndexFunc(f.Parts, func(p Part) bool { return p.Label == test.part })
		if got := pattern[c.feature[part]].Level; got != test.want {
			t.Errorf("%s of %q: got level %v, want %v", test.part, test.y, got, test.want)
		}
	}
}

// A change to the vector needs a new version of the format: files of two owners would silently fail to link.
func TestVectorOfVersion1(t *testing.T) {
	var got strings.Builder
	everyKind := []Field{
		{"name", kind.Name}, {"mother", kind.ParentName}, {"birth_date", kind.BirthDate}, {"sex", kind.Sex},
		{"municipality", kind.Municipality}, {"address", kind.Address}, {"postcode", kind.Postcode},
		{"number", kind.Number}, {"phone", kind.Contact}, {"colour", kind.Category}, {"city", kind.Text},
	}
	for _, test := range []struct {
		fields []Field
		person string
	}{
		{everyKind[:4], "Helena Marques Tavares,Odete Marques,1984-03-07,F"},
		{everyKind, "Philippe Queiroz Filho,Odete Queiroz,1951-11-23,M,2611606," +
			"12 Rua Aurora,50050-000,52998224725,81 3555 0142,parda,Recife"},
	} {
		f := newForm(t, test.fields)
		s, record := f.sealer(), f.record(test.person)
		s.seal(nil, record, 1<<f.Slots-1)
		fmt.Fprintf(&got, "fingerprint %s\nfields %s\nperson %s\n",
			Fingerprint(f.key), DescribeFields(f.Fields), test.person)
		for p, part := range f.Parts {
			fmt.Fprintf(&got, "filter %0*x %s\n", part.Width/4, s.filters.bits[p], part.Label)
		}
		for number, anchor := range f.Anchors() {
			slot := s.slots[number*f.SlotBytes:][:f.SlotBytes]
			fmt.Fprintf(&got, "anchor %s\n  message %x\n  tag %x\n  payload %x\n",
				anchor, s.anchor(number), slot[:TagBytes], slot[TagBytes:])
		}
	}
	if want, _ := os.ReadFile(golden + "vector.txt"); got.String() != string(want) {
		t.Errorf("got\n%s", &got)
	}
}

func TestZeroRepeats(t *testing.T) {
	const high = 1 << 32
	for _, test := range []struct{ hashes, want []uint64 }{
		{[]uint64{1, 3, 0, 0}, []uint64{1, 3, 0, 0}},
		{[]uint64{1, 3, 1}, []uint64{0, 3, 0}},
		{[]uint64{5, 5, 3, 5, 7, 3}, []uint64{0, 0, 0, 0, 7, 0}},
		{[]uint64{high + 1, 1, high + 3, high + 1}, []uint64{0, 1, high + 3, 0}},
	} {
		got := slices.Clone(test.hashes)
		if zeroRepeats(nil, got, nil); !slices.Equal(got, test.want) {
			t.Errorf("%v: got %v, want %v", test.hashes, got, test.want)
		}
	}
}

func TestBitsAreReadAsTheyWereSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, offset := 1<<rapid.IntRange(2, 6).Draw(t, "power"), 4*rapid.IntRange(1, 100).Draw(t, "nibbles")
		value := rapid.Uint64().Draw(t, "value") >> (64 - width)
		var p payload
		p.set(offset-4, 0xf)
		p.set(offset, value)
		p.set(offset+width, 0xf)
		roomy, tight := readBits(p[:], offset, width), readBits(p[:(offset+width+7)/8], offset, width)
		if roomy != value || tight != value {
			t.Fatalf("got %x and %x", roomy, tight)
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	f, lines := newForm(b, usual), invented(20_000)
	for b.Loop() {
		f.write(b, lines...)
	}
}
