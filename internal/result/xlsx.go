package result

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
)

// The limits of a sheet in Excel. A cell is measured in units of UTF-16.
const (
	maxSheetRows    = 1 << 20
	maxSheetColumns = 1 << 14
	maxCellUnits    = 1<<15 - 1
)

const otherFormat = "end the name in .csv or .parquet, which have no such limit"

var errTooManyRows = errors.New("a sheet holds at most 1,048,576 rows, with its header, and the result has more; " +
	otherFormat)

// sheetEncoder streams a workbook of one sheet. Its strings are inline, so nothing is held back.
// Excelize's stream writer would spill the rows to a named temporary file.
type sheetEncoder struct {
	io.Writer
	archive *zip.Writer
	// before is the XML of a column's cell up to its row number, and after is the rest up to its value.
	before, after []string
}

func newWorkbook(w io.Writer, columns []Column) (encoder, error) {
	if len(columns) > maxSheetColumns {
		return nil, fmt.Errorf("a sheet holds at most 16,384 columns, and the result has %d; %s",
			len(columns), otherFormat)
	}
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	var sheet io.Writer
	for _, part := range workbookParts(len(columns)) {
		// The time is fixed, so that every run gives the same bytes.
		modified := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
		file, err := archive.CreateHeader(&zip.FileHeader{Name: part.name, Method: zip.Deflate, Modified: modified})
		if err == nil {
			_, err = io.WriteString(file, xmlDeclaration+part.content)
		}
		if err != nil {
			return nil, err
		}
		sheet = file
	}
	titles := make([]Column, len(columns))
	header := newRow(newSheetEncoder(sheet, archive, titles), titles)
	header.index = -1
	header.add(func(r *Row) {
		for _, column := range columns {
			r.String(column.Name)
		}
	})
	if header.err != nil {
		return nil, header.err
	}
	_, err := sheet.Write(header.out)
	return newSheetEncoder(sheet, archive, columns), err
}

func newSheetEncoder(sheet io.Writer, archive *zip.Writer, columns []Column) *sheetEncoder {
	e := &sheetEncoder{Writer: sheet, archive: archive}
	for i, column := range columns {
		after := fmt.Sprintf(`" s="%d" t="inlineStr"><is><t xml:space="preserve">`, textStyle)
		switch column.Kind {
		case Number:
			after = fmt.Sprintf(`" s="%d"><v>`, textStyle+column.Decimals)
		case Bool:
			after = `" t="b"><v>`
		}
		e.before, e.after = append(e.before, `<c r="`+columnLetters(i)), append(e.after, after)
	}
	return e
}

func columnLetters(i int) (letters string) {
	for ; i >= 0; i = i/26 - 1 {
		letters = string(rune('A'+i%26)) + letters
	}
	return letters
}

func (e *sheetEncoder) cell(r *Row, text []byte) {
	number := int64(r.index + 2)
	if r.column == 0 {
		r.out = append(strconv.AppendInt(append(r.out, `<row r="`...), number, 10), `">`...)
	}
	if len(text) == 0 {
		return
	}
	if len(text) > maxCellUnits && r.err == nil && len(utf16.Encode([]rune(string(text)))) > maxCellUnits {
		r.err = fmt.Errorf("row %d: a cell holds at most 32,767 characters, and the one in column %s has more; %s",
			number, columnLetters(r.column), otherFormat)
	}
	out := append(strconv.AppendInt(append(r.out, e.before[r.column]...), number, 10), e.after[r.column]...)
	switch kind := r.columns[r.column].Kind; {
	case kind == Number:
		r.out = append(append(out, text...), "</v></c>"...)
	case kind == Bool && string(text) == "true":
		r.out = append(out, "1</v></c>"...)
	case kind == Bool:
		r.out = append(out, "0</v></c>"...)
	default:
		r.out = append(appendSheetText(out, text), "</t></is></c>"...)
	}
}

func (*sheetEncoder) endRow(r *Row) {
	if r.out = append(r.out, "</row>"...); r.index+2 > maxSheetRows && r.err == nil {
		r.err = errTooManyRows
	}
}

func (e *sheetEncoder) Close() error {
	if _, err := io.WriteString(e, sheetEnd); err != nil {
		return err
	}
	return e.archive.Close()
}

// likeEscape matches text that would be read as an escape, even if its closing underscore
// would come from a real escape that follows. LibreOffice takes fewer than four digits too.
var likeEscape = regexp.MustCompile(`^_x[[:xdigit:]]{1,4}[_\x00-\x1f\x{fffe}\x{ffff}]`)

// appendSheetText writes what XML cannot hold as _x0001_, the way of ECMA-376's ST_Xstring.
func appendSheetText(out, text []byte) []byte {
	for len(text) > 0 {
		c, size := utf8.DecodeRune(text)
		switch {
		case c == '<':
			out = append(out, "&lt;"...)
		case c == '>':
			out = append(out, "&gt;"...)
		case c == '&':
			out = append(out, "&amp;"...)
		case c < ' ' && c != '\t' && c != '\n', c == 0xfffe, c == 0xffff,
			c == '_' && len(text) > 1 && text[1] == 'x' && likeEscape.Match(text):
			out = fmt.Appendf(out, "_x%04X_", c)
		default:
			out = utf8.AppendRune(out, c)
		}
		text = text[size:]
	}
	return out
}
