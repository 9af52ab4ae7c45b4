package parquet_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
	"github.com/bloomlink/bloomlink/internal/table/parquet"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
	writer "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

func asParquet[T any](t testing.TB, rows []T, options ...writer.WriterOption) string {
	t.Helper()
	var file bytes.Buffer
	// The writer of whole slices now and then saves an optional zero as a value, not a null.
	w := writer.NewWriter(&file, append(options, writer.SchemaOf(new(T)))...)
	for i := range rows {
		if err := w.Write(&rows[i]); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func parquetFixture(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestParquetOfOtherWriters(t *testing.T) {
	const (
		pyarrow = "id~name~born~town~card~fee~alive~sydney~seen~at~nothing~aliases~home.uf~home.zip~sas~hash" +
			"/007~João~1984-03-12~3550308~18446744073709551615~12.5~true~1984-03-12~1984-03-12~08:30:00~~" +
			"Jo; J~BA~1~José~00ff" +
			"/8~Ana~1931-12-31~~0~-0.05~false~~1969-12-31 23:59:59.999999999~23:59:59.5~~~~-2~Bia~6162" +
			"/9~~~0.25~~7~~~~~~X~~~~"
		duckdb = "id~name~born~seen~fee~card~age~share~key~tags~at" +
			"/1~João~1984-03-12~1984-03-12~12.5~12345678901234567890123~255~0.1~00112233-4455-6677-8899-aabbccddeeff~" +
			"~08:30:00" +
			"/-2~~0001-01-01~1969-12-31 23:59:59.25~-0.5~-12345678901234567890.5~~16777216~~~"
		sparkHeader = "id~name~born~seen~town~aliases~home.uf"
		spark       = sparkHeader + "/1~João~1984-03-12~1984-03-12~3550308~Jo~BA" +
			"/2~~1931-12-31~1931-12-31 08:30:00.5Z~~~"
	)
	for name, want := range map[string]string{
		"pyarrow.parquet":       pyarrow,
		"pyarrow-v2.parquet":    pyarrow,
		"pyarrow-empty.parquet": "id~name",
		"duckdb.parquet":        duckdb,
		"duckdb-v2.parquet":     duckdb,
		"spark.parquet":         spark,
		"spark-tokyo.parquet":   strings.Replace(spark, "Z", "", 1),
		"spark-empty.parquet":   sparkHeader,
	} {
		got := tabletest.Show(filepath.Join("testdata", name), table.Options{AllowEmpty: true, Encoding: "latin1"})
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestParquetFolderWithEmptyPart(t *testing.T) {
	folder := t.TempDir()
	for i, name := range []string{"spark-empty.parquet", "spark.parquet", "spark-tokyo.parquet"} {
		err := os.WriteFile(filepath.Join(folder, fmt.Sprint("part-", i)), []byte(parquetFixture(t, name)), 0o600)
		if err != nil {
			t.Fatal(err)
		}
	}
	if got := tabletest.Show(folder, table.Options{}); strings.Count(got, "/1~João") != 2 {
		t.Errorf("got %s", got)
	}
}

func TestCSVThatStartsLikeParquet(t *testing.T) {
	for content, want := range map[string]string{
		"PAR1,PAR2\n1,PAR1": "PAR1~PAR2/1~PAR1",
		"PAR1\tb\r\n1\t2\n": "PAR1~b/1~2",
		"PARENT;b\n1;2\n":   "PARENT~b/1~2",
	} {
		if got := tabletest.Show(tabletest.Save(t, content), table.Options{}); got != want {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestParquetFaults(t *testing.T) {
	type named struct{ Name string }
	type mapped struct{ Names map[string]string }
	whole := asParquet(t, []named{{"Ana"}, {"Bia"}})
	footer := func(saved string) string {
		return "PAR1\x15" + saved + string(binary.LittleEndian.AppendUint32(nil, uint32(len(saved)))) + "PAR1"
	}
	for _, c := range []struct{ name, content, want string }{
		{"cut short", whole[:len(whole)-1],
			"a.csv: the Parquet data is cut short or damaged (it has no footer); get the file again"},
		{"only a mark", "PAR1\x15", "it has no footer"},
		{"footer longer than the file", whole[:len(whole)-8] + "\xff\xff\xff\x7fPAR1", "it has no footer"},
		{"endless list", footer("\x29\xfc\xff\xff\xff\xff\x07"), "its footer cannot be decoded"},
		{"endless nesting", footer(strings.Repeat("\xfc", 1<<20)), "its footer cannot be decoded"},
		{"changed page", strings.Replace(whole, "AnaBia", "AnaBio", 1),
			`row 1: in column "Name", the Parquet data is cut short or damaged (a page does not match its checksum)`},
		{"encrypted", "PARE\x40\x00\x00\x00 secret \x01\x00\x00\x00PARE",
			"this Parquet file is encrypted; export it without encryption"},
		{"no rows", asParquet(t, []named{}), "the header has no rows below it"},
		{"only maps", asParquet(t, []mapped{{map[string]string{"a": "Ana"}}}), "no columns, or only maps"},
		{"latin1", asParquet(t, []named{{"Ana"}, {""}, {"Jo\xe3o"}}), `row 3: the text in column "Name" is not UTF-8`},
		{"undeclared latin1", asParquet(t, []struct{ Name []byte }{{[]byte("Jo\xe3o")}}),
			`row 1: the text in column "Name" is not UTF-8`},
		{"long cell", asParquet(t, []named{{"Ana"}, {strings.Repeat("a", format.MaxCellBytes+1)}}),
			"row 2: the cell in column 1 is longer than the limit"},
	} {
		if got := tabletest.Show(tabletest.Save(t, c.content), table.Options{}); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %.200s", c.name, got)
		}
	}
}

type parquetPerson struct {
	ID     int64        `parquet:"id,delta,optional"`
	Name   string       `parquet:"name,dict,optional"`
	Mother string       `parquet:"mother,delta,optional"`
	Street string       `parquet:"street,plain,optional"`
	Born   int32        `parquet:"born,date,optional"`
	Tags   []string     `parquet:"tags,list"`
	Home   *parquetHome `parquet:"home"`
}

type parquetHome struct {
	Owned *bool `parquet:"owned"`
}

// inventParquet returns a file with random settings and nulls, and the rows that it should give.
func inventParquet(t testing.TB, seed uint64, rows int) (string, tabletest.Scanned) {
	random := rand.New(rand.NewPCG(seed, 0))
	var present [6]float64
	for k := range present {
		present[k] = []float64{0, 0.01, 0.5, 0.5, 1}[random.IntN(5)]
	}
	var want tabletest.Scanned
	people := make([]parquetPerson, rows)
	for i := range people {
		p, cells := &people[i], make([]string, 7)
		has := func(k int) bool { return i == 0 || random.Float64() < present[k] }
		text := func(k int) string {
			if !has(k) {
				return ""
			}
			cells[k] = []string{"", "MARIA", "MARIA DA GRAÇA"}[random.IntN(3)]
			if random.IntN(20) > 0 {
				cells[k] += strconv.Itoa(random.IntN(500))
			}
			return cells[k] + " "[:random.IntN(2)]
		}
		if has(0) {
			p.ID = int64(random.Uint64())>>random.IntN(64) | 1
			cells[0] = fmt.Sprint(p.ID)
		}
		p.Name, p.Mother, p.Street, p.Tags = text(1), text(2), text(3), make([]string, random.IntN(3))
		for k := range p.Tags {
			p.Tags[k] = strconv.Itoa(random.IntN(100))
		}
		cells[5] = strings.Join(p.Tags, "; ")
		if has(4) {
			p.Born = random.Int32N(40000) - 20000 | 1
			cells[4] = time.Unix(0, 0).UTC().AddDate(0, 0, int(p.Born)).Format(time.DateOnly)
		}
		if has(5) {
			if p.Home = new(parquetHome); has(5) {
				p.Home.Owned = new(random.IntN(2) == 0)
				cells[6] = fmt.Sprint(*p.Home.Owned)
			}
		}
		if strings.Join(cells, "") != "" {
			want.Rows, want.Lines = append(want.Rows, cells), append(want.Lines, i+1)
		}
	}
	codecs := []compress.Codec{&writer.Uncompressed, &writer.Snappy, &writer.Gzip, &writer.Brotli, &writer.Zstd,
		&writer.Lz4Raw}
	return asParquet(t, people, writer.Compression(codecs[seed%6]), writer.DataPageVersion(1+int(seed/6%2)),
		writer.PageBufferSize(256<<random.IntN(10)), writer.MaxRowsPerRowGroup(100<<random.IntN(8))), want
}

func forInventedParquet(t *testing.T, test func(t *testing.T, f *table.File, want tabletest.Scanned)) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			content, want := inventParquet(t, seed, 3000)
			test(t, tabletest.Open(t, content), want)
		})
	}
}

func TestParquetRowsAreThoseWritten(t *testing.T) {
	forInventedParquet(t, func(t *testing.T, f *table.File, want tabletest.Scanned) {
		if got, err := tabletest.ScanAll(f, 3); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("the scan has %d rows of %d, or other cells: %v", len(got.Rows), len(want.Rows), err)
		}
	})
}

func TestParquetSharesMakeTheWhole(t *testing.T) {
	for seed := range uint64(24) {
		content, want := inventParquet(t, seed, 3000)
		tabletest.CheckShares(t, content, 5, want.Rows)
	}
}

func TestParquetBlocksDoNotDependOnWantedColumns(t *testing.T) {
	forInventedParquet(t, func(t *testing.T, f *table.File, _ tabletest.Scanned) {
		scan := func(wanted []bool, k int) (seen []string) {
			// A fresh File cannot go by what an earlier scan has worked out.
			fresh, err := table.Open(f.Path, table.Options{})
			if err == nil {
				defer fresh.Close()
				err = fresh.ScanColumns(context.Background(), 1, wanted, func(_ int, b *table.Block) error {
					seen = append(seen, fmt.Sprint(b.Place, b.Sum))
					for i := range b.Len() {
						seen = append(seen, fmt.Sprint(b.Line(i).Number, string(b.Row(i, nil)[k])))
					}
					return nil
				})
			}
			if err != nil {
				t.Fatal(err)
			}
			return seen
		}
		for _, k := range []int{1, 4, 5} {
			wanted := make([]bool, len(f.Header))
			wanted[k] = true
			if !slices.Equal(scan(wanted, k), scan(nil, k)) {
				t.Errorf("column %d alone gives other blocks", k)
			}
		}
	})
}

func TestParquetLeavesUnwantedPagesUnread(t *testing.T) {
	type row struct {
		ID     int64
		Weight float32 `parquet:",plain"`
	}
	content := asParquet(t, make([]row, 50_000))
	counted := &countedReads{source: strings.NewReader(content)}
	in := input.New("a", counted, int64(len(content)))
	rows, h, err := parquet.Open(in)
	if err != nil {
		t.Fatal(err)
	}
	err = table.New(in, h.Names, rows).ScanColumns(t.Context(), 1, []bool{false, true}, func(int, *table.Block) error {
		return nil
	})
	if err != nil || counted.total > 5*50_000 {
		t.Errorf("read %d bytes: %v", counted.total, err)
	}
}

type countedReads struct {
	source *strings.Reader
	total  int
}

func (c *countedReads) ReadAt(buffer []byte, offset int64) (int, error) {
	c.total += len(buffer)
	return c.source.ReadAt(buffer, offset)
}

func TestParquetBlocksStaySmallWithHugeDictionaryValue(t *testing.T) {
	type row struct {
		Note string `parquet:",dict"`
	}
	rows := slices.Repeat([]row{{strings.Repeat("a", 100<<10)}}, 2500)
	for i := range 2000 {
		rows[i].Note = strconv.Itoa(i)
	}
	count, largest := 0, 0
	err := tabletest.Open(t, asParquet(t, rows)).Scan(context.Background(), 1, func(_ int, b *table.Block) error {
		count, largest = count+b.Len(), max(largest, len(b.Text))
		return nil
	})
	if err != nil || count != len(rows) || largest > 16<<20 {
		t.Errorf("%d rows, in blocks of up to %d bytes: %v", count, largest, err)
	}
}

// readDamagedParquet fails if reading panics, misaligns a row, or allocates out of all proportion.
func readDamagedParquet(t *testing.T, content []byte) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	rows, _, err := parquet.Open(input.New("a", bytes.NewReader(content), int64(len(content))))
	// A few valid bytes can hold billions of rows.
	if err != nil || !parquet.Detect(content) || parquet.RowCount(rows) > 1e5 {
		return
	}
	f, err := table.OpenReader("a", bytes.NewReader(content), table.Options{Exact: len(content)%2 == 0})
	if err != nil {
		return
	}
	defer f.Close()
	all, scanErr := tabletest.ScanAll(f, 1)
	if rows, _, err := f.Survey(context.Background(), 1, 5); scanErr == nil && (err != nil || rows != len(all.Rows)) {
		t.Errorf("the survey has %d rows, the scan %d: %v", rows, len(all.Rows), err)
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 4*parquet.MaxPageBytes {
		t.Errorf("allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func FuzzParquet(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.parquet")
	for _, name := range names {
		f.Add([]byte(parquetFixture(f, filepath.Base(name))))
	}
	for seed := range uint64(12) {
		content, _ := inventParquet(f, seed, 20)
		f.Add([]byte(content))
	}
	f.Fuzz(readDamagedParquet)
}

func TestParquetWithAnyByteDamaged(t *testing.T) {
	for _, name := range []string{"duckdb.parquet", "duckdb-v2.parquet"} {
		whole := parquetFixture(t, name)
		for at := range len(whole) {
			content := []byte(whole)
			content[at] ^= byte(format.Mix(uint64(at))) | 1
			readDamagedParquet(t, content)
		}
	}
}

func BenchmarkParquet(b *testing.B) {
	type person struct {
		ID     int64
		Name   string `parquet:",plain"`
		Mother string `parquet:",plain"`
		Born   int32  `parquet:",date"`
		Sex    string `parquet:",dict"`
		Town   int32  `parquet:",dict"`
	}
	rows := make([]person, 200_000)
	for i := range rows {
		n := format.Mix(uint64(i))
		rows[i] = person{int64(i), fmt.Sprint("MARIA DA SILVA ", n%1e6), fmt.Sprint("JOANA PEREIRA ", n%1e5),
			int32(n % 20000), "FM"[n%2:][:1], int32(3500000 + n%5000)}
	}
	f := tabletest.Open(b, asParquet(b, rows, writer.Compression(&writer.Snappy)))
	for b.Loop() {
		if err := f.Scan(context.Background(), 1, func(int, *table.Block) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}

func TestListsOfStructsStayInStep(t *testing.T) {
	type name struct {
		Given  []string `parquet:"given,list"`
		Family string   `parquet:"family,optional"`
	}
	type person struct {
		Names  []name  `parquet:"names,list"`
		Phones []int64 `parquet:"phones"`
	}
	people := []person{
		{[]name{{[]string{"A", "B"}, "C"}, {nil, "D"}, {[]string{"E"}, ""}}, []int64{1, 2}},
		{nil, []int64{3}},
	}
	const want = "names.given~names.family~phones/A B; ; E~C; D~1; 2/~~3"
	if got := tabletest.Show(tabletest.Save(t, asParquet(t, people)), table.Options{}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
