package result

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Format is a kind of file. The zero value is CSV.
type Format struct {
	layout  layout
	packing packing
}

type layout uint8

const (
	csv layout = iota
	tsv
	jsonLines
	lines
	parquetFile
	workbook
)

func (l layout) isText() bool { return l < parquetFile }

type packing uint8

const (
	unpacked packing = iota
	gzipped
	zstandard
)

var (
	layouts = map[string]layout{
		".csv": csv, ".tsv": tsv, ".jsonl": jsonLines, ".ndjson": jsonLines, ".parquet": parquetFile, ".xlsx": workbook,
	}
	packings = map[string]packing{".gz": gzipped, ".zst": zstandard}
	// unwritten lists the extensions of formats that cannot be written. They are refused, not given CSV.
	unwritten = strings.Fields(`.xls .xlsb .xlsm .ods .fods .numbers .dbf .dbc .json .xml .arrow .feather .avro .orc
		.pq .parq
		.sav .dta .sas7bdat .xpt .rds .rdata .db .sqlite .sqlite3 .duckdb .mdb .accdb
		.zip .7z .rar .tar .tgz .bz2 .xz .lz4 .br .gzip .zstd`)
)

// FormatOf returns the format that a file's extension stands for, and whether it stands for any. If not, that is CSV.
func FormatOf(path string) (f Format, named bool, err error) {
	name := strings.ToLower(path)
	extension := filepath.Ext(name)
	if f.packing = packings[extension]; f.packing != unpacked {
		extension = filepath.Ext(strings.TrimSuffix(name, extension))
	}
	f.layout, named = layouts[extension]
	switch {
	case slices.Contains(unwritten, extension) || packings[extension] != unpacked:
		return f, true, fmt.Errorf("cannot write %s: results are not written as %s; "+
			"end the name in .csv, .tsv or .jsonl, with .gz or .zst if you like, or in .parquet or .xlsx",
			path, extension)
	case f.packing != unpacked && !f.layout.isText():
		return f, true, fmt.Errorf("cannot write %s: a %s file is compressed already; end the name in %[2]s",
			path, extension)
	}
	return f, named || f.packing != unpacked, nil
}

// IsJSONLines reports whether a file is named as JSON Lines, compressed or not.
func IsJSONLines(path string) bool {
	f, _, _ := FormatOf(path)
	return f.layout == jsonLines
}

// ForLines returns the format for a table whose one column is the lines of a text.
// In a text format they are then written as they are, with no header.
func ForLines(f Format) Format {
	if f.layout.isText() {
		f.layout = lines
	}
	return f
}
