package bloomlink

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Model is what training learns from some files: how common each value is, how
// one person's rows differ, and how to search. It holds no value that fewer
// than ten rows had. It is safe for concurrent use.
type Model struct {
	rules   compare.Rules
	plan    *blocking.Plan
	weights *model.Model
	// objection says why the trained weights were set aside, if they were.
	objection string
	// idle marks the fields that were found to say nothing of the person. It may be nil.
	idle []bool
	// source is set if two tables were trained on.
	source *source
	// sealed holds the fields of a model for sealed files, which has no frequencies and no plan.
	sealed []sealed.Field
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

// knowing returns a copy of the model that knows a config's nicknames.
func (m *Model) knowing(nicknames [][]string) *Model {
	known := *m
	known.rules.Nicknames = compare.NewNicknames(nicknames)
	return &known
}

func (m *Model) fitsSealed(fields []sealed.Field, features []compare.Feature) error {
	if m.sealed == nil {
		return errors.New("the model is for tables, but these files are sealed; train a model on them")
	} else if !slices.Equal(m.sealed, fields) || !m.weights.Valid(features) {
		return fmt.Errorf("the model compares %s, but these files have %s; train a model on them", sealed.DescribeFields(m.sealed), sealed.DescribeFields(fields))
	}
	return nil
}

func (m *Model) fits(fields []schema.Field) error {
	if m.sealed != nil {
		return errors.New("the model is for sealed files, but these are tables; train a model on them")
	}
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
