package dbf_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/charset"
	"github.com/bloomlink/bloomlink/internal/table/dbf"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// makeDBF writes a table whose fields are spelled "NAME:C:20", with ":null" added if
// one may be. Each record starts with its flag, and is padded with spaces.
func makeDBF(version, driver byte, fields string, records ...string) string {
	head, size := make([]byte, 32), 1
	for field := range strings.FieldsSeq(fields) {
		parts, entry := strings.Split(field, ":"), make([]byte, 32)
		width, _ := strconv.Atoi(parts[2])
		copy(entry, parts[0])
		entry[11], entry[16], entry[17] = parts[1][0], byte(width), byte(width>>8)
		if len(parts) > 3 {
			entry[18] = 2
		}
		head, size = append(head, entry...), size+width
	}
	if head = append(head, '\r'); version>>4 == 3 {
		head = append(head, make([]byte, 263)...)
	}
	head[0], head[29] = version, driver
	binary.LittleEndian.PutUint32(head[4:], uint32(len(records)))
	binary.LittleEndian.PutUint16(head[8:], uint16(len(head)))
	binary.LittleEndian.PutUint16(head[10:], uint16(size))
	for _, record := range records {
		head = append(append(head, record...), strings.Repeat(" ", size-len(record))...)
	}
	return string(head) + "\x1a"
}

func withByte(content string, at int, c byte) string {
	return content[:at] + string([]byte{c}) + content[at+1:]
}

// The files come from a CSV file of invented people, with 1 for Windows-1252 and 4 for code page 850:
//
//	soffice --headless --infilter=CSV:44,34,76 --convert-to dbf:dBase:1 people.csv
//
// LibreOffice names no code page in the header.
func TestDBFOfLibreOffice(t *testing.T) {
	const want = "ID~NAME~NAME_OF_TH~NAME_OF_T2~BORN~WEIGHT/1~JOSÉ DA CONCEIÇÃO~INÊS ARAÚJO~JOÃO~1984-03-12~7/2~" +
		"Ana Müller~~Luís~~3.25"
	for _, encoding := range []string{"windows-1252", "cp850"} {
		path := "testdata/" + encoding + ".dbf"
		if got := tabletest.Show(path, table.Options{Encoding: encoding}); got != want {
			t.Errorf("%s gives %q", path, got)
		}
		got := tabletest.Show(path, table.Options{})
		if !strings.HasPrefix(got, path+": row 1: the text is not UTF-8; name its encoding") {
			t.Errorf("%s with no encoding gives %q", path, got)
		}
	}
}

