package bloomlink

import (
	"context"
	"encoding/json"
	"io"
	"math"

	"github.com/bloomlink/bloomlink/internal/evaluate"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Reference names what links are judged against. Exactly one of its files must be given.
type Reference struct {
	// Truth lists all true pairs as id_a,id_b, or each row's person as id,entity.
	Truth string
	// Labels holds the decisions of a review.
	Labels string
}

// Measure is a share or a count. It is NaN, and null in JSON, if it cannot be known.
type Measure float64

// Known reports whether the measure has a value.
func (m Measure) Known() bool { return !math.IsNaN(float64(m)) }

// MarshalJSON writes the measure to ten decimals, or null.
func (m Measure) MarshalJSON() ([]byte, error) {
	if !m.Known() {
		return []byte("null"), nil
	}
	return json.Marshal(math.Round(float64(m)*1e10) / 1e10)
}

// Estimate is a measure and its 95% interval.
type Estimate struct {
	Value Measure `json:"value"`
	Low   Measure `json:"low"`
	High  Measure `json:"high"`
}

// Outcome counts pairs, except that TrueNonLinks counts rows of the smaller file.
type Outcome struct {
	TrueLinks    Measure `json:"true_links"`
	FalseLinks   Measure `json:"false_links"`
	Missed       Measure `json:"missed"`
	TrueNonLinks Measure `json:"true_non_links"`
}

// CutOff is what comes of linking every listed pair that has Score or more.
type CutOff struct {
	Score float64 `json:"cut_off"`
	Outcome
	Sensitivity Measure `json:"sensitivity"`
	Specificity Measure `json:"specificity"`
	PPV         Measure `json:"ppv"`
	F1          Measure `json:"f1"`
}

// Evaluation is the accuracy of a links file. Sensitivity, PPV and F1 count pairs.
// Specificity and AUC count rows of the smaller file, each with its best candidate.
type Evaluation struct {
	// Basis is "truth", "labels", or "sample" for labels that were weighted by stratum, whose counts are estimates.
	Basis string `json:"basis"`
	Outcome
	Sensitivity Estimate `json:"sensitivity"`
	Specificity Estimate `json:"specificity"`
	PPV         Estimate `json:"ppv"`
	F1          Estimate `json:"f1"`
	AUC         Estimate `json:"auc"`
	// CutOffs go from low to high. Best, if there is one, has the highest F1 and is among them.
	CutOffs []CutOff `json:"cut_offs"`
	Best    *CutOff  `json:"best_cut_off"`
	// Notes say what the measures cannot show. Pass them on with the figures.
	Notes []string `json:"notes"`

	result *evaluate.Result
}

// Evaluate measures a links file against the truth or a review. Files a and b
// are those that were linked, in the same order and with the same [Options.Config].
func Evaluate(ctx context.Context, links, a, b string, reference Reference, options Options) (*Evaluation, error) {
	if (reference.Truth == "") == (reference.Labels == "") {
		return nil, fault.Option("links are evaluated against either Reference.Truth or Reference.Labels; " +
			"give one of them")
	}
	t, err := options.open(ctx, []string{a, b})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	linkage, err := evaluate.Read(ctx, links, t.Readers)
	if err != nil {
		return nil, err
	}
	var r *evaluate.Result
	if reference.Truth != "" {
		r, err = linkage.AgainstTruth(ctx, reference.Truth, table.Options{Encoding: options.Encoding})
	} else {
		r, err = linkage.AgainstLabels(ctx, reference.Labels)
	}
	if err != nil {
		return nil, err
	}
	r.Inputs = evaluate.Inputs{Links: links, Files: []string{a, b}, Reference: reference.Truth + reference.Labels}
	return newEvaluation(r), nil
}

// WriteText writes the evaluation as tables for a terminal.
func (e *Evaluation) WriteText(w io.Writer) error { return e.result.WriteText(w) }

// WriteReport writes the evaluation as one HTML page, with the ROC curve. The page
// holds no names or ids. It hides counts under 10, and shares that would give them away.
func (e *Evaluation) WriteReport(w io.Writer) error { return e.result.WriteReport(w) }

// WriteTable writes one figure a row, under the header measure,cut_off,value,low,high,note. The figures of the
// links as they were made have no cut-off and come first. The basis and the notes come last.
func (e *Evaluation) WriteTable(w io.Writer, format Format) error {
	return e.result.WriteTable(w, format)
}

func newEvaluation(r *evaluate.Result) *Evaluation {
	estimate := func(m evaluate.Measure) Estimate {
		return Estimate{Measure(r.Estimates[m].Value), Measure(r.Estimates[m].Low), Measure(r.Estimates[m].High)}
	}
	e := &Evaluation{
		Basis: string(r.Basis), Outcome: newOutcome(r.Counts),
		Sensitivity: estimate(evaluate.Sensitivity), Specificity: estimate(evaluate.Specificity),
		PPV: estimate(evaluate.PPV), F1: estimate(evaluate.F1), AUC: estimate(evaluate.AUC),
		CutOffs: []CutOff{}, Notes: append([]string{}, r.Notes...), result: r,
	}
	for _, c := range r.Cuts {
		at := r.MeasuresAt(c)
		cut := CutOff{
			Score: c.Score, Outcome: newOutcome(c.Counts),
			Sensitivity: Measure(at[evaluate.Sensitivity]), Specificity: Measure(at[evaluate.Specificity]),
			PPV: Measure(at[evaluate.PPV]), F1: Measure(at[evaluate.F1]),
		}
		e.CutOffs = append(e.CutOffs, cut)
		if c.Score == r.Best.Score {
			e.Best = &cut
		}
	}
	return e
}

func newOutcome(c evaluate.Counts) Outcome {
	return Outcome{Measure(c.TrueLinks), Measure(c.FalseLinks), Measure(c.Missed), Measure(c.TrueNonLinks)}
}
