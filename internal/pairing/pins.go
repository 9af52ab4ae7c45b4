package pairing

import (
	"fmt"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/record/rows"
)

// pins finds the rows of the pairs that the user named.
type pins struct {
	list []engine.Pin
	// rowOf gives, for each source, the row in its Set of each named id.
	rowOf []map[string]uint32
}

const unseen = ^uint32(0)

func newPins(list []engine.Pin, sources int) pins {
	p := pins{list, make([]map[string]uint32, sources)}
	for i := range p.rowOf {
		p.rowOf[i] = map[string]uint32{}
		for _, pin := range list {
			p.rowOf[i][pin.IDs[i]] = unseen
		}
	}
	return p
}

// mayName is also true of every row that goes by its number, which is not known while it streams past.
func (p *pins) mayName(s *engine.Source, label rows.Label) bool {
	_, named := p.rowOf[s.Index][string(label.ID())]
	return named || len(label.ID()) == 0
}

// locate finds the named rows among those that the search kept, and sets Pinned.
func (p *pins) locate(c *engine.Candidates) error {
	if len(p.list) == 0 {
		return nil
	}
	var id []byte
	for i, s := range c.Sources {
		for row := range uint32(s.Set.RowCount()) {
			id = s.AppendID(id[:0], row)
			if p.rowOf[i][string(id)] == unseen {
				p.rowOf[i][string(id)] = row
			}
		}
	}
	for _, pin := range p.list {
		var pair [2]uint32
		for i, s := range c.Sources {
			row := p.rowOf[i][pin.IDs[i]]
			if row == unseen {
				return fmt.Errorf("%s%s has no row with the id %q; check the id, "+
					"and that the files are in the same order as the ids", pin.Where, s.Path, pin.IDs[i])
			}
			pair[c.End(s)] = row
		}
		c.Pinned = append(c.Pinned, pair)
	}
	return nil
}