func TestDBFValues(t *testing.T) {
	for _, c := range []struct{ kind, value, want string }{
		{"C", " Ana Maria              ", "Ana Maria"},
		{"C", "Ana\x00\x00\x00 \x00\x00\x00\x00\x00", "Ana"},
		{"C", "Ana\x00ldo", "Ana"},
		{"C", "007", "007"},
		{"C", "", ""},
		{"C", strings.Repeat("long", 100), strings.Repeat("long", 100)},
		{"N", "   12", "12"},
		{"N", "12\x00\x00", "12"},
		{"N", " 120.00", "120"},
		{"N", "  0.00", "0"},
		{"N", " -0.00", "0"},
		{"N", " -1.50", "-1.5"},
		{"N", "  -.50", "-0.5"},
		{"N", " +1,25", "1.25"},
		{"N", "12345678901234567891.00", "12345678901234567891"},
		{"N", "     ", ""},
		{"N", "   .  ", ""},
		{"N", "***.**", ""},
		{"N", " n/a", "n/a"},
		{"F", " 3.55030800000e+006", "3550308"},
		{"F", "  NaN", ""},
		{"D", "19840312", "1984-03-12"},
		{"D", "19841399", "1984-13-99"},
		{"D", "1984 3 2", "1984-03-02"},
		{"D", "1984    ", "1984-00-00"},
		{"D", "12/03/84", "12/03/84"},
		{"D", "1984-03-12", "1984-03-12"},
		{"D", "        ", ""},
		{"D", "00000000", ""},
		{"D", "\x00\x00\x00\x00\x00\x00\x00\x00", ""},
		{"D", "********", ""},
		{"D", "  /  /  ", ""},
		{"L", "T", "true"},
		{"L", "y", "true"},
		{"L", "F", "false"},
		{"L", "n", "false"},
		{"L", "?", ""},
		{"M", "        17", ""},
		{"M", "\x11\x00\x00\x00", ""},
		{"B", "        17", ""},
		{"I", "\xfe\xff\xff\xff", "-2"},
		{"I", "\x20\x00\x00\x00", "32"},
		{"B", "\x00\x00\x00\x00\x00\x00\x28\x40", "12"},
		{"B", "\x00\x00\x00\x00\x00\x00\xf8\xbf", "-1.5"},
		{"B", "        ", ""},
		{"Y", "\x98\x3a\x00\x00\x00\x00\x00\x00", "1.5"},
		{"Y", "\xff\xff\xff\xff\xff\xff\xff\xff", "-0.0001"},
		{"Y", "\x00\x00\x00\x00\x00\x00\x00\x00", "0"},
		{"T", "\x59\x68\x25\x00\x00\x00\x00\x00", "2000-01-01"},
		{"T", "\x59\x68\x25\x00\xe7\x03\x00\x00", "2000-01-01 00:00:01"},
		{"T", "\x00\x00\x00\x00\x02\x00\x00\x00", ""},
		{"Q", "\x01\xab", "01ab"},
	} {
		content := makeDBF(0x30, 0, fmt.Sprintf("A:C:1 B:%s:%d C:C:1", c.kind, len(c.value)), " a"+c.value+"c")
		if got := tabletest.ShowContent(t, content, table.Options{}); got != "A~B~C/a~"+c.want+"~c" {
			t.Errorf("%s %q gives %q", c.kind, c.value, got)
		}
	}
}

var (
	twoInDBF   = makeDBF(3, 0, "ID:N:2 NAME:C:6", "  1Ana", "  2Bia")
	nullsInDBF = makeDBF(0x32, 3, "A:I:4:null B:V:4:null C:V:2 _NullFlags:0:1", " \x07\x00\x00\x00Anna"+"xy\x00",
		" \x00\x00\x00\x00Jo?\x02"+"x\x01\x0b", " \x08\x00\x00\x00old!"+"xy\x04")
	twoInDBFRows = len(twoInDBF) - 19
)

