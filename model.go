package bloomlink

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/parallel"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/search"
	"github.com/bloomlink/bloomlink/internal/stored"
)

// Model is what training learns from some files: how common each value is, how
// one person's rows differ, and how to search. It holds no value that fewer
// than ten rows had. It is safe for concurrent use.
type Model struct {
	rules   compare.Rules
	plan    *search.Plan
	weights *model.Model
	// objection says why the trained weights were set aside, if they were.
	objection string
}

// Objection says why the trained weights were set aside for the built-in ones. It is empty if they were not.
func (m *Model) Objection() string { return m.objection }

// Basis says in a few words what the model's weights rest on.
func (m *Model) Basis() string {
	switch {
	case m.objection != "":
		return "built-in priors, because training went wrong: " + m.objection
	case !m.weights.Trained:
		return "built-in priors, because there were too few matches to train on"
	}
	return "trained without labels"
}

func (m *Model) judges(pool parallel.Pool, population int) func(worker int) *model.Judge {
	rules, scorer := m.rules, m.weights.NewScorer(m.rules.Features, population)
	return parallel.PerWorker(pool, func() *model.Judge { return model.NewJudge(rules, scorer) })
}

func (m *Model) fits(fields []schema.Field) error {
	if slices.EqualFunc(m.rules.Fields, fields, func(x, y schema.Field) bool { return x.Name == y.Name && x.Kind == y.Kind }) {
		return nil
	}
	list := func(fields []schema.Field) string {
		names := make([]string, len(fields))
		for f, field := range fields {
			names[f] = fmt.Sprintf("%s (%s)", field.Name, field.Kind)
		}
		return strings.Join(names, ", ")
	}
	return fmt.Errorf("the model compares %s, but these files have %s; train a model on them, or give their columns the model's fields with --config",
		list(m.rules.Fields), list(fields))
}

var modelFormat = stored.Format{Name: "model", Version: 1}

// savedModel is the JSON inside a model file.
type savedModel struct {
	Fields      []schema.Field
	Frequencies []frequency.Field
	Features    []compare.Feature
	Plan        *search.Plan
	Weights     *model.Model
	Objection   string
}

// WriteTo saves the model.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	content, err := json.Marshal(savedModel{m.rules.Fields, m.rules.Frequencies, m.rules.Features, m.plan, m.weights, m.objection})
	if err != nil {
		return 0, err
	}
	n, err := w.Write(modelFormat.Wrap(content))
	return int64(n), err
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
	m := &Model{compare.Rules{Fields: saved.Fields, Frequencies: saved.Frequencies, Features: saved.Features}, saved.Plan, saved.Weights, saved.Objection}
	if !m.rules.Restore() || m.plan == nil || !m.plan.Valid(saved.Fields) || m.weights == nil || !m.weights.Valid(saved.Features) {
		return nil, errors.New("the parts of this model do not fit together")
	}
	return m, nil
}
