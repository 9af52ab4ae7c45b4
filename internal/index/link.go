package index

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/trained"
)

const (
	// Look-ups pay if an index has leastLookedUp rows, and lookUpRatio times those of the other table.
	leastLookedUp, lookUpRatio = 50_000, 10
	// checkedRows is how many stored rows show whether a job cleans them as the index did.
	checkedRows = 500
)

// Supplier is the [engine.Supplier] for two tables. If one is an index and the other is small, it
// looks the small one's rows up, and package pairing then sees only the stored rows that they found.
// A sample of the stored rows stands in for them all until then.
type Supplier struct {
	pairing.Supplier
	// ix is nil if both tables are to be scanned.
	ix     *Index
	stored *rows.Reader
	sample *table.File
}

// OpenSupplier opens two tables and infers their schema. It looks nothing up if told to scan.
func OpenSupplier(j *job.Job, spec source.Spec, saved *trained.Model, scan bool) (*Supplier, error) {
	t, err := source.OpenUnread(j, spec, nil)
	if err != nil {
		return nil, err
	}
	s := &Supplier{Supplier: pairing.Supplier{Tables: t, Saved: saved}}
	if !scan {
		err = s.inferFromSample(spec)
	}
	if err == nil && s.ix == nil {
		err = s.infer()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close releases the tables.
func (s *Supplier) Close() {
	s.dropIndex()
	s.Tables.Close()
}

func (s *Supplier) dropIndex() {
	if s.ix != nil {
		s.ix.Close()
		s.ix = nil
	}
}

func (s *Supplier) infer() error {
	s.Tables.Samples = nil
	return s.Tables.Infer()
}

// inferFromSample leaves the index open if look-ups can serve the job.
func (s *Supplier) inferFromSample(spec source.Spec) (err error) {
	t := s.Tables
	small, stored := t.Readers[0], t.Readers[1]
	if small.File.Size > stored.File.Size {
		small, stored = stored, small
	}
	if !stored.Stored {
		return nil
	}
	if spec.Source != nil {
		s.ix, err = View(spec.Register, spec.Source)
	} else {
		s.ix, err = Open(stored.File.Path)
	}
	if err != nil {
		return err
	}
	smallRows, _, err := rows.Survey(t.Job.Pool, small.File)
	outdated := slices.ContainsFunc(s.ix.segments, func(s *segment) bool { return s.outdated })
	if err != nil || s.ix.Rows < max(leastLookedUp, lookUpRatio*smallRows) || outdated {
		s.dropIndex()
		return err
	}
	reader := s.ix.NewReader()
	if s.sample, err = reader.Table(reader.Sample(min(trained.SampleSize(s.ix.Rows), segmentSample))); err != nil {
		return err
	}
	s.stored = stored
	if err := s.reading(s.sample, s.infer); err != nil {
		return err
	}
	// The rows of one person are read together, wherever they lie.
	if t.Schema.Files[stored.Side].PersonID() >= 0 {
		s.dropIndex()
		return nil
	}
	stored.Rows = s.ix.Rows
	return t.Adopt(t.Schema)
}

// reading runs some work during which the index has only the rows of a file.
func (s *Supplier) reading(file *table.File, work func() error) error {
	whole := s.stored.File
	defer func() { s.stored.File = whole }()
	s.stored.File = file
	return work()
}

// Candidates implements [engine.Supplier].
func (s *Supplier) Candidates(request engine.Request) (*engine.Candidates, error) {
	if s.ix == nil {
		return s.Supplier.Candidates(request)
	}
	m, samples, err := s.prepare(request)
	if err != nil {
		return nil, err
	}
	alike, err := s.cleansAlike(m)
	if err == nil && !alike {
		s.dropIndex()
		if err = s.infer(); err == nil {
			return s.Supplier.Candidates(request)
		}
	}
	if err != nil {
		return nil, err
	}
	found, err := s.lookUp(m, request.Pins)
	if err != nil {
		return nil, err
	}
	var c *engine.Candidates
	err = s.reading(found, func() (err error) {
		c, err = s.SearchBy(m, samples, request)
		return err
	})
	if err == nil {
		c.Probing.Usable = usableRows(m, samples[s.stored.Side], s.ix.Rows)
	}
	return c, err
}

// prepare returns the model and the samples, as a scan would but for the smaller sample of the index.
func (s *Supplier) prepare(request engine.Request) (*trained.Model, []rows.Sample, error) {
	drawn := rows.Reader{File: s.sample, Schema: s.stored.Schema, Side: s.stored.Side, Stored: true}
	pool := s.Tables.Job.Pool
	var err error
	if drawn.Rows, _, err = s.sample.Survey(pool.Context, pool.Workers, 0); err != nil {
		return nil, nil, err
	}
	sample, err := drawn.Sample(pool, drawn.Rows, func(int) {})
	if err != nil {
		return nil, nil, err
	}
	sample.Distinct = sample.Distinct * s.ix.Rows / drawn.Rows
	sampled := s.Supplier
	sampled.ProbingSample = &sample
	return sampled.Prepare(request)
}

// usableRows estimates from a sample how many of all the rows a link could rest on.
func usableRows(m *trained.Model, sample rows.Sample, all int) int {
	usable, drawn := 0, 0
	for i, record := range sample.Records {
		if drawn += sample.Rows[i]; m.Rules.Usable(record) {
			usable += sample.Rows[i]
		}
	}
	return all * usable / max(drawn, 1)
}

// cleansAlike reports whether the job reads the stored rows as the index did when it made its keys. It may
// not, if it has a config of its own or has learned to recode a column. A few rows differ by their placeholders.
func (s *Supplier) cleansAlike(m *trained.Model) (bool, error) {
	t, side, serials := s.Tables, s.stored.Side, s.ix.NewReader().Sample(checkedRows)
	own, err := s.ix.Records(t.Job.Pool, s.ix.table.Schema, 0, serials)
	if err != nil {
		return false, err
	}
	joint, err := s.ix.Records(t.Job.Pool, t.Schema, side, serials)
	if err != nil {
		return false, err
	}
	places, differing := s.ix.fieldsIn(t.Schema, side), 0
	for f, field := range t.Schema.Fields {
		if field.Kind.IsName() && !slices.Contains(places, f) {
			return false, nil
		}
	}
	for i := range own {
		record := frequency.Blank(m.Rules.Frequencies, joint[i])
		for f, place := range places {
			if place >= 0 && len(record.Field(place)) > 0 && !slices.Equal(record.Field(place), own[i].Field(f)) {
				differing++
				break
			}
		}
	}
	return 50*differing <= len(own), nil
}

// lookUp returns the stored rows that are candidates of the small table's, or are pinned.
func (s *Supplier) lookUp(m *trained.Model, pins []engine.Pin) (*table.File, error) {
	t, reader := s.Tables, s.ix.NewReader()
	small, err := t.Collect(t.Held, m.Rules.Frequencies, rows.ByContent, "looking up")
	if err != nil {
		return nil, err
	}
	records := make([]clean.Record, small.Len())
	for d := range records {
		records[d] = small.Record(uint32(d))
	}
	pairs, err := s.ix.LookUp(t.Job.Pool, t.Schema, s.stored.Side, records)
	if err != nil {
		return nil, err
	}
	serials := reader.Sample(checkedRows)[:1] // a table has at least one row
	for _, pair := range pairs {
		serials = append(serials, pair.Serial)
	}
	for _, pin := range pins {
		serial, found, err := reader.Serial([]byte(pin.IDs[s.stored.Side]))
		if err != nil {
			return nil, err
		}
		if found {
			serials = append(serials, serial)
		}
	}
	slices.Sort(serials)
	return reader.Table(slices.Compact(serials))
}
