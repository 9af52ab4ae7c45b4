package register

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/register/people"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/table"
)

// linker links a table to each source of a register in turn, and lets the people compete for its rows.
type linker struct {
	*Register
	decider *probabilistic.Decider
	spec    source.Spec
	// side is the register's place among the two paths.
	side int

	// claims has the best link of each row of the table, by its number, to each person.
	claims map[int]map[people.ID]engine.Link
	ids    map[int]string
	result engine.Result
	// linked counts the links to rows.
	linked int
}

// Link links the rows of a table to the people of a register, which is one of the two paths of the spec.
// It changes nothing. Each source takes a config of its own from newConfig.
func Link(
	d *probabilistic.Decider, spec source.Spec, side int, newConfig func() (*schema.Config, error),
) (*engine.Result, error) {
	r, err := Open(spec.Paths[side])
	if err != nil {
		return nil, err
	}
	defer r.Close()
	// The table is opened once, since it may be a stream.
	path := spec.Paths[1-side]
	if spec.Openers[path] == nil && store.Exists(path) {
		return nil, fault.Option("%s: a register is linked to a table, not to an index or a register; "+
			"give a file", path)
	}
	file, err := spec.OpenTable(path, spec.Reading.For(1-side, 2))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	spec.Openers[path] = func(string, table.Options) (*table.File, error) { return file, nil }
	spec.Register = r.files
	l := &linker{Register: r, decider: d, spec: spec, side: side}
	l.claims, l.ids = map[int]map[people.ID]engine.Link{}, map[int]string{}
	var unfit error
	for number, t := range r.files.Sources {
		if t.Rows() == 0 {
			continue
		}
		if l.spec.Config, err = newConfig(); err != nil {
			return nil, err
		}
		supplier, err := l.open(number)
		if errors.Is(err, fault.ErrDamaged) {
			return nil, err
		} else if err != nil {
			unfit = cmp.Or(unfit, err)
			l.result.Warnings = append(l.result.Warnings, fmt.Sprintf("the source %s was left out: %v", t.Name, err))
			continue
		}
		if err := l.linkSource(number, supplier); err != nil {
			return nil, err
		}
	}
	if err := d.Job.Pool.Context.Err(); err != nil || l.result.Sources == nil {
		return nil, cmp.Or(err, unfit, fmt.Errorf("%s: the register has no rows; add some first", r.files.Dir))
	}
	return &l.result, l.settle()
}

// open returns an error if the table and a source have too little in common.
func (l *linker) open(number int) (*index.Supplier, error) {
	spec := l.spec
	spec.Source = l.files.Sources[number]
	spec.Config.Missing = append(spec.Config.Missing, l.Config.Missing...)
	spec.Config.Nicknames = append(spec.Config.Nicknames, l.Config.Nicknames...)
	supplier, err := index.OpenSupplier(l.decider.Job, spec, nil, false)
	if err != nil {
		return nil, err
	}
	return supplier, supplier.Tables.Schema.CheckTellsSiblingsApart()
}

// linkSource adds the claims of one source's people.
func (l *linker) linkSource(number int, supplier *index.Supplier) error {
	r, err := engine.Run(l.decider.Job, supplier, l.decider)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(r)
	stored, own := r.Sources[l.side], r.Sources[1-l.side]
	reader := index.NewReader(l.files, l.files.Sources[number])
	for _, link := range r.Links {
		serial, _, err := reader.Serial(stored.AppendID(nil, link.Rows[l.side]))
		if err != nil {
			return err
		}
		found, err := l.Find(people.Place{Source: uint32(number), Serial: serial})
		if err != nil {
			return err
		}
		_, row := own.Set.Label(link.Rows[1-l.side])
		if l.claims[row] == nil {
			l.claims[row], l.ids[row] = map[people.ID]engine.Link{}, own.ID(link.Rows[1-l.side])
		}
		known := l.claims[row][found.Person]
		if cmp.Or(cmp.Compare(link.Probability, known.Probability), cmp.Compare(link.Weight, known.Weight)) > 0 {
			l.claims[row][found.Person] = link
		}
	}
	sum := &l.result
	if sum.Sources == nil || own.Usable > sum.Sources[1-l.side].Usable {
		sum.Sources, sum.Basis, sum.Threshold = r.Sources, r.Basis, r.Threshold
	}
	for _, warning := range r.Warnings {
		sum.Warnings = append(sum.Warnings, "with the source "+l.files.Sources[number].Name+": "+warning)
	}
	sum.Compared, l.linked = sum.Compared+r.Compared, l.linked+r.Linked
	sum.MissedLinks, sum.UnfoundLinks = sum.MissedLinks+r.MissedLinks, sum.UnfoundLinks+r.UnfoundLinks
	return nil
}

// winner returns the person with the best claim to a row, unless that is a tie.
// The probability of the link allows for the rivals.
func winner(claims map[people.ID]engine.Link) (person people.ID, link engine.Link) {
	const leastDoubt = 1e-7 // what a probability of 1 may stand for
	total, best := 1.0, 0.0
	for _, claimant := range slices.Sorted(maps.Keys(claims)) {
		probability := float64(claims[claimant].Probability)
		odds := probability / max(1-probability, leastDoubt)
		if total += odds; odds > best {
			person, link, best = claimant, claims[claimant], odds
		} else if odds == best {
			person = 0
		}
	}
	if len(claims) > 1 {
		link.Probability = float32(best / total)
	}
	return person, link
}

// settle fills in the links, and makes people the rows of the register's side.
func (l *linker) settle() (err error) {
	r := &l.result
	var ids []string
	var persons []people.ID
	for _, row := range slices.Sorted(maps.Keys(l.claims)) {
		if person, link := winner(l.claims[row]); person != 0 && float64(link.Probability) >= r.Threshold {
			link.Rows[1-l.side] = uint32(len(ids))
			r.Links, ids, persons = append(r.Links, link), append(ids, l.ids[row]), append(persons, person)
			r.FalseLinks += 1 - float64(link.Probability)
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(persons)))
	for i, person := range persons {
		place, _ := slices.BinarySearch(distinct, person)
		r.Links[i].Rows[l.side] = uint32(place)
	}
	slices.SortStableFunc(r.Links, func(x, y engine.Link) int { return cmp.Compare(x.Rows[0], y.Rows[0]) })
	// People are taken to be missed at the rate that rows are.
	share := float64(max(len(ids), 1)) / float64(max(l.linked, 1))
	r.Linked, r.MissedLinks, r.UnfoundLinks = len(ids), r.MissedLinks*share, r.UnfoundLinks*share

	stored, own, j := r.Sources[l.side], r.Sources[1-l.side], l.decider.Job
	stored.Rows, stored.Usable, stored.Linked, stored.Ambiguous = l.People, l.People, len(distinct), 0
	own.Linked, own.Ambiguous, stored.Repeats = len(ids), len(l.claims)-len(ids), false
	stored.Columns = []source.Column{{Header: "person", Role: string(schema.RoleID)}}
	appendPerson := func(id []byte, row int) []byte { return distinct[row].Append(id) }
	if stored.Set, err = rows.Named(j.Pool, len(distinct), 0, appendPerson); err != nil {
		return err
	}
	own.Set, err = rows.Named(j.Pool, len(ids), 0, func(id []byte, row int) []byte { return append(id, ids[row]...) })
	r.Account(j)
	return err
}
