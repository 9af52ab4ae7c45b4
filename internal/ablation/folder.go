package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/trial"
)

// readStudy reads a folder, and gives its rows ids that hold the truth, as invented ones do.
func readStudy(folder string) (study, error) {
	truth, err := readTable(filepath.Join(folder, "truth.csv"))
	if err != nil {
		return study{}, err
	}
	if len(truth.Header) != 2 {
		return study{}, fmt.Errorf("%s: truth.csv must have the two columns id and entity", folder)
	}
	numbers, personOf := map[string]int{}, map[string]int{}
	for line, row := range truth.Rows {
		if numbers[row[1]] == 0 {
			numbers[row[1]] = line + 1
		}
		personOf[row[0]] = numbers[row[1]]
	}
	var files trial.Files
	nobody := len(truth.Rows)
	for _, side := range []string{"a", "b"} {
		table, err := readTable(filepath.Join(folder, side+".csv"))
		if side == "b" && errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return study{}, err
		}
		for line, row := range table.Rows {
			person := personOf[row[0]]
			if person == 0 {
				nobody++
				person = nobody
			}
			row[0] = invent.ID(side, person, line)
		}
		files = append(files, table)
	}
	return study{name: filepath.Base(folder), files: func() trial.Files { return files }}, nil
}

func readTable(path string) (invent.Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return invent.Table{}, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return invent.Table{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(rows) == 0 {
		return invent.Table{}, fmt.Errorf("%s is empty", path)
	}
	return invent.Table{Header: rows[0], Rows: rows[1:]}, nil
}
