package binding

import (
	"context"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/text"
)

// A check is three letters for each of up to three cells of a row: its first names, dates or numbers. A row passes
// if it still has most of them in any column, so one value may be corrected, and columns may be added or moved.
// Labels store checks, so codeOf never changes.
const checkedCells, codeLetters = 3, 3

// codeOf returns letters, which no spreadsheet takes for a number. It returns none for an empty cell.
func codeOf(id string, cell []byte) string {
	key := text.AppendKey(nil, cell)
	if len(key) == 0 {
		return ""
	}
	hash := xxh3.HashSeed(key, xxh3.HashString(id))
	var code [codeLetters]byte
	for i := range code {
		code[i], hash = 'a'+byte(hash%26), hash/26
	}
	return string(code[:])
}

// CheckOf returns the check of a row.
func (f Files) CheckOf(row Row, cells [][]byte) (check string) {
	reader := f.Readers[row.File]
	for _, field := range reader.Schema.Fields {
		for i, column := range reader.Schema.Files[reader.Side].Columns {
			if column.Field == field.Name && field.Kind != kind.Sex && len(check) < checkedCells*codeLetters {
				check += codeOf(row.ID, cells[i])
			}
		}
	}
	return check
}

func passes(check, id string, cells [][]byte) bool {
	codes, kept := len(check)/codeLetters, 0
	for i := range codes {
		code := check[i*codeLetters:][:codeLetters]
		if slices.ContainsFunc(cells, func(cell []byte) bool { return codeOf(id, cell) == code }) {
			kept++
		}
	}
	return codes == 0 || 2*kept > codes
}

// CheckLabels reads the rows of some labels, and refuses labels that were made for other rows.
func (f Files) CheckLabels(ctx context.Context, labels []linkfile.Label) error {
	cells, err := f.Read(ctx, f.Labelled(labels))
	if err != nil {
		return err
	}
	return f.VerifyLabels(labels, cells)
}

// VerifyLabels is CheckLabels for rows that have been read. It passes over rows that the files lack.
func (f Files) VerifyLabels(labels []linkfile.Label, cells Cells) error {
	const remedy = "give the files that were reviewed, in the same order"
	var unchecked [][2]Row
	for _, label := range labels {
		pair := f.RowsOf(label)
		for end, row := range pair {
			if cells[row] != nil && !passes(label.Checks[end], row.ID, cells[row]) {
				return fmt.Errorf("%s: the row %q of %s is not the one that was judged; %s, "+
					"or empty the line's check_%c if that row was only corrected",
					label.Line, row.ID, f.Readers[row.File].File.Path, remedy, 'a'+end)
			}
		}
		if label.Decision == linkfile.Match && label.Checks == [2]string{} {
			unchecked = append(unchecked, pair)
		}
	}
	// A clerk may know of a few matches that nothing in the rows shows.
	const fewestTelling = 10
	if len(unchecked) >= fewestTelling && f.areStrangers(unchecked, cells) {
		return fmt.Errorf("%s: this and the other labels seem to be for other files, "+
			"since their matches are no more alike than strangers; %s", labels[0].Line, remedy)
	}
	return nil
}
