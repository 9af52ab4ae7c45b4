package sealed

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/kind"
)

var update = flag.Bool("update", false, "rewrite the test vectors")

const helena = "Helena Marques Tavares,1984-03-07,F,Odete Marques,Recife"

func TestEverybodyHasAsManySlotsAndNoTagRepeats(t *testing.T) {
	// Among these are twins, repeats, blanks, missing fields and further values.
	var lines []string
	first, _ := invent.Pair(1, 1000, 0)
	for i, line := range linesOf(first) {
		_, rest, _ := strings.Cut(line, " ")
		name, _, _ := strings.Cut(line, ",")
		other := []string{line, "Ximena " + rest, ",,,,", name + ",1984-03-07,,,", "Otto " + rest + "|Hugo " + rest}
		lines = append(lines, line, other[i%len(other)])
	}
	slots := slotsOf(newForm(usual).seal(t, lines...))
	if len(slots) != len(lines)*SlotsPerRecord(len(lines)) {
		t.Errorf("%d people have %d slots", len(lines), len(slots))
	}
	for i, slot := range slots[1:] {
		if Tag(slots[i]) >= Tag(slot) {
			t.Fatalf("tag %x repeats or is out of order", Tag(slot))
		}
	}
}

func TestHeaderShowsOnlyTheNumberOfPeople(t *testing.T) {
	for _, size := range []int{1, 150, 2500} {
		var headers [2]string
		for seed := range headers {
			people, _ := invent.Pair(uint64(seed), size, 0)
			file := newForm(usual).write(t, linesOf(people)...)
			header := string(bytes.Split(file, []byte("\n"))[1])
			headers[seed] = fmt.Sprint(len(file), strings.Replace(header, must(open(t, file)).Sealing, "", 1))
		}
		if headers[0] != headers[1] {
			t.Errorf("two files of %d people have the sizes and headers %q", size, headers)
		}
	}
}

func TestLevels(t *testing.T) {
	const noSex = "Helena Marques Tavares,1984-03-07,,Odete Marques,Recife"
	const given, surname, birth, year, sex, city = 0, 2, 7, 8, 11, 12
	f := newForm(usual)
	for _, test := range []struct {
		x, from, to string
		feature     int
		want        compare.Level
	}{
		{helena, "Helena", "Elena", given, compare.Exact},
		{helena, "Helena", "H", given, compare.Initial},
		{helena, "Helena", "Odete", given, compare.Different},
		{helena, "Tavares", "Tavarel", surname, compare.OneEdit},
		{helena, "Marques Tavares", "Tavares Marques", surname, compare.Moved},
		{helena, "Helena Marques Tavares", "Tavares Marques Helena", surname, compare.Swapped},
		{helena, "03-07", "07-03", birth, compare.Swapped},
		{helena, "1984", "1985", birth, compare.YearNear},
		{helena, "1984-03-07", "1985", year, compare.OneAfter},
		{helena, ",F,", ",M,", sex, compare.Different},
		{helena, "Recife", "", city, compare.Missing},
		{noSex, "", "", sex, compare.Missing},
	} {
		votes, vector := map[compare.Level]int{}, make(compare.Vector, len(Features(f.Fields)))
		eachShared(t, f.seal(t, test.x), f.seal(t, strings.Replace(test.x, test.from, test.to, 1)), func(x, y []byte) {
			a := f.Agree(x[PayloadStart:], y[PayloadStart:])
			f.Levels(vector, &a)
			votes[vector[test.feature].Level]++
		})
		// Unequal pieces agree once in 256, so a tag may show another level.
		if votes[test.want] == 0 || len(votes) > 1 && votes[test.want] < 2 {
			t.Errorf("%q for %q: got the levels %v, want %v", test.to, test.from, votes, test.want)
		}
	}
}

func TestFurtherValuesHaveAnchors(t *testing.T) {
	f := newForm(usual[:1])
	maiden, shared := f.seal(t, "Helena Quintela"), 0
	eachShared(t, f.seal(t, "Helena Tavares"), maiden, func(_, _ []byte) { shared-- })
	eachShared(t, f.seal(t, "Helena Tavares|Helena Quintela"), maiden, func(_, _ []byte) { shared++ })
	if shared <= 0 {
		t.Error("a former name adds no shared tag")
	}
}

func TestRation(t *testing.T) {
	for _, test := range []struct{ unique, want []uint64 }{
		{[]uint64{0b11111010}, []uint64{0b111010}},
		{[]uint64{0b111111, 0b110, 0b1100}, []uint64{0b11, 0b10, 0b100}},
		{[]uint64{0b1, 0b111110}, []uint64{0b1, 0b1110}},
	} {
		got := slices.Clone(test.unique)
		if ration(got, 4); !slices.Equal(got, test.want) {
			t.Errorf("%b: got %b, want %b", test.unique, got, test.want)
		}
	}
}

func TestCommonValuesHaveLowRarities(t *testing.T) {
	f := newForm(usual)
	first, _ := invent.Pair(1, 3000, 0)
	lines := append(slices.Repeat([]string{"Helena Tavares,,,,"}, 300), linesOf(first)...)
	plan := f.plan(t, append(lines, "Xiomara Quintela,,,,")...)
	all, byGiven := must(plan.countRarities(pool(t))), anchor{slices.Index(f.pieces, piece{0, given})}
	common, rare := byGiven.rarity(all, plan.digestsOf(0)), byGiven.rarity(all, plan.digestsOf(uint32(len(lines))))
	if common >= 0 || rare <= 0 {
		t.Errorf("a common name has %d bits, and a rare one %d", common, rare)
	}
}

