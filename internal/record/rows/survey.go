package rows

import (
	"errors"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

const (
	// surveyRows is how many rows of a file decide what its columns hold.
	surveyRows = 1000
	// surveyCells bounds the memory of a survey, which takes fewer rows of a very wide file.
	surveyCells = 1 << 20
	// A survey with fewer than leastVariety different rows saw little but blanks or copies.
	leastVariety = 20
)

// Survey counts a file's rows and returns some that show what its columns hold.
func Survey(pool parallel.Pool, file *table.File) (rows int, sample [][]string, err error) {
	rows, sample, err = file.Survey(pool.Context, pool.Workers, sampleSize(file))
	if err != nil || rows == len(sample) {
		return rows, sample, err
	}
	var repeating []int
	for column := range file.Header {
		values := map[string]bool{}
		for _, row := range sample {
			values[row[column]] = true
		}
		if 2*len(values) < len(sample) {
			repeating = append(repeating, column)
		}
	}
	seen := map[string]bool{}
	for _, row := range sample {
		seen[string(content(nil, row, repeating))] = true
	}
	// A few columns that never repeat may be ids. Many such columns describe distinct people.
	if len(seen) >= leastVariety || len(file.Header)-len(repeating) > 1 || len(repeating) == 0 {
		return rows, sample, nil
	}
	varied, err := firstDifferent(pool, file, repeating)
	if len(varied) == len(seen) || len(repeating) < 2 {
		return rows, sample, err
	}
	return rows, varied, err
}

func sampleSize(file *table.File) int { return min(surveyRows, surveyCells/len(file.Header)) }

func content[Cell string | []byte](key []byte, row []Cell, columns []int) []byte {
	for _, column := range columns {
		key = append(append(key, row[column]...), 0)
	}
	return key
}

// firstDifferent returns the first rows that differ from each other in some columns.
func firstDifferent(pool parallel.Pool, file *table.File, columns []int) (sample [][]string, err error) {
	var key []byte
	seen, enough := map[string]bool{}, errors.New("enough")
	err = file.EachRow(pool.Context, func(cells [][]byte, _ table.Line) error {
		if key = content(key[:0], cells, columns); seen[string(key)] {
			return nil
		}
		seen[string(key)] = true
		sample = append(sample, copyCells(cells))
		if len(sample) == sampleSize(file) {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		err = nil
	}
	return sample, err
}
