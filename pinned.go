package bloomlink

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/rows"
)

// pinned is the pairs that the user named. Their rows are kept whether or not the search finds them.
type pinned struct {
	pairs []pin
	// rows gives, for the held file and the probing one, the place of each named id in its Set.
	rows [2]map[string]uint32
}

type pin struct {
	linkfile.Label
	// source says where the pair was named.
	source string
}

const unseen = ^uint32(0)

func (j *job) pin(source string, label linkfile.Label) {
	j.pinned.pairs = append(j.pinned.pairs, pin{label, source})
	for side, id := range label.IDs {
		if j.pinned.rows[j.place(side)] == nil {
			j.pinned.rows[j.place(side)] = map[string]uint32{}
		}
		j.pinned.rows[j.place(side)][id] = unseen
	}
}

// mayBePinned is true of every probing row that goes by its number, which is not known while it streams past.
func (j *job) mayBePinned(label rows.Label) bool {
	_, named := j.pinned.rows[1][string(label.ID())]
	return named || len(label.ID()) == 0
}

// findPinned finds the named rows among those that the search kept.
func (j *job) findPinned(c *candidates) error {
	var id []byte
	for place, wanted := range j.pinned.rows {
		for row := uint32(0); len(wanted) > 0 && int(row) < c.sets[place].RowCount(); row++ {
			label, number := c.sets[place].Label(row)
			id = appendID(id[:0], label, number)
			if wanted[string(id)] == unseen {
				wanted[string(id)] = row
			}
		}
	}
	for _, p := range j.pinned.pairs {
		for side, id := range p.IDs {
			if j.pinned.rows[j.place(side)][id] == unseen {
				return fmt.Errorf("%s%s has no row with the id %q; check the id, and that the files are in the same order as the ids", p.source, j.readers[side].File.Path, id)
			}
		}
	}
	return nil
}

// pinnedRows returns a pair's rows, held first.
func (j *job) pinnedRows(p *pin) [2]uint32 {
	return [2]uint32{j.pinned.rows[0][p.IDs[j.held.Side]], j.pinned.rows[1][p.IDs[j.probing.Side]]}
}

func (j *job) pinnedEdge(c *candidates, p *pin) model.Edge {
	rows := j.pinnedRows(p)
	return model.Edge{X: c.sets[0].RecordOf(rows[0]), Y: c.sets[1].RecordOf(rows[1])}
}

func hasEdge(edges []model.Edge, wanted model.Edge) bool {
	return slices.ContainsFunc(edges, func(edge model.Edge) bool { return edge.X == wanted.X && edge.Y == wanted.Y })
}