func TestDBFTables(t *testing.T) {
	const two = "ID~NAME/1~Ana/2~Bia"
	unmarked := strings.TrimSuffix(twoInDBF, "\x1a")
	for _, c := range []struct{ name, content, want string }{
		{"plain", twoInDBF, two},
		{"gzip", tabletest.Gzip(twoInDBF), two},
		{"FoxPro 2", withByte(twoInDBF, 0, 0xf5), two},
		{"no end mark", unmarked, two},
		{"padding", unmarked + strings.Repeat("\x00", 9000), two},
		{"old records past the end mark", twoInDBF + "  3Eva     4Ivo   ", two},
		{"decimals in text", withByte(twoInDBF, 64+17, 2), two},
		{"no CR", withByte(twoInDBF, 96, 0), two},
		{"deleted and empty", makeDBF(3, 0, "ID:N:2 NAME:C:6", "* 9\xff", "  1Ana", " ", " **", "\x00 2Bia"), two},
		{"nulls", nullsInDBF, "A~B~C/7~Anna~xy/~Jo~x/8~~xy"},
		{"binary like .dbc", makeDBF(0x30, 0, "A:C:3 B:I:4", " abc\x00\x06\x00\x00"), "A~B/abc~1536"},
		{"repeated names", makeDBF(3, 0, "N:C:1 N:C:1 N_2:C:1 N:C:1 :C:1", " abcde"),
			"N~N_3~N_2~N_4~column 5/a~b~c~d~e"},

		{"only deleted", makeDBF(3, 0, "ID:N:2", "* 1"),
			"the header has no rows below it; check that the export was complete"},
		{"cut short", twoInDBF[:len(twoInDBF)-3],
			"row 2: the file ends here, though its header gives the number of rows as 2; get the file again"},
		{"count too high", withByte(twoInDBF, 7, 0xff),
			"row 3: the file ends here, though its header gives the number of rows as 4278190082; get the file again"},
		{"early end mark", withByte(twoInDBF, twoInDBFRows+9, 0x1a),
			"row 2: the file ends here, though its header gives the number of rows as 2; get the file again"},
		{"count too low", withByte(twoInDBF, 4, 1), "row 2: the file goes on, " +
			"though its header gives the number of rows as 1; repair the table or export it again"},
		{"count of zero", tabletest.Gzip(withByte(twoInDBF, 4, 0)), "row 1: the file goes on, " +
			"though its header gives the number of rows as 0; repair the table or export it again"},
		{"out of step", withByte(twoInDBF, twoInDBFRows+9, 'a'),
			"row 2: the row does not start where the header says, so the file is damaged; get it again"},
		{"header cut short", twoInDBF[:70], dbf.ErrHeader.Error()},
		{"wrong record size", withByte(twoInDBF, 10, 8), dbf.ErrHeader.Error()},
		{"encrypted", withByte(twoInDBF, 15, 1), "this DBF file is encrypted; export it without a password"},
		{"unknown type", makeDBF(3, 0, "A:I:3", " abc"), `the field "A" has the type 'I' and the width 3, ` +
			`which cannot be read; save the table as dBase III or as CSV`},
		{".dbc", twoInDBF[:twoInDBFRows] + "\x20\x91\x07\xee\x00\x06\x40\x80",
			"this is a compressed .dbc file of DATASUS; convert it to DBF first, with TabWin or dbc2dbf"},
		{"level 7", withByte("\x04"+strings.Repeat("\x00", 200), 100, 'C'),
			"this is a table of dBase level 7, which cannot be read; save it as dBase III or IV, or as CSV"},
	} {
		if got := tabletest.ShowContent(t, c.content, table.Options{}); got != c.want {
			t.Errorf("%s gives %q", c.name, got)
		}
	}
}

func TestDBFEncodings(t *testing.T) {
	const notUTF8 = "row 2: the text is not UTF-8; name its encoding, for example Options.Encoding windows-1252"
	for _, c := range []struct {
		driver     byte
		o          table.Options
		name, want string
	}{
		{0x03, table.Options{}, "JOS\xc9", "JOSÉ"},
		{0x02, table.Options{}, "JOS\x90", "JOSÉ"},
		{0xc9, table.Options{}, "\xc0\xed\xed\xe0", "Анна"},
		{0x13, table.Options{}, "\x93\x63\x92\x86\x93", "田中"},
		{0x02, table.Options{Encoding: "windows-1252"}, "JOS\x90", "JOSÉ"},
		{0x02, table.Options{Insist: true}, "JOS\x90", "JOSÉ"},
		{0x02, table.Options{Encoding: "windows-1252", Insist: true}, "JOS\xc9", "JOSÉ"},
		{0x57, table.Options{Encoding: "utf-8", Insist: true}, "JOSÉ", "JOSÉ"},
		{0, table.Options{Encoding: "cp850"}, "JOS\x90", "JOSÉ"},
		{0, table.Options{Encoding: "utf-16le"}, "JOSÉ", "JOSÉ"},
		{0, table.Options{}, "JOSÉ ", "JOSÉ"},
		{0, table.Options{}, "JOS\xc3", "JOS"},
		{0, table.Options{}, "田\xe4\xb8", "田"},
		{0, table.Options{}, "JOS\xc9", notUTF8},
		{0, table.Options{}, "JOS\xc3 ", notUTF8},
		{0, table.Options{Encoding: "cp850"}, "JOSÉ", "row 2: " + charset.IsUTF8},
		{0x57, table.Options{}, "JOÃ\xc3", "row 2: the text is UTF-8, though the header names Windows 1252; " +
			"pass Options.Encoding utf-8, and with two files give B its own with Options.EncodingB"},
		{0x03, table.Options{}, "JOS\x90", "row 2: some bytes do not fit the code page that the header names; " +
			"pass the right one with Options.Encoding, and with two files give B its own with Options.EncodingB"},
		{0, table.Options{Encoding: "utf-16le", Insist: true}, "Ana",
			"a DBF file cannot be in utf-16le; leave out Options.Encoding, or name a code page such as cp850"},
	} {
		content := makeDBF(3, c.driver, fmt.Sprint("N:C:", len(c.name)), " a", " "+c.name)
		if got := strings.TrimPrefix(tabletest.ShowContent(t, content, c.o), "N/a/"); got != c.want {
			t.Errorf("%q under %#x and %+v gives %q", c.name, c.driver, c.o, got)
		}
	}
}

