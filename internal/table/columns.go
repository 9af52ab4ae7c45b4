package table

import (
	"context"
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
	"github.com/bloomlink/bloomlink/internal/table/jsonl"
)

// distinct returns the names of the columns. It makes one up for each that has none, and numbers those that repeat.
func distinct(h format.Header, in *input.Input) ([]string, error) {
	if len(h.Names) > format.MaxColumns {
		return nil, in.Fault(h.Line, "the header has %d columns, more than the limit of %d; "+
			"keep only those that describe the person", len(h.Names), format.MaxColumns)
	}
	names, taken := slices.Clone(h.Names), make(map[string]bool, len(h.Names))
	for i, name := range names {
		if name == "" {
			names[i] = fmt.Sprintf("column %d", i+1)
		}
		taken[names[i]] = true
	}
	numbers := make(map[string]int, len(names))
	for i, name := range names {
		if numbers[name]++; numbers[name] == 1 {
			continue
		}
		for taken[fmt.Sprintf("%s_%d", name, numbers[name])] {
			numbers[name]++
		}
		names[i] = fmt.Sprintf("%s_%d", name, numbers[name])
	}
	return names, nil
}

// findKeys sets the header of JSON Lines. Any line may bring a new key, so without a chart all are read.
func (f *File) findKeys() (err error) {
	if !f.Charted() {
		f.keys.Names, err = jsonl.ReadKeys(func(workers int, work func(int, format.Format, *Block) error) error {
			return f.walk(context.Background(), workers, nil, func(worker int, p *part, b *Block) error {
				return work(worker, p.format, b)
			})
		})
		if err != nil {
			return err
		}
	}
	f.keys.Index(f.first.partition)
	if len(f.keys.Names) == 0 {
		return f.first.Fault(0, "no object has a key with a value; check that the export was complete")
	}
	f.Header, err = distinct(format.Header{Names: slices.Concat(f.keys.Names, f.first.partition)}, f.first.Input)
	return err
}
