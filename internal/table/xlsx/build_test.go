package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
	"github.com/bloomlink/bloomlink/internal/table/xlsx"
)

// book is the parts of a workbook, by name.
type book map[string]string

// newBook takes the name and the rows of each sheet. A name may start with "hidden " or "chart ".
func newBook(sheets ...string) book {
	relation := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id=%q `+
			`Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target=%q/>`,
			id, kind, target)
	}
	b := book{
		"_rels/.rels":    "<Relationships>" + relation("w", "officeDocument", "xl/workbook.xml") + "</Relationships>",
		"xl/styles.xml":  "<styleSheet/>",
		"xl/strings.xml": "<sst/>",
	}
	tabs, related := "", relation("y", "styles", "styles.xml")+relation("t", "sharedStrings", "/xl/Strings.xml")
	for i := 0; i < len(sheets); i += 2 {
		id, state, kind := fmt.Sprint("sheet", i/2+1), "visible", "worksheet"
		name, hidden := strings.CutPrefix(sheets[i], "hidden ")
		if hidden {
			state = "hidden"
		} else if strings.HasPrefix(name, "chart ") {
			kind = "chartsheet"
		}
		tabs += fmt.Sprintf(`<sheet name=%q state=%q r:id=%q/>`, name, state, id)
		related += relation(id, kind, id+".xml")
		b["xl/"+id+".xml"] = `<?xml version="1.0"?><worksheet><sheetData>` + sheets[i+1] + "</sheetData></worksheet>"
	}
	b["xl/workbook.xml"] = "<workbook><sheets>" + tabs + "</sheets></workbook>"
	b["xl/_rels/workbook.xml.rels"] = "<Relationships>" + related + "</Relationships>"
	return b
}

func (b book) with(part, content string) book {
	b[part] = content
	return b
}

func (b book) replacing(part, old, new string) book {
	return b.with(part, strings.Replace(b[part], old, new, 1))
}

// zipped does not compress, so that a test can find the bytes to damage.
func (b book) zipped() string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(b)) {
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		part.Write([]byte(b[name]))
	}
	archive.Close()
	return file.String()
}

// sheetOf turns CSV without quotes into rows. Its empty cells are formatted.
func sheetOf(csv string) string {
	var rows strings.Builder
	for i, line := range strings.Split(csv, "\n") {
		fmt.Fprintf(&rows, `<row r="%d">`, i+1)
		for k, cell := range strings.Split(line, ",") {
			if cell == "" {
				fmt.Fprintf(&rows, `<c r=%q s="1"/>`, xlsx.CellName(k, i+1))
			} else {
				fmt.Fprintf(&rows, `<c r=%q t="inlineStr"><is><t>%s</t></is></c>`,
					xlsx.CellName(k, i+1), html.EscapeString(cell))
			}
		}
		rows.WriteString("</row>")
	}
	return rows.String()
}

// oneCell is a workbook whose cell B2 is under test.
func oneCell(cell string) book {
	return newBook("People", sheetOf("id,x")+"<row><c><v>1</v></c>"+cell+"</row>")
}

func showCell(t testing.TB, b book) string {
	return strings.TrimPrefix(tabletest.ShowContent(t, b.zipped(), table.Options{}), "id~x/1~")
}
