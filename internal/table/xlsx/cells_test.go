package xlsx_test

import (
	"fmt"
	"html"
	"strings"
	"testing"
)

func TestWorkbookCells(t *testing.T) {
	const shared = `<sst><si><t>007</t></si><si/>` +
		`<si><r><rPr><b/></rPr><t>山</t></r><r><t xml:space="preserve">田 太郎</t></r><rPh><t>ヤマダ</t></rPh></si></sst>`
	for _, c := range [][2]string{
		{`<c t="s"><v>0</v></c>`, "007"},
		{`<c t="s"><v>1</v></c>`, ""},
		{`<c t="s"><v> 2 </v></c>`, "山田 太郎"},
		{`<c t="s"><v/></c>`, ""},
		{`<c t="inlineStr"><is><r><t>A</t></r> <r><t>na </t></r><rPh><t>x</t></rPh></is></c>`, "Ana"},
		{`<c t="str"><v>&lt;&amp;amp;&#233;&#xE9;&quot;&apos;&gt;</v></c>`, `<&amp;éé"'>`},
		{`<c t="str"><v>a<![CDATA[<&>]]><!-- <v> -->b</v></c>`, "a<&>b"},
		{"<c t='str'><v>a_x000D_\nb_x000d_c</v></c>", "a\nb\nc"},
		{`<c t="str"><v>_x005F_x000D_ _x00G0_ _x</v></c>`, "_x000D_ _x00G0_ _x"},
		{`<c t="str"><v>_xD842__xDFB7_ _xD842_</v></c>`, "𠮷 \ufffd"},
		{`<c t="str"><f>IF(A2&gt;0,"","x")</f><v></v></c>`, ""},
		{`<c><f t="shared" si="0"/><v>3</v></c>`, "3"},
		{"<x:c note='a>b/'\n r = 'B2' ><x:v>5</x:v ></x:c>", "5"},
		{`<c t="b"><v>1</v></c>`, "true"},
		{`<c t="b"><v>0</v></c>`, "false"},
		{`<c t="e"><f>NA()</f><v>#N/A</v></c>`, ""},
		{`<c t="d"><v>1984-03-12</v></c>`, "1984-03-12"},
		{`<c t="d"><v>1984-03-12T00:00:00.000Z</v></c>`, "1984-03-12"},
		{`<c t="d"><v>1984-03-12T23:00:00-03:00</v></c>`, "1984-03-12 23:00:00"},
		{`<c t="d"><v>1984-03-12T08:29:59.99999999999360450</v></c>`, "1984-03-12 08:30:00"},
		{`<c><v>898001160125473</v></c>`, "898001160125473"},
		{`<c><v>8.98001160125473E+14</v></c>`, "898001160125473"},
		{`<c><v>12345678901234567891</v></c>`, "12345678901234567891"},
		{`<c><v>0.10000000000000001</v></c>`, "0.1"},
		{`<c><v>1E-7</v></c>`, "0.0000001"},
		{`<c s="99"><v>-5.0</v></c>`, "-5"},
	} {
		if got := showCell(t, oneCell(c[0]).with("xl/strings.xml", shared)); got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}

// formatted gives a cell a format: the number of a built-in one, or else a code.
func formatted(format, value string) book {
	id, builtIn := strings.CutPrefix(format, "built-in ")
	if !builtIn {
		id = "164"
	}
	return oneCell(`<c s="1"><v>`+value+`</v></c>`).with("xl/styles.xml", fmt.Sprintf(
		`<styleSheet><numFmts><numFmt numFmtId="164" formatCode="%s"/></numFmts>
		<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
		<cellXfs><xf><alignment/></xf><xf numFmtId="%s"/></cellXfs>
		<dxfs><dxf><numFmt numFmtId="164" formatCode="0"/></dxf></dxfs></styleSheet>`,
		html.EscapeString(format), id))
}

func TestWorkbookNumberFormats(t *testing.T) {
	const cpfOrCNPJ = `[<=99999999999]000\.000\.000\-00;00\.000\.000\/0000\-00`
	for _, c := range [][3]string{
		{"built-in 14", "30753", "1984-03-12"},
		{"built-in 17", "30753", "1984-03-12"},
		{"built-in 57", "30753", "1984-03-12"},
		{"built-in 22", "30753.354166666664", "1984-03-12 08:30:00"},
		{"built-in 14", "30753.99999999", "1984-03-12 23:59:59.999"},
		{"built-in 14", "30752.99999999999", "1984-03-12"},
		{"built-in 20", "0.5", "12:00:00"},
		{"built-in 20", "0", "00:00:00"},
		{"built-in 20", "30753.5", "1984-03-12 12:00:00"},
		{"built-in 46", "1.5", "36:00:00"},
		{"built-in 3", "1234567", "1234567"},
		{"built-in 11", "30753", "30753"},
		{"built-in 14", "0", ""},
		{"built-in 14", "1", "1900-01-01"},
		{"built-in 14", "59", "1900-02-28"},
		{"built-in 14", "60", "1900-02-29"},
		{"built-in 14", "61", "1900-03-01"},
		{"built-in 14", "-4420", "1887-11-23"},
		{"built-in 14", "-4419.75", "1887-11-23 06:00:00"},
		{"built-in 14", "2958465", "9999-12-31"},
		{"built-in 14", "2958466", "2958466"},
		{"built-in 14", "12031984", "12031984"},
		{"built-in 14", "NaN", ""},
		{`dd\.mm\.yy;@`, "30753", "1984-03-12"},
		{"DD.MM.YYYY", "30753", "1984-03-12"},
		{"mmmm", "30753", "1984-03-12"},
		{`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, "30753", "1984-03-12"},
		{`[$-411]ggge"年"m"月"d"日"`, "30753", "1984-03-12"},
		{"yyyy-mm-dd hh:mm:ss.000", "30753", "1984-03-12"},
		{"h:mm AM/PM", "0", "00:00:00"},
		{"[h]:mm", "2", "48:00:00"},
		{"General", "30753", "30753"},
		{"Standard", "30753", "30753"},
		{`General" days"`, "30753", "30753"},
		{`[Red]0\d`, "30753", "30753"},
		{`_-[$R$-416]\ * #,##0.00_-`, "1234.5", "1234.5"},
		{`"$"#,##0`, "1234", "1234"},
		{"0.00E+00", "1234", "1234"},
		{"# ?/100", "3", "3"},
		{"@", "7", "7"},
		{"", "7", "7"},
		{"00000", "42", "00042"},
		{"00000", "0", "00000"},
		{"00000", "4.2E1", "00042"},
		{"00000", "1234567", "1234567"},
		{"00000", "4.5", "4.5"},
		{"00000", "-4", "-4"},
		{"000,000", "1234", "001234"},
		{"0#########", "612345678", "0612345678"},
		{`\0#`, "612345678", "0612345678"},
		{`"Nº"0000`, "12", "Nº0012"},
		{"00000-000", "1310100", "01310-100"},
		{`000"."000"."000"-"00`, "1234567890", "012.345.678-90"},
		{cpfOrCNPJ, "1234567890", "012.345.678-90"},
		{cpfOrCNPJ, "1234567000190", "01.234.567/0001-90"},
	} {
		if got := showCell(t, formatted(c[0], c[1])); got != c[2] {
			t.Errorf("%s as %s: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestWorkbookCalendars(t *testing.T) {
	for _, c := range [][3]string{
		{`<workbookPr date1904="1"/>`, "29291", "1984-03-12"},
		{`<workbookPr date1904="true"/>`, "0", "1904-01-01"},
		{`<workbookPr date1904="1"/>`, "-1", "1903-12-31"},
		{`<workbookPr date1904="false"/>`, "2", "1900-01-02"},
		{`<fileVersion appName="Calc"/>`, "2", "1900-01-01"},
	} {
		got := showCell(t, formatted("d/m/yy", c[1]).replacing("xl/workbook.xml", "<sheets>", c[0]+"<sheets>"))
		if got != c[2] {
			t.Errorf("%s with %s: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}
