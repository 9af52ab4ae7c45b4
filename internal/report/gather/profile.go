package gather

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/report"
	"github.com/bloomlink/bloomlink/internal/table"
)

// profiledRows is about the most rows of a file that a report describes, which bounds its time and memory.
const profiledRows = 1_000_000

// profile describes a sample of a file's rows as the search reads them, so that a report needs no pass of its own.
type profile struct {
	variables []variable
	// columns lists those that feed each field.
	columns [][]int
	// A row is sampled if its hash is at most limit.
	limit   uint64
	mutex   sync.Mutex
	batches map[int]*profileBatch
}

type profileBatch struct {
	rows []uint32
	gaps []report.Gaps
	// groups has, for each row and variable, a place in labels.
	groups []uint32
	labels []string
}

func newProfile(reader *rows.Reader, variables []variable) *profile {
	p := &profile{variables: variables, limit: math.MaxUint64, batches: map[int]*profileBatch{}}
	p.columns = make([][]int, len(reader.Schema.Fields))
	if reader.Rows > profiledRows {
		p.limit = p.limit / uint64(reader.Rows) * profiledRows
	}
	for f, field := range reader.Schema.Fields {
		for i, column := range reader.Schema.Files[reader.Side].Columns {
			if column.Field == field.Name {
				p.columns[f] = append(p.columns[f], i)
			}
		}
	}
	return p
}

// watch takes in a batch, unless an earlier pass brought it.
func (p *profile) watch(batch *rows.Batch, block *table.Block) {
	b := &profileBatch{gaps: make([]report.Gaps, len(p.columns))}
	p.mutex.Lock()
	_, seen := p.batches[batch.Index]
	if !seen {
		p.batches[batch.Index] = b
	}
	p.mutex.Unlock()
	var cells [][]byte
	var label []byte
	places := map[string]uint32{}
	for i := 0; i < batch.Len() && !seen; i++ {
		if !p.samples(batch, i) {
			continue
		}
		record := batch.Record(i)
		b.rows, cells = append(b.rows, uint32(i)), block.Row(i, cells)
		p.countGaps(b.gaps, record, cells)
		for _, v := range p.variables {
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

func (p *profile) samples(batch *rows.Batch, i int) bool {
	if p.limit == math.MaxUint64 {
		return true
	}
	if id := batch.Label(i).ID(); len(id) > 0 {
		// The seed makes this sample independent of the one that the model is made from.
		return xxh3.HashSeed(id, 1) <= p.limit
	}
	return xxh3.HashSeed(nil, uint64(batch.Index)<<32|uint64(i)) <= p.limit
}

func (p *profile) countGaps(gaps []report.Gaps, record clean.Record, cells [][]byte) {
	for f, columns := range p.columns {
		switch {
		case len(record.Field(f)) > 0:
		case slices.ContainsFunc(columns, func(column int) bool { return len(cells[column]) > 0 }):
			gaps[f].Placeholder++
		default:
			gaps[f].Empty++
		}
	}
}

// tally fills in a file's gaps and groups. linked is asked about rows of the source's set.
func (p *profile) tally(file *report.File, from *engine.Source, linked func(row uint32) bool) {
	file.Gaps = make([]report.Gaps, len(p.columns))
	groups := make([]map[string]*report.Group, len(p.variables))
	for v := range groups {
		groups[v] = map[string]*report.Group{}
	}
	for index, b := range p.batches {
		file.Sampled += len(b.rows)
		for f, gaps := range b.gaps {
			file.Gaps[f].Empty += gaps.Empty
			file.Gaps[f].Placeholder += gaps.Placeholder
		}
		// known spares nearly every row a look-up by label.
		known := make([]*report.Group, len(b.labels)*len(groups))
		for k, i := range b.rows {
			row, kept := from.Set.RowAt(from.FirstBatch+index, i)
			isLinked := kept && linked(row)
			for v, place := range b.groups[k*len(groups):][:len(groups)] {
				slot := &known[int(place)*len(groups)+v]
				if *slot == nil {
					label := b.labels[place]
					*slot = cmp.Or(groups[v][label], &report.Group{Label: label})
					groups[v][label] = *slot
				}
				g := *slot
				if isLinked {
					g.Linked++
				} else {
					g.Unlinked++
				}
			}
		}
	}
	for v, variable := range p.variables {
		file.Variables = append(file.Variables,
			report.Variable{Name: variable.name, Groups: mergeCases(groups[v]), Unvetted: variable.unvetted})
	}
}

// mergeCases makes one group of labels that differ only in letter case.
func mergeCases(groups map[string]*report.Group) (merged []report.Group) {
	places := map[string]int{}
	for label, g := range groups {
		key := strings.ToLower(label)
		if label == "" {
			g.Label = report.MissingLabel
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
