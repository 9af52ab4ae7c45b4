package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/binding"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/register"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// grouping says which person each row of some files is.
type grouping struct {
	names   intern.Table
	people  []person
	ids     intern.List
	members []member
}

type member struct {
	file, person int32
	// previous is the person's member before this one, or -1.
	previous    int32
	probability float32
}

type person struct {
	last, rows int32
	// probability is that of the row that is least surely placed.
	probability float32
}

// add places a row with the person of some name.
func (g *grouping) add(file int, id, name []byte, probability float64) {
	n := g.names.Number(name)
	if int(n) == len(g.people) {
		g.people = append(g.people, person{last: -1, probability: 1})
	}
	p := &g.people[n]
	g.members = append(g.members, member{int32(file), n, p.last, float32(probability)})
	*p = person{g.ids.Append(id), p.rows + 1, min(p.probability, float32(probability))}
}

func readGrouping(ctx context.Context, file *linkfile.Clusters, sources []string) (*grouping, error) {
	g := new(grouping)
	file.Names = &g.names
	return g, file.EachOf(ctx, sources, func(source int, m linkfile.Member) error {
		g.add(source, m.ID, m.Cluster, m.Probability)
		return nil
	})
}

func groupingOf(ctx context.Context, r *register.Register, sources []string) (*grouping, error) {
	g := new(grouping)
	return g, r.Export(ctx, "", "")(func(m *register.Member) error {
		g.add(slices.Index(sources, m.Source), m.ID, m.Person, float64(m.Probability))
		return nil
	})
}

func (g *grouping) row(m int32) binding.Row {
	return binding.Row{File: int(g.members[m].file), ID: string(g.ids.At(m))}
}

// The most rows that a case shows of the person, and of someone like them.
const mostOwnRows, mostOtherRows = 20, 5

// rowsOf returns so many of a person's rows: the surest, which the others are compared with, then the least sure.
func (g *grouping) rowsOf(n int32, most int) (shown []binding.Row) {
	var members []int32
	for m := g.people[n].last; m >= 0; m = g.members[m].previous {
		members = append(members, m)
	}
	slices.SortFunc(members, func(x, y int32) int {
		return cmp.Or(cmp.Compare(g.members[y].probability, g.members[x].probability), cmp.Compare(x, y))
	})
	for _, m := range slices.Delete(members, 1, 1+max(len(members)-most, 0)) {
		shown = append(shown, g.row(m))
	}
	return shown
}

// shortlist returns n people: the least sure, or else some at random. It passes over those who are surely alone.
func (g *grouping) shortlist(n int, doubtful bool) (chosen []int32) {
	const sure = 0.99
	var list shortlist
	for number, p := range g.people {
		rank := 0.0
		if doubtful {
			rank = float64(p.probability)
		}
		if p.rows > 1 || p.probability < sure {
			list.add([2][]byte{g.names.Key(int32(number))}, rank, n)
		}
	}
	for _, t := range list.best(n) {
		number, _ := g.names.Find([]byte(t.ids[0]))
		chosen = append(chosen, number)
	}
	return chosen
}

func (g *grouping) witnesses(path string) binding.Witnesses {
	w := binding.Witnesses{Path: path}
	for _, p := range g.people {
		if p.rows > 1 && w.Wants(float64(p.probability)) {
			w.Pairs = append(w.Pairs, [2]binding.Row{g.row(p.last), g.row(g.members[p.last].previous)})
		}
	}
	return w
}

// choosePeople returns up to n people of the grouping at a path, each with the one who is most like them,
// if anyone is. Nobody is in two cases, so that the decisions of a review cannot contradict each other.
func choosePeople(
	pool parallel.Pool, g *grouping, path string, files binding.Files, n int, doubtful bool,
) (Sample, error) {
	// Some will have been shown beside another, or have one row and nobody like them.
	chosen := g.shortlist(2*n+spare, doubtful)
	own := make([][]binding.Row, len(chosen))
	for i, number := range chosen {
		own[i] = g.rowsOf(number, mostOwnRows)
	}
	alike, err := findLookAlikes(pool, files, own)
	if err != nil {
		return Sample{}, err
	}
	personOf, shown := g.peopleOf(slices.Concat(alike...)), map[int32]bool{}
	sample := Sample{witnesses: g.witnesses(path), ofPeople: true, doubtful: doubtful}
	for i, number := range chosen {
		if shown[number] || len(sample.Cases) == n {
			continue
		}
		c, rows := Case{Rows: own[i], Own: len(own[i])}, g.people[number].rows
		for _, row := range alike[i] {
			if other, listed := personOf[row]; listed && other != number && !shown[other] {
				c.Rows, rows = append(c.Rows, g.rowsOf(other, mostOtherRows)...), rows+g.people[other].rows
				shown[other] = true
				break
			}
		}
		if c.Omitted = int(rows) - len(c.Rows); len(c.Rows) > 1 {
			sample.Cases, shown[number] = append(sample.Cases, c), true
		}
	}
	if len(sample.Cases) == 0 {
		return sample, fmt.Errorf("%s has nothing to review: every person has one row, and none is in doubt", path)
	}
	return sample, nil
}

// peopleOf returns the person of each of some rows.
func (g *grouping) peopleOf(rows []binding.Row) map[binding.Row]int32 {
	var ids intern.Table
	for _, row := range rows {
		ids.Number([]byte(row.ID))
	}
	people := map[binding.Row]int32{}
	for m := range int32(len(g.members)) {
		if _, wanted := ids.Find(g.ids.At(m)); wanted {
			people[g.row(m)] = g.members[m].person
		}
	}
	return people
}
