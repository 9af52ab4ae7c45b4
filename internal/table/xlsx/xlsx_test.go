package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"reflect"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
	"github.com/bloomlink/bloomlink/internal/table/xlsx"
)

// LibreOffice 7.4 wrote these from a flat OpenDocument sheet, once for each calendar, by
// "soffice --headless --convert-to xlsx people.fods". Each has a sheet of notes, an empty
// one, a merged title, rich text, formulas, and dates shown as 12/03/84 and Jul-31.
func TestWorkbooksOfLibreOffice(t *testing.T) {
	const want = "id~name~born~cpf~card" +
		"/007~José da Silva & Co~1984-03-12~012.345.678-90~898001160125473" +
		"/00042~Ana\nLima~1931-07-04 08:30:00~~0.1" +
		"/3~RUI~1887-11-23~true~1234567.5" +
		"/4~a_x000D_b~1900-01-01~~1000000000000000000000" +
		"/5~Eva~1900-03-01~~"
	for _, name := range []string{"people.xlsx", "people1904.xlsx"} {
		if got := tabletest.Show("testdata/"+name, table.Options{}); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSheetReadsAsItsCSV(t *testing.T) {
	for _, csv := range []string{
		"id,name,town\n1,Ana,Rio\n2,,\n,,Natal",
		"Patients,,\n,,\nid,name,town\n,,\n1,Ana,Rio\n , ,\n2,José,\n,,",
		"Printed,today,,,\nid,name,town,born,sex\n1,Ana,Rio,1984-03-12,F",
		",,,,\n,,Patients,,\n,,id,name,\n,,1,Ana,\n,,2,José,",
		"id,,name,,\n1,x, Ana ,, \n2,,José,,",
		"id,name,name\n1,Ana,Eva",
		",name\n0,Ana\n1,José",
		"name\nAna\n\nJosé",
		tabletest.People(3000),
	} {
		want, _ := tabletest.ScanAll(tabletest.Open(t, csv), 1)
		sheet := tabletest.Open(t, newBook("People", sheetOf(csv)).zipped())
		got, err := tabletest.ScanAll(sheet, 3)
		if err != nil || !reflect.DeepEqual(got, want) ||
			!reflect.DeepEqual(sheet.Header, tabletest.Open(t, csv).Header) {
			t.Errorf("%.80q: got %q, %.200s, %v", csv, sheet.Header, fmt.Sprint(got), err)
		}
	}
}

func TestSharesOfASheet(t *testing.T) {
	want, _ := tabletest.ScanAll(tabletest.Open(t, tabletest.People(3000)), 1)
	tabletest.CheckShares(t, newBook("People", sheetOf(tabletest.People(3000))).zipped(), 3, want.Rows)
}

func TestChoiceOfSheet(t *testing.T) {
	ana, rui, notes := sheetOf("id,name\n1,Ana"), sheetOf("id,name\n2,Rui"), sheetOf("Read me\n\nAsk first")
	for _, c := range []struct {
		book        book
		sheet, want string
	}{
		{newBook("Notes", notes, "chart A", rui, "hidden Old", rui, "New", ana, "Blank", sheetOf(",")), "",
			"id~name/1~Ana"},
		{newBook("Blank", "", "Ids", sheetOf("id\n1")), "", "id/1"},
		{newBook("Sum", "<row><c><f>1+1</f></c></row>", "New", ana), "", "id~name/1~Ana"},
		{newBook("Ana", ana, "Óbitos ", rui), "óBITOS", "id~name/2~Rui"},
		{newBook("Ana", ana, "hidden Old", rui), "old", "id~name/2~Rui"},
		{newBook("hidden Old", ana, "Ana", ana, "Rui", rui), "2", "id~name/2~Rui"},
		{newBook("2", ana, "Rui", rui), "2", "id~name/1~Ana"},
		{newBook("Ana", ana, "Notes", notes, "Rui", rui), "",
			`several sheets hold a table: "Ana", "Rui"; name one with Options.Sheet`},
		{newBook("Ana", ana, "Ids", sheetOf(strings.Repeat("7\n", 21))), "",
			`several sheets hold a table: "Ana", "Ids"; name one with Options.Sheet`},
		{newBook("Ana", ana), "Anna",
			`it has no sheet "Anna", only "Ana"; name one with Options.Sheet, and B's with Options.SheetB`},
		{newBook("Ana", ana, "hidden Old", rui), "2",
			`it has no sheet "2", only "Ana", "Old" (hidden); ` +
				`name one with Options.Sheet, and B's with Options.SheetB`},
		{newBook("Blank", "", "Ana", ana), "1",
			`sheet "Blank" is empty; name another with Options.Sheet, of "Blank", "Ana"`},
		{newBook("Blank", "", "hidden Old", rui), "",
			`no visible sheet holds a table, of "Blank", "Old" (hidden); name a hidden one with Options.Sheet`},
		{newBook("Blank", ""), "", format.ErrEmpty.Error()},
	} {
		if got := tabletest.ShowContent(t, c.book.zipped(), table.Options{Sheet: c.sheet}); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// claiming is an archive whose directory gives a size of its own for its first part.
func claiming(size uint64) string {
	const content = "<Relationships></Relationships>"
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	part, _ := archive.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", CRC32: crc32.ChecksumIEEE([]byte(content)),
		CompressedSize64: uint64(len(content)), UncompressedSize64: size})
	part.Write([]byte(content))
	archive.Close()
	return file.String()
}

func TestWorkbookFaults(t *testing.T) {
	const damaged = "the workbook is cut short or damaged"
	sound := newBook("People", sheetOf("id,name\n1,Ana")).zipped()
	long := func(n int) string { return `<c t="str"><v>` + strings.Repeat("a", n) + "</v></c>" }
	repeating := func(cells, rows int) string {
		return newBook("People",
			sheetOf("id,x")+strings.Repeat("<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, cells)+"</row>", rows)).
			with("xl/strings.xml", "<sst><si><t>"+strings.Repeat("a", format.MaxCellBytes)+"</t></si></sst>").zipped()
	}
	for _, c := range [][2]string{
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "this is an old .xls workbook, or one locked with a password"},
		{book{"mimetype": "", "content.xml": ""}.zipped(), "this is an OpenDocument file"},
		{book{"_rels/.rels": "", "xl/workbook.bin": ""}.zipped(), "this is a binary .xlsb workbook"},
		{book{"a.csv": "id\n1\n"}.zipped(), "this is a zip archive, not a workbook"},
		{newBook().with("xl/workbook.xml", "<w:document/>").zipped(), "this is a document of another kind"},
		{sound[:len(sound)/2], damaged},
		{strings.Replace(sound, "Ana", "Eva", 1), damaged + " (zip: checksum error)"},
		{oneCell("").replacing("xl/sheet1.xml", "</sheetData></worksheet>", "").zipped(), damaged},
		{oneCell("").replacing("xl/_rels/workbook.xml.rels", "sheet1.xml", "gone.xml").zipped(), damaged},
		{newBook("A", "", "B", "").replacing("xl/_rels/workbook.xml.rels", "sheet2.xml", "sheet1.xml").zipped(),
			damaged},
		{oneCell("").replacing("xl/sheet1.xml", "<worksheet>", "<!DOCTYPE a><worksheet>").zipped(), damaged},
		{oneCell(`<c t="s"><v>0</v></c>`).zipped(), damaged},
		{oneCell(`<c r="A2"><v>2</v></c>`).zipped(), damaged},
		{oneCell(`</row><row r="2">`).zipped(), damaged},
		{oneCell(`<c t="str"><v>&nbsp;</v></c>`).zipped(), damaged},
		{oneCell("<c t='str'><v>Jos\xe9</v></c>").zipped(), damaged},
		{oneCell(`<c><f>A2+1</f><v/></c>`).zipped(), "row 2: cell B2 has a formula whose result was never saved"},
		{newBook("People", sheetOf("id,name")).zipped(), "row 1: the header has no rows below it"},
		{oneCell(`</row><row r="1048576"><c r="XFD1048576"><v>1</v></c>`).zipped(),
			"row 1048576: cell XFD1048576 has a value, but the header ends at B1"},
		{claiming(xlsx.MaxUnpackedBytes + 1), "it unpacks to more than the limit of 8 GiB"},
		{claiming(20), damaged + " (zip: not a valid zip file)"},
		{oneCell(`<c r="XFE2"><v>1</v></c>`).zipped(), "row 2: the row has more than the limit of 16384 columns"},
		{oneCell(long(format.MaxCellBytes + 1)).zipped(), "row 2: cell B2 is longer than the limit of 1 MiB"},
		{oneCell(long(3 * xlsx.MaxMarkupBytes)).zipped(), "row 2: a cell is longer than the limit of 1 MiB"},
		{newBook("People", "<row>"+long(format.MaxCellBytes)+long(1)+"</row>").zipped(),
			"row 1: the header is longer than the limit"},
		{repeating(5, 1), "row 2: the row is longer than the limit of 4 MiB"},
		{repeating(1, 3000), "the sheet is past the limit"},
		{newBook("People", strings.Repeat(`<row><c><v>1</v></c><c r="XFD1"><v>2</v></c></row>`, 9000)).zipped(),
			"the sheet is past the limit"},
	} {
		got := tabletest.ShowContent(t, c[0], table.Options{})
		if !strings.HasPrefix(got, c[1]) || !strings.Contains(got, "; ") {
			t.Errorf("got %.200q, want %q and a remedy", got, c[1])
		}
	}
}

func FuzzWorkbook(f *testing.F) {
	seed := formatted(`[<9]000\-0;d/m/yy h:mm`, "30753.5")
	f.Add(seed["xl/sheet1.xml"], "<sst/>", seed["xl/styles.xml"], seed["xl/workbook.xml"])
	f.Add(oneCell(`<c r="B2" t="s"><f/><v>0</v></c></row><row r="9"><c s="1"><v>8</v></c>` +
		`<c t="d"><v>1984-03-12T08:30:00</v></c>`)["xl/sheet1.xml"],
		"<sst><si><r><t>a_x000D_&#10;<![CDATA[b]]></t></r><!-- c --></si></sst>", seed["xl/styles.xml"],
		seed["xl/workbook.xml"])
	f.Fuzz(func(t *testing.T, rows, shared, styles, tabs string) {
		file := newBook("People", "").with("xl/sheet1.xml", rows).with("xl/strings.xml", shared).
			with("xl/styles.xml", styles).with("xl/workbook.xml", tabs).zipped()
		sheet, h, err := xlsx.Open(input.New("a.xlsx", strings.NewReader(file), int64(len(file))), "")
		if err != nil {
			return
		}
		blocks, _ := sheet.Cut(format.Place{})
		for b, last := (&table.Block{}), false; !last; {
			last, _ = blocks.Next(b)
			sheet.Parse(b)
			for i := range b.Len() {
				if cells := b.Row(i, nil); len(cells) != len(h.Names) {
					t.Fatalf("a row has %d cells under %d names", len(cells), len(h.Names))
				}
			}
		}
	})
}

func BenchmarkOpenWorkbook(b *testing.B) {
	path := tabletest.Save(b, newBook("People", sheetOf(tabletest.People(100_000))).zipped())
	for b.Loop() {
		f, err := table.Open(path, table.Options{})
		if err != nil {
			b.Fatal(err)
		}
		f.Close()
	}
}
