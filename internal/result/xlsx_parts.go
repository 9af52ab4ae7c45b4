package result

import (
	"fmt"
	"strings"
)

const (
	xmlDeclaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas        = "http://schemas.openxmlformats.org/"
	sheetSchema    = schemas + "spreadsheetml/2006/main"
	relationSchema = schemas + "officeDocument/2006/relationships"
	contentType    = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	sheetEnd       = "</sheetData></worksheet>"
)

// textStyle keeps a cell text even when it is edited. The styles after it show 1, 2 and more decimals.
const textStyle = 1

type workbookPart struct{ name, content string }

// workbookParts returns the files in a workbook. The last is the sheet, up to its first row.
func workbookParts(columns int) []workbookPart {
	return []workbookPart{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `styles+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentType + `worksheet+xml"/></Types>`},
		{"_rels/.rels", relations([2]string{"officeDocument", "xl/workbook.xml"})},
		{"xl/_rels/workbook.xml.rels",
			relations([2]string{"worksheet", "worksheets/sheet1.xml"}, [2]string{"styles", "styles.xml"})},
		{"xl/workbook.xml", `<workbook xmlns="` + sheetSchema + `" xmlns:r="` + relationSchema + `">` +
			`<sheets><sheet name="result" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/styles.xml", styles()},
		{"xl/worksheets/sheet1.xml", fmt.Sprintf(`<worksheet xmlns="%s">`+
			`<cols><col min="1" max="%d" width="16" customWidth="1"/></cols><sheetData>`, sheetSchema, columns)},
	}
}

// relations returns a relationships part, given the type and the target of each relationship.
func relations(list ...[2]string) string {
	text := `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	for i, relation := range list {
		text += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`,
			i+1, relationSchema, relation[0], relation[1])
	}
	return text + "</Relationships>"
}

func styles() string {
	const generalFormat, textFormat, lastBuiltInFormat = 0, 49, 163
	style := func(format int) string {
		return fmt.Sprintf(`<xf numFmtId="%d" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`,
			format)
	}
	formats, cells := "", style(generalFormat)+style(textFormat)
	for decimals := 1; decimals <= maxDecimals; decimals++ {
		formats += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="0.%s"/>`,
			lastBuiltInFormat+decimals, strings.Repeat("0", decimals))
		cells += style(lastBuiltInFormat + decimals)
	}
	return `<styleSheet xmlns="` + sheetSchema + `"><numFmts>` + formats + `</numFmts>` +
		`<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills><fill><patternFill patternType="none"/></fill>` +
		`<fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs>` + cells + `</cellXfs>` +
		`<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
}
