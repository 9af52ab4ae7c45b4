package register

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/binding"
	"github.com/bloomlink/bloomlink/internal/evaluate"
	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Tables opens the sources as tables, with the schema that the register compares by. The caller must close them.
func (r *Register) Tables(j *job.Job) (*source.Tables, error) {
	if r.Training == nil {
		return nil, fmt.Errorf("%s: the register has no rows; add some with bloomlink.AddToRegister", r.files.Dir)
	}
	m, err := r.loadModel()
	if err != nil {
		return nil, err
	}
	t, err := r.openSources(j, r.Training.Sources, func(number int) (*table.File, error) {
		return index.Whole(r.files, r.files.Sources[number]), nil
	})
	if err != nil {
		return nil, err
	}
	for side, number := range r.Training.Sources {
		t.Readers[side].Rows = r.files.Sources[number].Rows()
	}
	if err := t.Adopt(m.schema); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// checkLabels refuses labels that were made for other rows. It looks their rows up, and scans nothing.
func (c *change) checkLabels(labels []linkfile.Label, readers []*index.Reader) error {
	if c.Training == nil {
		return nil
	}
	t, err := c.Tables(c.job)
	if err != nil {
		return err
	}
	defer t.Close()
	files, found := t.Files(), binding.Cells{}
	for _, row := range files.Labelled(labels) {
		if row.File < 0 {
			continue
		}
		reader := readers[c.Training.Sources[row.File]]
		serial, stored, err := reader.Serial([]byte(row.ID))
		if err != nil {
			return err
		}
		if !stored {
			continue
		}
		cells, err := reader.Cells(serial)
		if err != nil {
			return err
		}
		found[row] = nil
		for _, cell := range cells {
			found[row] = append(found[row], slices.Clone(cell))
		}
	}
	return files.VerifyLabels(labels, found)
}

// Clustering returns the people of the register, to be measured. The tables are those of [Register.Tables].
func (r *Register) Clustering(t *source.Tables) (*evaluate.Clustering, error) {
	clustering := evaluate.NewClustering(r.files.Dir, t.Files())
	return clustering, r.Export(t.Job.Pool.Context, "", "")(func(m *Member) error {
		clustering.Add(slices.Index(t.Names, m.Source), m.ID, m.Person)
		return nil
	})
}
