package main

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
)

// same ARGS... checks that link writes what want.csv holds.
func checkSameLinks(ts *testscript.TestScript, args []string) {
	if err := ts.Exec("bloomlink", append([]string{"link", "-q"}, args...)...); err != nil ||
		ts.ReadFile("stdout") != ts.ReadFile("want.csv") {
		ts.Fatalf("the links are not those of want.csv: %v", err)
	}
}

// saveas FILE COPY... saves the columns id, name, born, sex and municipality in the format of each
// copy's extension, with real dates and numbers where it has them. FOLDER/NAME is three parts.
func saveAs(ts *testscript.TestScript, args []string) {
	rows, err := csv.NewReader(strings.NewReader(ts.ReadFile(args[0]))).ReadAll()
	ts.Check(err)
	for _, path := range args[1:] {
		folder, name := filepath.Split(path)
		if folder == "" {
			ts.Check(os.WriteFile(ts.MkAbs(path), encodeTable(ts, name, rows), 0o600))
			continue
		}
		ts.Check(os.MkdirAll(ts.MkAbs(folder), 0o700))
		ts.Check(os.WriteFile(ts.MkAbs(folder+"_SUCCESS"), nil, 0o600))
		for i, part := range [][][]string{rows[1:4], nil, rows[4:]} {
			ts.Check(os.WriteFile(ts.MkAbs(fmt.Sprintf("%s%d-%s", folder, i, name)),
				encodeTable(ts, name, slices.Concat(rows[:1], part)), 0o600))
		}
	}
}

func encodeTable(ts *testscript.TestScript, name string, rows [][]string) []byte {
	var out bytes.Buffer
	switch extension := filepath.Ext(name); extension {
	case ".gz":
		w := gzip.NewWriter(&out)
		w.Write(encodeTable(ts, strings.TrimSuffix(name, extension), rows))
		ts.Check(w.Close())
	case ".zst":
		w, _ := zstd.NewWriter(nil)
		return w.EncodeAll(encodeTable(ts, strings.TrimSuffix(name, extension), rows), nil)
	case ".parquet":
		ts.Check(parquet.Write(&out, typed(rows)))
	case ".jsonl":
		for _, p := range typed(rows) {
			ts.Check(json.NewEncoder(&out).Encode(p))
		}
	case ".xlsx":
		ts.Check(workbook(rows).Write(&out))
	case ".dbf":
		return dbf(rows)
	default:
		w := csv.NewWriter(&out)
		w.Comma = map[string]rune{".csv": ',', ".tsv": '\t', ".bar": '|', ".semicolon": ';'}[extension]
		ts.Check(w.WriteAll(rows))
	}
	return out.Bytes()
}

type typedPerson struct {
	ID    string    `parquet:"id" json:"id"`
	Name  string    `parquet:"name" json:"name"`
	Days  *int32    `parquet:"born,date,optional" json:"-"`
	Born  time.Time `parquet:"-" json:"born,omitzero"`
	Sex   string    `parquet:"sex,optional,dict" json:"sex,omitempty"`
	Place *int64    `parquet:"municipality,optional" json:"municipality,omitempty"`
}

func typed(rows [][]string) (people []typedPerson) {
	for _, row := range rows[1:] {
		p := typedPerson{ID: row[0], Name: row[1], Sex: row[3]}
		if p.Born, _ = time.Parse(time.DateOnly, row[2]); row[2] != "" {
			p.Days = new(int32(p.Born.Unix() / 86400))
		}
		if place, err := strconv.ParseInt(row[4], 10, 64); err == nil {
			p.Place = &place
		}
		people = append(people, p)
	}
	return people
}

// workbook puts the table below a title, on the second of two sheets, with dates shown without their century.
func workbook(rows [][]string) *excelize.File {
	f := excelize.NewFile()
	f.SetCellStr("Sheet1", "A1", "Do not circulate")
	f.NewSheet("People")
	f.SetCellStr("People", "A1", "Register of patients")
	f.SetSheetRow("People", "A3", &rows[0])
	short, _ := f.NewStyle(&excelize.Style{CustomNumFmt: new("d-mmm-yy")})
	for i, p := range typed(rows) {
		cells := []any{p.ID, p.Name, nil, p.Sex, nil}
		if !p.Born.IsZero() {
			cells[2] = p.Born
		}
		if p.Place != nil {
			cells[4] = *p.Place
		}
		f.SetSheetRow("People", fmt.Sprint("A", i+4), &cells)
		f.SetCellStyle("People", fmt.Sprint("C", i+4), fmt.Sprint("C", i+4), short)
	}
	return f
}

// dbf writes dBase III in code page 850, with a deleted copy of each row.
func dbf(rows [][]string) []byte {
	kinds, widths := "CCDCN", []int{8, 60, 8, 1, 9}
	file := make([]byte, 32)
	file[0], file[1], file[2], file[3], file[29] = 3, 120, 1, 1, 2
	binary.LittleEndian.PutUint32(file[4:], uint32(2*len(rows)-2))
	binary.LittleEndian.PutUint16(file[8:], uint16(33+32*len(widths)))
	binary.LittleEndian.PutUint16(file[10:], 87)
	for i, name := range []string{"ID", "NAME", "BORN", "SEX", "CODMUNRES"} {
		field := make([]byte, 32)
		copy(field, name)
		field[11], field[16] = kinds[i], byte(widths[i])
		file = append(file, field...)
	}
	text := "\r"
	for _, row := range rows[1:] {
		record := fmt.Sprintf("%-8s%-60s%8s%1s%9s", row[0], row[1], strings.ReplaceAll(row[2], "-", ""), row[3], row[4])
		text += "*" + record + " " + record
	}
	records, _ := charmap.CodePage850.NewEncoder().String(text + "\x1a")
	return append(file, records...)
}