func TestDBFWhoseUTF8ComesLate(t *testing.T) {
	content := makeDBF(3, 0x57, "N:C:250", append(slices.Repeat([]string{" Ana"}, 5000), " José")...)
	got := tabletest.ShowContent(t, content, table.Options{})
	if !strings.HasPrefix(got, "row 5001: the text is UTF-8") {
		t.Errorf("got %.80q", got)
	}
}

func TestTextIsNotDBF(t *testing.T) {
	for _, version := range []byte(dbf.Versions) {
		text := string(rune(version)) + strings.Repeat("C", 200)
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			wide, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(text + "中")
			if dbf.Detect([]byte(text)) || dbf.Detect([]byte(wide)) {
				t.Errorf("text that starts with %q is taken for DBF", version)
			}
		}
	}
}

func TestDBFKeepsRowsWithNoWantedValue(t *testing.T) {
	f, err := tabletest.OpenContent(t, makeDBF(3, 0, "A:C:1 B:C:1", " ab", " ", "* b", " a"), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	err = f.ScanColumns(context.Background(), 1, []bool{false, true}, func(_ int, b *table.Block) error {
		for i := range b.Len() {
			got += fmt.Sprintf("%s %q/", b.Line(i), b.Row(i, nil))
		}
		return nil
	})
	if err != nil || got != `a: row 1 ["" "b"]/a: row 4 ["" ""]/` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestDBFSharesGiveAllRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, deleted := rapid.IntRange(8, 400).Draw(t, "width"), rapid.Uint64Range(1, 9).Draw(t, "one in")
		var records []string
		var want [][]string
		for i := range rapid.IntRange(0, 600).Draw(t, "records") {
			if format.Mix(uint64(i))%deleted == 0 {
				records = append(records, "*gone")
				continue
			}
			records, want = append(records, fmt.Sprintf(" %5dJOS\xc9", i)),
				append(want, []string{fmt.Sprint(i), "JOSÉ"})
		}
		content := makeDBF(3, 3, fmt.Sprint("ID:N:5 NAME:C:", width), records...)
		if rapid.Bool().Draw(t, "packed") {
			content = tabletest.Gzip(content)
		}
		tabletest.CheckShares(t, content, rapid.IntRange(1, 7).Draw(t, "shares"), want)
	})
}

func FuzzDBF(f *testing.F) {
	written, _ := os.ReadFile("testdata/cp850.dbf")
	f.Add(withByte(string(written), 29, 2))
	f.Add(twoInDBF)
	f.Add(nullsInDBF)
	f.Add(makeDBF(0x30, 0x13, "A:T:8 B:Y:8 C:B:8 D:L:1 E:F:6 F:C:2",
		" \x59\x68\x25\x00\xe7\x03\x00\x001234567812345678T1.5e10\x93\x63"))
	f.Fuzz(func(t *testing.T, content string) {
		// The 5 bytes of 1e308 have 309 digits.
		if dbf.Detect([]byte(content)) {
			tabletest.CheckAnyContent(t, content, 70)
		}
	})
}

func BenchmarkDBF(b *testing.B) {
	var records []string
	for _, p := range tabletest.PeopleCells(100_000) {
		records = append(records, fmt.Sprintf(" %10s%-70s%-70s19840312%s%s", p[0], p[1], p[2], p[4], p[5]))
	}
	tabletest.BenchmarkScan(b, makeDBF(3, 3, "ID:N:10 NAME:C:70 MOTHER:C:70 BORN:D:8 SEX:C:1 TOWN:C:7", records...))
}
