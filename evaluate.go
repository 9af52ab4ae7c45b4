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
	// Where ids recur among sources, it names those in source_a,source_b or in source.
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

// Evaluation is the accuracy of links, clusters or a register. Sensitivity, PPV and F1 count pairs.
// For links, specificity and AUC count rows of the smaller file, each with its best candidate.
// Otherwise specificity counts the people who have one row, and there is no AUC and no cut-off.
type Evaluation struct {
	// Basis is "truth", "labels", or "sample" for labels that were weighted by stratum, whose counts are estimates.
	Basis string `json:"basis"`
	Outcome
	Sensitivity Estimate `json:"sensitivity"`
	Specificity Estimate `json:"specificity"`
	PPV         Estimate `json:"ppv"`
	F1          Estimate `json:"f1"`
	AUC         Estimate `json:"auc"`
	// ByPerson is nil for links.
	ByPerson *PersonMeasures `json:"by_person,omitempty"`
	// CutOffs go from low to high. Best, if there is one, has the highest F1 and is among them.
	CutOffs []CutOff `json:"cut_offs"`
	Best    *CutOff  `json:"best_cut_off"`
	// Notes say what the measures cannot show. Pass them on with the figures.
	Notes []string `json:"notes"`

	result *evaluate.Result
}

// PersonMeasures count people and rows, so that one large cluster cannot rule them as it does the pairs.
type PersonMeasures struct {
	Rows int `json:"rows"`
	// People counts the true ones, and Clusters those that were found.
	People   int `json:"people"`
	Clusters int `json:"clusters"`
	// WronglyMerged counts the clusters with rows of several people, and WronglySplit the people in several clusters.
	WronglyMerged int `json:"wrongly_merged"`
	WronglySplit  int `json:"wrongly_split"`
	// BCubedPrecision is the mean, over rows, of the share of its cluster that is the row's
	// person. BCubedRecall is that of the share of its person that is in its cluster.
	BCubedPrecision Estimate `json:"b_cubed_precision"`
	BCubedRecall    Estimate `json:"b_cubed_recall"`
	BCubedF1        Estimate `json:"b_cubed_f1"`
}

// Evaluate measures a links file against the truth or a review. Files a and b
// are those that were linked, in the same order and with the same [Options.Config].
func Evaluate(ctx context.Context, links, a, b string, reference Reference, options Options) (*Evaluation, error) {
	return EvaluateResult(ctx, links, []string{a, b}, reference, options)
}

// EvaluateResult is [Evaluate] for a file of either links or clusters. The paths are those of the job that wrote it.
func EvaluateResult(
	ctx context.Context, result string, paths []string, reference Reference, options Options,
) (*Evaluation, error) {
	if err := reference.check(); err != nil {
		return nil, err
	}
	file, t, err := options.openResult(ctx, result, paths)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	defer t.Close()
	subject, err := evaluate.Read(ctx, file, t.Files())
	if err != nil {
		return nil, err
	}
	return reference.judge(ctx, subject, evaluate.Inputs{Links: result, Files: paths}, options)
}

// EvaluateRegister measures the people of a register, as it stands.
func EvaluateRegister(ctx context.Context, dir string, reference Reference, options Options) (*Evaluation, error) {
	if err := reference.check(); err != nil {
		return nil, err
	}
	j, r, err := options.readRegister(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	t, err := r.Tables(j)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	people, err := r.Clustering(t)
	if err != nil {
		return nil, err
	}
	return reference.judge(ctx, people, evaluate.Inputs{Links: dir, Files: t.Names}, options)
}

func (r Reference) check() error {
	if (r.Truth == "") == (r.Labels == "") {
		return fault.Option("a result is evaluated against either Reference.Truth or Reference.Labels; " +
			"give one of them")
	}
	return nil
}

func (r Reference) judge(
	ctx context.Context, subject evaluate.Subject, in evaluate.Inputs, o Options,
) (_ *Evaluation, err error) {
	var result *evaluate.Result
	if r.Truth != "" {
		result, err = subject.AgainstTruth(ctx, r.Truth, table.Options{Encoding: o.Encoding})
	} else {
		result, err = subject.AgainstLabels(ctx, r.Labels)
	}
	if err != nil {
		return nil, err
	}
	in.Reference = r.Truth + r.Labels
	result.Inputs = in
	return newEvaluation(result), nil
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
	estimate := func(m evaluate.Measure) Estimate { return newEstimate(r.Estimates[m]) }
	e := &Evaluation{
		Basis: string(r.Basis), Outcome: newOutcome(r.Counts),
		Sensitivity: estimate(evaluate.Sensitivity), Specificity: estimate(evaluate.Specificity),
		PPV: estimate(evaluate.PPV), F1: estimate(evaluate.F1), AUC: estimate(evaluate.AUC),
		CutOffs: []CutOff{}, Notes: append([]string{}, r.Notes...), result: r,
	}
	if by := r.ByPerson; by != nil {
		e.ByPerson = &PersonMeasures{
			Rows: by.Rows, People: by.People, Clusters: by.Clusters, WronglyMerged: by.Merged, WronglySplit: by.Split,
			BCubedPrecision: newEstimate(by.Precision), BCubedRecall: newEstimate(by.Recall),
			BCubedF1: newEstimate(by.F1),
		}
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

func newEstimate(e evaluate.Estimate) Estimate {
	return Estimate{Measure(e.Value), Measure(e.Low), Measure(e.High)}
}

func newOutcome(c evaluate.Counts) Outcome {
	return Outcome{Measure(c.TrueLinks), Measure(c.FalseLinks), Measure(c.Missed), Measure(c.TrueNonLinks)}
}
