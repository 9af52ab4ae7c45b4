package register

import (
	"encoding/json"
	"slices"

	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// training says what the saved model was trained on.
type training struct {
	// Sources has the number of each of the schema's files, and SourceRows how many rows each had.
	Sources    []int `json:"Sources"`
	SourceRows []int `json:"SourceRows"`
	Rows       int   `json:"Rows"`
	People     int   `json:"People"`
	// Prior is the odds that a pair of those rows was one person.
	Prior float64 `json:"Prior"`
}

// saved is what the model's file holds.
type saved struct {
	schema *schema.Schema
	model  *trained.Model
}

func (r *Register) loadModel() (*saved, error) {
	sections, err := r.attachment(modelFile)
	if err != nil {
		return nil, err
	}
	m := new(saved)
	if len(sections) != 2 || json.Unmarshal(sections[0], &m.schema) != nil {
		return nil, r.damaged()
	}
	m.model, err = trained.Decode(sections[1])
	return m, err
}

// Model returns the register's model, the schema that it compares by, and the source of each of the
// schema's files. All are nil if the register has no rows.
func (r *Register) Model() (_ *trained.Model, _ *schema.Schema, sources []int, _ error) {
	if r.Training == nil {
		return nil, nil, nil, nil
	}
	m, err := r.loadModel()
	if err != nil {
		return nil, nil, nil, err
	}
	return m.model, m.schema, r.Training.Sources, nil
}

func (c *change) saveModel(m *saved) error {
	for _, layout := range m.schema.Files {
		for i := range layout.Columns {
			layout.Columns[i].Reason = "" // it may quote a value
		}
	}
	layouts, err := json.Marshal(m.schema)
	if err != nil {
		return err
	}
	weights, err := m.model.Encode()
	if err != nil {
		return err
	}
	return c.attach(modelFile, layouts, weights)
}

const (
	// A batch of more than one in largeBatch of the rows costs less by a scan than by look-ups.
	largeBatch = 8
	// Twice as many rows teach a model little more than enoughRows did, or than enoughSourceRows did of a source.
	enoughRows, enoughSourceRows = 100_000, 1000
)

// outgrown reports whether the change's rows call for a new model, and so for a scan of all rows.
func (c *change) outgrown() bool {
	was, rows := c.Training, c.Rows()
	large := (c.update.Added+c.update.Replaced)*largeBatch >= rows
	if was == nil || large || was.Rows < enoughRows && rows >= 2*was.Rows {
		return true
	}
	for number, t := range c.files.Sources {
		had := 0
		if side := slices.Index(was.Sources, number); side >= 0 {
			had = was.SourceRows[side]
		}
		if had < enoughSourceRows && t.Rows() > 2*had {
			return true
		}
	}
	return false
}

// odds returns the prior odds of a pair, and the population to weigh it by, now that the register has
// grown. The odds follow the share of pairs that are one person, and those of relatives move with them.
func (was *training) odds(rows, people int) (prior float64, population int) {
	density := func(rows, people int) float64 {
		const pseudoRepeats = 5
		n := float64(rows + model.LeastPopulation)
		return float64(rows-people+pseudoRepeats) / (n * n)
	}
	factor := density(rows, people) / density(was.Rows, was.People)
	return was.Prior * factor, int(float64(was.Rows) / factor)
}

// reindex makes the index of each source read its columns as the model does, where that reads more of them
// or reads them otherwise. So a source that began with a few rows is not stuck with what those showed.
func (c *change) reindex(s *schema.Schema) error {
	for side, number := range c.Training.Sources {
		t := c.files.Sources[number]
		serves := func(indexed, compared schema.Column) bool {
			return compared.Field == "" || indexed.Role == compared.Role && indexed.DateOrder == compared.DateOrder &&
				indexed.SurnameFirst == compared.SurnameFirst && indexed.Female == compared.Female
		}
		if slices.EqualFunc(t.Schema.Files[0].Columns, s.Files[side].Columns, serves) {
			continue
		}
		t.Schema = index.NewTable(t.Name, s, side, t.Settings).Schema
		if err := index.NewEditor(c.job, c.writer, t).Reindex(); err != nil {
			return err
		}
	}
	return nil
}
