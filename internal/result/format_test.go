package result

import "testing"

func TestFormatOf(t *testing.T) {
	for name, want := range map[string]Format{
		"":              {},
		"-":             {},
		"links":         {},
		"links.txt":     {},
		"a.xlsx/links":  {},
		"a.xls.csv":     {},
		"links.TSV":     {layout: tsv},
		"links.ndjson":  {layout: jsonLines},
		".parquet":      {layout: parquetFile},
		"Links.XlsX":    {layout: workbook},
		"links.gz":      {csv, gzipped},
		"links.csv.GZ":  {csv, gzipped},
		"a.b.jsonl.zst": {jsonLines, zstandard},
	} {
		if got, _, err := FormatOf(name); got != want || err != nil {
			t.Errorf("FormatOf(%q) = %v, %v, want %v", name, got, err, want)
		}
	}
	for _, name := range []string{
		"a.xls", "a.ODS", "a.dbf", "a.dbf.gz", "a.json", "a.csv.bz2", "a.csv.gz.gz", "a.parquet.gz", "a.xlsx.zst",
	} {
		if _, _, err := FormatOf(name); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
