package bloomlink

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/framing"
)

var modelFormat = framing.Format{Name: "model", Version: 1}

// savedModel is the JSON inside a model file.
type savedModel struct {
	Fields      []schema.Field
	Frequencies []frequency.Field
	Features    []compare.Feature
	Plan        *blocking.Plan
	Weights     *model.Model
	Objection   string
	Idle        []bool         `json:",omitempty"`
	Source      *source        `json:",omitempty"`
	Sealed      []sealed.Field `json:",omitempty"`
}

// WriteTo saves the model.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	file, err := m.encode()
	if err != nil {
		return 0, err
	}
	n, err := w.Write(file)
	return int64(n), err
}

func (m *Model) encode() ([]byte, error) {
	content, err := json.Marshal(savedModel{m.rules.Fields, m.rules.Frequencies, m.rules.Features, m.plan, m.weights, m.objection, m.idle, m.source, m.sealed})
	return modelFormat.Wrap(content), err
}

// maxModelBytes is far above any model, and keeps a wrong path from filling the memory.
const maxModelBytes = 256 << 20

// LoadModel reads a model that [Model.WriteTo] saved.
func LoadModel(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the model: %w", err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxModelBytes))
	if err != nil {
		return nil, fmt.Errorf("cannot read the model: %w", err)
	}
	m, err := decodeModel(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; make one with train", path, err)
	}
	return m, nil
}

func decodeModel(file []byte) (*Model, error) {
	content, err := modelFormat.Unwrap(file)
	if err != nil {
		return nil, err
	}
	var saved savedModel
	if err := json.Unmarshal(content, &saved); err != nil {
		return nil, err
	}
	m := &Model{
		rules: compare.Rules{Fields: saved.Fields, Frequencies: saved.Frequencies, Features: saved.Features},
		plan:  saved.Plan, weights: saved.Weights, objection: saved.Objection, idle: saved.Idle, source: saved.Source, sealed: saved.Sealed,
	}
	searches := m.sealed != nil || m.rules.Restore() && m.plan != nil && m.plan.Valid(saved.Fields)
	if !searches || m.sealed != nil && m.source != nil || len(m.idle) > len(saved.Fields) || m.weights == nil || !m.weights.Valid(saved.Features) {
		return nil, errors.New("the parts of this model do not fit together")
	}
	return m, nil
}
