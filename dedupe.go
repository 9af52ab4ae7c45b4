package bloomlink

import (
	"context"
	"sync"

	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Clusters is the result of [Dedupe].
type Clusters struct {
	Summary    Summary
	clustering *resolve.Clustering
	placings   []placing
	workers    int
}

// placing is where a row ended up. namer is the row whose id names its cluster.
type placing struct {
	namer       uint32
	probability float32
}

// Dedupe finds the rows of one file that are the same person. The path "-" is standard input.
func Dedupe(ctx context.Context, path string, options Options) (_ *Clusters, err error) {
	j, err := open(ctx, []string{path}, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	defer j.budget()(&err)
	m, clusters, err := j.dedupe(j.cutoff())
	if err != nil {
		return nil, err
	}
	return clusters, j.reportDedupe(clusters, m)
}

func (j *job) dedupe(cutoff resolve.Cutoff) (*Model, *Clusters, error) {
	m, c, err := j.learn()
	if err != nil {
		return nil, nil, err
	}
	edges, judge, err := j.weigh(c, m)
	if err != nil {
		return nil, nil, err
	}
	clustering, err := resolve.Cluster(j.pool, judge, c.sets[0], edges, cutoff)
	if err != nil {
		return nil, nil, err
	}
	result := &Clusters{Summary: j.summary(m, c), clustering: clustering, workers: j.pool.Workers}
	if err := result.place(j.pool, m); err != nil {
		return nil, nil, err
	}
	s := &result.Summary
	s.Threshold, s.FalseLinks, s.MissedLinks = clustering.Threshold, clustering.FalseLinks, clustering.MissedLinks
	s.finish(j.started)
	return m, result, nil
}

// place calls each cluster by the least of its ids, which does not depend on the order of the rows.
func (c *Clusters) place(pool parallel.Pool, m *Model) error {
	set, file := c.clustering.Set, &c.Summary.Files[0]
	c.placings = memory.Make[placing](pool.Space, set.RowCount())
	var mutex sync.Mutex
	return pool.Ranges(set.Len(), searchPiece, func(_, lo, hi int) {
		var members []uint32
		clusters, linked, ambiguous := 0, 0, 0
		for person := uint32(lo); person < uint32(hi); person++ {
			if c.clustering.Of(person) != person {
				continue
			}
			members = members[:0]
			for record := range c.clustering.Records(person) {
				for _, row := range set.Rows(record) {
					members, c.placings[row] = append(members, row), placing{row, float32(c.clustering.Probability(record))}
				}
			}
			if vague := c.clustering.Vague[person]; vague || len(members) == 1 {
				clusters += len(members)
				if c.clustering.Torn[person] || vague && m.rules.Usable(set.Record(person)) {
					ambiguous += len(members)
				}
				continue
			}
			namer := leastID(set, members)
			for _, row := range members {
				c.placings[row].namer = namer
			}
			clusters, linked = clusters+1, linked+len(members)
		}
		mutex.Lock()
		defer mutex.Unlock()
		c.Summary.Clusters, file.Linked, file.Ambiguous = c.Summary.Clusters+clusters, file.Linked+linked, file.Ambiguous+ambiguous
	})
}

// leastID returns the row with the shortest id, and of those the first in alphabetical order, so that 9 comes before 10.
func leastID(set *rows.Set, members []uint32) uint32 {
	var buffers [2][32]byte
	least, id := buffers[0][:0], buffers[1][:0]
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
