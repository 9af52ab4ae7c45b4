package shard

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// RememberOrigin notes in a model the tables that it was just trained on, if shards can use that.
func RememberOrigin(m *trained.Model, t *source.Tables) (err error) {
	m.Origin = nil // that of a saved model may not go with the new plan
	// The checksum of a few rows would confirm a guess at them.
	if !t.Within() && t.Held.Rows >= frequency.MinCount {
		m.Origin, err = describe(t)
	}
	return err
}

// describe returns the origin of two tables that have been surveyed.
func describe(t *source.Tables) (_ *trained.Origin, err error) {
	origin := &trained.Origin{Config: digest(t.Config)}
	for i, reader := range t.Readers {
		columns := slices.Clone(t.Schema.Files[i].Columns)
		for c := range columns {
			columns[c].Header, columns[c].Reason = "", ""
		}
		origin.Layouts[i].Columns = columns
		if origin.Charts[i], err = reader.File.Chart(frequency.MinCount); err != nil {
			return nil, err
		}
	}
	return origin, nil
}

// openAsTrained opens two tables. If the model was trained on them, it reads none of
// their rows, and returns the model's own origin. Otherwise it surveys them.
func openAsTrained(j *job.Job, spec source.Spec, m *trained.Model) (*source.Tables, *trained.Origin, error) {
	spec.Config.Training = m.Training()
	origin := cmp.Or(m.Origin, new(trained.Origin))
	t, err := source.OpenUnread(j, spec, origin.Charts[:])
	if err != nil {
		return nil, nil, err
	}
	if isOrigin(t, origin) {
		err = adoptOrigin(t, m)
	} else if err = t.Infer(); err == nil {
		origin, err = describe(t)
	}
	if err != nil {
		t.Close()
		return nil, nil, err
	}
	return t, origin, nil
}

func isOrigin(t *source.Tables, origin *trained.Origin) bool {
	for i, reader := range t.Readers {
		if !reader.File.Charted() || len(reader.File.Header) != len(origin.Layouts[i].Columns) {
			return false
		}
		if origin.Layouts[i].ID() < 0 && !origin.Charts[i].KeepsBlank { // an older model counted rows otherwise
			return false
		}
	}
	return origin.Config == digest(t.Config)
}

// adoptOrigin gives tables the schema and the counts of rows that a model remembers.
func adoptOrigin(t *source.Tables, m *trained.Model) error {
	s := &schema.Schema{Fields: m.Rules.Fields, Nicknames: t.Config.Nicknames, Missing: t.Config.Missing}
	for i, reader := range t.Readers {
		columns := slices.Clone(m.Origin.Layouts[i].Columns)
		for c, header := range reader.File.Header {
			columns[c].Header, columns[c].Reason = header, "as in training"
		}
		s.Files = append(s.Files, schema.Layout{Columns: columns})
		reader.Rows = m.Origin.Charts[i].Rows()
		if m.Origin.Charts[i].KeepsBlank {
			reader.File.KeepBlankRows()
		}
	}
	return t.Adopt(s)
}

// digest stands for a value of strings, numbers and their like.
func digest(value any) string {
	content, _ := json.Marshal(value) // those always encode
	return fmt.Sprintf("%x", sha256.Sum256(content))
}
