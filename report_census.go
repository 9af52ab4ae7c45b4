package bloomlink

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/report"
	"github.com/bloomlink/bloomlink/internal/table"
)

// censusRows is about the most rows of a file that a report describes. With
// half of them linked, a standardised difference has a standard error of 0.006.
const censusRows = 100_000

// census describes a sample of a file's rows as the search reads them, so that a report needs no pass of its own.
type census struct {
	variables []variable
	// columns lists those that feed each field.
	columns [][]int
	// A row is sampled if its hash is at most limit.
	limit   uint64
	mutex   sync.Mutex
	batches map[int]*censusBatch
}

type censusBatch struct {
	rows []uint32
	gaps []report.Gaps
	// groups has, for each row and variable, a place in labels.
	groups []uint32
	labels []string
}

func newCensus(reader *rows.Reader, variables []variable) *census {
	c := &census{variables: variables, limit: math.MaxUint64, batches: map[int]*censusBatch{}, columns: make([][]int, len(reader.Schema.Fields))}
	if reader.Rows > censusRows {
		c.limit = c.limit / uint64(reader.Rows) * censusRows
	}
	for f, field := range reader.Schema.Fields {
		for i, column := range reader.Schema.Files[reader.Side].Columns {
			if column.Field == field.Name {
				c.columns[f] = append(c.columns[f], i)
			}
		}
	}
	return c
}

// watch takes in a batch, unless an earlier pass brought it.
func (c *census) watch(batch *rows.Batch, block *table.Block) {
	b := &censusBatch{gaps: make([]report.Gaps, len(c.columns))}
	c.mutex.Lock()
	_, seen := c.batches[batch.Index]
	if !seen {
		c.batches[batch.Index] = b
	}
	c.mutex.Unlock()
	var cells [][]byte
	var label []byte
	places := map[string]uint32{}
	for i := 0; i < batch.Len() && !seen; i++ {
		record, id := batch.Record(i), batch.Label(i).ID()
		// The seed keeps this sample apart from the one that the model is made from.
		hash := xxh3.HashSeed(id, 1)
		if len(id) == 0 {
			hash = xxh3.HashSeed(nil, uint64(batch.Index)<<32|uint64(i))
		}
		if hash > c.limit {
			continue
		}
		b.rows, cells = append(b.rows, uint32(i)), block.Row(i, cells)
		c.countGaps(b.gaps, record, cells)
		for _, v := range c.variables {
			label = v.appendGroup(label[:0], record, cells)
			place, known := places[string(label)]
			if !known {
				place, b.labels = uint32(len(b.labels)), append(b.labels, string(label))
				places[b.labels[place]] = place
			}
			b.groups = append(b.groups, place)
		}
	}
}

func (c *census) countGaps(gaps []report.Gaps, record clean.Record, cells [][]byte) {
	for f, columns := range c.columns {
		switch {
		case len(record.Field(f)) > 0:
		case slices.ContainsFunc(columns, func(column int) bool { return len(cells[column]) > 0 }):
			gaps[f].Placeholder++
		default:
			gaps[f].Empty++
		}
	}
}

// tally fills in a file's gaps and groups. linked is asked about rows of the set.
func (c *census) tally(file *report.File, set *rows.Set, linked func(row uint32) bool) {
	file.Gaps = make([]report.Gaps, len(c.columns))
	groups := make([]map[string]*report.Group, len(c.variables))
	for v := range groups {
		groups[v] = map[string]*report.Group{}
	}
	for index, b := range c.batches {
		file.Sampled += len(b.rows)
		for f, gaps := range b.gaps {
			file.Gaps[f].Empty += gaps.Empty
			file.Gaps[f].Placeholder += gaps.Placeholder
		}
		for k, i := range b.rows {
			row, kept := set.RowAt(index, i)
			isLinked := kept && linked(row)
			for v, place := range b.groups[k*len(groups):][:len(groups)] {
				g := groups[v][b.labels[place]]
				if g == nil {
					g = &report.Group{Label: b.labels[place]}
					groups[v][g.Label] = g
				}
				if isLinked {
					g.Linked++
				} else {
					g.Unlinked++
				}
			}
		}
	}
	for v, variable := range c.variables {
		file.Variables = append(file.Variables, report.Variable{Name: variable.name, Groups: mergeCases(groups[v])})
	}
}

// mergeCases makes one group of labels that differ only in letter case.
func mergeCases(groups map[string]*report.Group) (merged []report.Group) {
	places := map[string]int{}
	for label, g := range groups {
		key := strings.ToLower(label)
		if label == "" {
			g.Label = "(missing)"
		}
		if place, ok := places[key]; ok {
			m := &merged[place]
			m.Label, m.Linked, m.Unlinked = min(m.Label, g.Label), m.Linked+g.Linked, m.Unlinked+g.Unlinked
		} else {
			places[key], merged = len(merged), append(merged, *g)
		}
	}
	return merged
}