func TestZeroRepeats(t *testing.T) {
	const high = 1 << 32
	for _, test := range []struct {
		hashes, want []uint64
		persons      []uint32
	}{
		{[]uint64{1, 3, 0, 0}, []uint64{1, 3, 0, 0}, []uint32{0, 1, 2, 3}},
		{[]uint64{5, 5, 3, 5, 7, 3}, []uint64{0, 0, 0, 0, 7, 0}, []uint32{0, 0, 1, 2, 3, 4}},
		{[]uint64{5, 5, 3}, []uint64{5, 0, 3}, []uint32{0, 0, 1}},
		{[]uint64{high + 1, 1, high + 3, high + 1}, []uint64{0, 1, high + 3, 0}, []uint32{0, 1, 2, 3}},
	} {
		got := slices.Clone(test.hashes)
		if zeroRepeats(nil, got, test.persons, nil); !slices.Equal(got, test.want) {
			t.Errorf("%v: got %v, want %v", test.hashes, got, test.want)
		}
	}
}

func TestEveryCutAndDamagedByteIsNoticed(t *testing.T) {
	file := newForm(usual[1:2]).write(t, "1984-03-07")
	check := func(content []byte) error {
		f, err := open(t, content)
		if err == nil {
			_, err = f.ReadPile(nil, 0)
		}
		if err == nil {
			_, err = f.ReadProbes()
		}
		return err
	}
	if err := check(file); err != nil {
		t.Fatal(err)
	}
	for i := 1; i < len(file); i += 3 {
		if err := check(file[:i]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("cut at %d: got %v", i, err)
		}
		damaged := slices.Clone(file)
		if damaged[i] ^= 1 << (i % 8); check(damaged) == nil {
			t.Errorf("accepted damage at %d", i)
		}
	}
}

func FuzzFile(f *testing.F) {
	file := newForm(usual[:1]).write(f, "Helena Marques Tavares")
	lines := bytes.SplitN(file, []byte("\n"), 4)
	f.Add(lines[1], lines[3])
	f.Fuzz(func(t *testing.T, header, rest []byte) {
		if opened, err := open(t, append(format.Wrap(header), rest...)); err == nil {
			_, _ = NewComparer([2]*File{opened, opened})
			_ = NewJoiner([2]*File{opened, opened}).Join(0, func(_, _ []byte) {})
		}
	})
}

// A change to the vectors needs a new version of the format: files of two owners would silently fail to link.
func TestVectors(t *testing.T) {
	everyKind := []Field{
		{"name", kind.Name}, {"mother", kind.ParentName}, {"birth_date", kind.BirthDate}, {"sex", kind.Sex},
		{"municipality", kind.Municipality}, {"address", kind.Address}, {"postcode", kind.Postcode},
		{"number", kind.Number}, {"phone", kind.Contact}, {"colour", kind.Category}, {"city", kind.Text},
	}
	var got strings.Builder
	const person = "Philippe Queiroz Tavares Filho,Odete Queiroz,1951-11-23,M"
	writeVector(t, &got, newForm(everyKind[:4]), person)
	writeVector(t, &got, newForm(everyKind),
		person+",2611606,12 Rua Aurora,50050-000,52998224725,81 3555 0142,parda,Recife")
	k := newForm(usual).key
	lookupKey, ticket := NewLookupKey(k), make([]byte, TicketBytes)
	tickets := lookupKey.Tickets("EXAMPLE")
	tickets.issue(ticket, 5, -2, 0x01020304050607)
	token := tickets.Token(5)
	fmt.Fprintf(&got, "fingerprint %s\nlookup key %x\n"+
		"sealing EXAMPLE, record 5, rarity -2, nonce bytes 07060504030201\n"+
		"  ticket %x\n  token %s\n  pseudonym %s\n",
		Fingerprint(k), lookupKey, ticket, token.AppendTo(nil), lookupKey.Pseudonym(token[:]).AppendTo(nil))
	if *update {
		if err := os.WriteFile(golden+"vector.txt", []byte(got.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got.String() != string(must(os.ReadFile(golden+"vector.txt"))) {
		t.Errorf("got\n%s", &got)
	}
}

func writeVector(t *testing.T, out *strings.Builder, f form, person string) {
	digests, s := f.plan(t, person).digestsOf(0), newSealer(f.Layout, f.key, "")
	fmt.Fprintf(out, "fields %s\nperson %s\n", DescribeFields(f.Fields), person)
	for p, digest := range digests {
		fmt.Fprintf(out, "digest %016x %s\n", digest, f.label(p))
	}
	payload := make([]byte, len(digests))
	for number, anchor := range f.Anchors() {
		tag := s.tag(number, digests)
		fmt.Fprintf(out, "anchor %d %016x %s\n", number, tag, anchor)
		if number < 2 {
			s.fillPayload(payload, slotDomain, tag, digests)
			fmt.Fprintf(out, "  message %x\n  payload %x\n", s.message, payload)
		}
	}
	s.fillPayload(payload, probeDomain, 1, digests)
	fmt.Fprintf(out, "probe 1 %x\n\n", payload)
}

func BenchmarkWrite(b *testing.B) {
	people, _ := invent.Pair(1, 20_000, 0)
	f, lines := newForm(usual), linesOf(people)
	for b.Loop() {
		f.write(b, lines...)
	}
}
