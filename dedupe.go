package bloomlink

import (
	"context"

	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/rows"
)

// Clusters is the result of [Dedupe].
type Clusters struct {
	Summary    Summary
	clustering *resolve.Clustering
	// namers gives, for each row, the row whose id names its cluster.
	namers  []uint32
	workers int
}

// Dedupe finds the rows of one file that are the same person. The path "-" is standard input.
func Dedupe(ctx context.Context, path string, options Options) (*Clusters, error) {
	j, err := open(ctx, []string{path}, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	m, c, err := j.learn()
	if err != nil {
		return nil, err
	}
	edges, judge, err := j.weigh(c, m)
	if err != nil {
		return nil, err
	}
	clustering, err := resolve.Cluster(j.pool, judge, c.sets[0], edges, j.cutoff())
	if err != nil {
		return nil, err
	}
	result := &Clusters{Summary: j.summary(m, c), clustering: clustering, workers: j.pool.Workers}
	result.name(m)
	s := &result.Summary
	s.Threshold, s.FalseLinks, s.MissedLinks = clustering.Threshold, clustering.FalseLinks, clustering.MissedLinks
	s.finish(j.started)
	return result, nil
}

// name calls each cluster by the least of its ids, which does not depend on the order of the rows.
func (c *Clusters) name(m *Model) {
	set, file := c.clustering.Set, &c.Summary.Files[0]
	c.namers = make([]uint32, set.RowCount())
	var members []uint32
	for d := range uint32(set.Len()) {
		if c.clustering.Of(d) != d {
			continue
		}
		members = members[:0]
		for record := range c.clustering.Records(d) {
			members = append(members, set.Rows(record)...)
		}
		if len(members) == 1 || c.clustering.Vague[d] {
			for _, row := range members {
				c.namers[row] = row
			}
			if c.Summary.Clusters += len(members); c.clustering.Vague[d] && m.rules.Usable(set.Record(d)) {
				file.Ambiguous += len(members)
			}
			continue
		}
		namer := leastID(set, members)
		for _, row := range members {
			c.namers[row] = namer
		}
		c.Summary.Clusters++
		file.Linked += len(members)
	}
}

// leastID returns the row with the shortest id, and of those the first in alphabetical order, so that 9 comes before 10.
func leastID(set *rows.Set, members []uint32) uint32 {
	var least, id []byte
	var namer uint32
	for i, row := range members {
		label, number := set.Label(row)
		id = appendID(id[:0], label, number)
		if i == 0 || len(id) < len(least) || len(id) == len(least) && string(id) < string(least) {
			least, id, namer = id, least, row
		}
	}
	return namer
}
