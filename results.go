package bloomlink

import (
	"io"
	"iter"
	"math"
	"runtime"
	"time"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/private/pairs"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
)

// Linkage is the result of [Link]. Of sealed files it has no pairs of rows: see [LinkSealed].
type Linkage struct {
	Summary Summary
	result  *engine.Result
	// slots is set for sealed files, whose result is then empty.
	slots *pairs.Spool
}

// Clusters is the result of [Dedupe] or [DedupeSources].
type Clusters struct {
	Summary Summary
	result  *engine.Result
}

// Row is a row of an input file.
type Row struct {
	// ID is the row's id, or its number from 1 if the file has no id column.
	ID string
	// Kept holds the cells of the columns in [FileSummary.Kept].
	Kept []string
}

// Pair is two rows that are one person.
type Pair struct {
	A, B Row
	// Probability is how likely the link is to be true, with relatives and rival candidates allowed for.
	Probability float64
	// Weight is the evidence in bits: the base-2 logarithm of how much likelier
	// the two rows are for one person than for strangers.
	Weight float64
	// Score takes the place of Probability and Weight under [CIDACS].
	Score float64
	// Stage is "exact" if every field is the same, "semi-exact" if all but one are, or else "fuzzy".
	Stage string
	// Linked is false only for a candidate that [Options.Candidates] asked for.
	Linked bool
}

// DrawnPair is two rows that are one person in a draw.
type DrawnPair struct{ A, B Row }

// Member is a row and the person that it belongs to.
type Member struct {
	Row
	// Source is the name of the row's source.
	Source string
	// Cluster is the least id among the person's rows. Among several sources it is
	// such as "births:17", for the least id in the person's source whose name comes first.
	Cluster string
	// Probability is how likely the row is to be rightly placed: with its cluster, or alone if it is alone.
	Probability float64
}

// Pairs yields the links, in the order of A's rows.
func (l *Linkage) Pairs() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		r := l.result
		defer runtime.KeepAlive(r) // it may lie in files that go with it
		for _, link := range r.Links {
			pair := Pair{Stage: link.Stage.String(), Linked: link.Linked}
			pair.A, pair.B = newRow(r.Sources[0], link.Rows[0]), newRow(r.Sources[1], link.Rows[1])
			if r.Scored() {
				pair.Score = float64(link.Probability)
			} else {
				pair.Probability = float64(link.Probability)
				pair.Weight = math.Round(100*float64(link.Weight)) / 100
			}
			if !yield(pair) {
				return
			}
		}
	}
}

// Draws yields the links of each linkage that [Options.Draws] asked for, with its number from 1. A draw obeys the
// cardinality and the labels, and no threshold. Analyse each as if it were the truth, and pool by Rubin's rules.
func (l *Linkage) Draws() iter.Seq2[int, DrawnPair] {
	return func(yield func(int, DrawnPair) bool) {
		sources := l.result.Sources
		for number, rows := range l.result.EachDrawn() {
			if !yield(number, DrawnPair{newRow(sources[0], rows[0]), newRow(sources[1], rows[1])}) {
				return
			}
		}
	}
}

// Members yields every row, in the order of the files.
func (c *Clusters) Members() iter.Seq[Member] {
	return func(yield func(Member) bool) {
		defer runtime.KeepAlive(c.result) // it may lie in files that go with it
		for i, placing := range c.result.Placings {
			row := uint32(i)
			from, cluster := c.result.SourceOf(row), string(c.result.AppendCluster(nil, row))
			if !yield(Member{newRow(from, row), from.Name, cluster, float64(placing.Probability)}) {
				return
			}
		}
	}
}

func newRow(from *engine.Source, row uint32) Row { return Row{from.ID(row), from.KeptCells(row)} }

// Format is a kind of file that a table can be written as. The zero value is CSV, and [FormatOf] gives the others.
type Format = result.Format

// FormatOf returns the format that a file's name, or just its extension, stands for in any letter case:
// .parquet, .xlsx, .jsonl, .ndjson or .tsv, or else CSV. The text formats may have .gz or .zst after them.
// The extension of a format that cannot be written, such as .xls, is an [ErrOption].
func FormatOf(name string) (Format, error) {
	format, _, err := result.FormatOf(name)
	if err != nil {
		return format, fault.Option("%w", err)
	}
	return format, nil
}

// WriteCSV is [Linkage.WriteTable] for CSV.
func (l *Linkage) WriteCSV(w io.Writer) error { return l.WriteTable(w, Format{}) }

// WriteTable writes the links under the header id_a,id_b,probability,weight,stage, or id_a,id_b,score,stage
// under [CIDACS]. With [Options.Candidates], linked follows, as true or false. Kept columns come last,
// with _a or _b after their names.
func (l *Linkage) WriteTable(w io.Writer, format Format) error {
	if l.slots != nil {
		return l.slots.Save(w)
	}
	return l.result.WriteTable(w, format)
}

// WriteDraws writes [Linkage.Draws] under the header draw,id_a,id_b. Kept columns follow.
func (l *Linkage) WriteDraws(w io.Writer, format Format) error { return l.result.WriteDraws(w, format) }

// WriteCSV is [Clusters.WriteTable] for CSV.
func (c *Clusters) WriteCSV(w io.Writer) error { return c.WriteTable(w, Format{}) }

// WriteTable writes every row under the header id,cluster,probability. Kept columns follow, with _a after their names.
// For several sources the header starts with source, and kept columns keep their names.
func (c *Clusters) WriteTable(w io.Writer, format Format) error {
	return c.result.WriteTable(w, format)
}

// Unlinked is a row without a link.
type Unlinked struct {
	// File is "a" or "b".
	File, ID string
	Reason   Reason
	// BestCandidate is an id from the other file, or empty if there was no candidate.
	BestCandidate string
	// Score takes the place of Probability under [CIDACS].
	Probability, Score float64
}

// Reason says why a row has no link.
type Reason string

// The reasons.
const (
	// Unusable rows have nothing that a link could rest on.
	Unusable Reason = "unusable"
	// NoCandidate rows resemble no row of the other file.
	NoCandidate Reason = "no_candidate"
	// BelowThreshold rows have a candidate that is not probable enough.
	BelowThreshold Reason = "below_threshold"
	// Ambiguous rows have, or are one of, two candidates that cannot be told apart.
	Ambiguous Reason = "ambiguous"
	// Repeat rows are the same person as a linked row, in a file that may have only one.
	Repeat Reason = "repeat"
	// Displaced rows reach the threshold of [CIDACS], but their candidate prefers another row.
	Displaced Reason = "displaced"
)

var reasons = [...]Reason{
	resolve.NoCandidate:    NoCandidate,
	resolve.BelowThreshold: BelowThreshold,
	resolve.Ambiguous:      Ambiguous,
	resolve.Repeat:         Repeat,
	resolve.Displaced:      Displaced,
}

func newUnlinked(row engine.Unlinked, method Method) Unlinked {
	u := Unlinked{File: row.Source.Letter(), ID: row.ID, Reason: reasons[row.Fate], BestCandidate: row.BestCandidate}
	if row.Unusable {
		u.Reason = Unusable
	}
	if method == CIDACS {
		u.Score = row.Probability
	} else {
		u.Probability = row.Probability
	}
	return u
}

// UnlinkedTable starts a table with the header file,id,reason,best_candidate,probability (score under [CIDACS]).
// It returns a function for [Options.Unlinked] that adds the rows, and one to call after the last.
func UnlinkedTable(w io.Writer, format Format, method Method) (add func(Unlinked) error, end func() error, err error) {
	out, err := newUnlinkedWriter(w, format, method)
	if err != nil {
		return nil, nil, err
	}
	return func(u Unlinked) error { return out.Add(u.fill) }, out.Close, nil
}

// UnlinkedCSV is [UnlinkedTable] for CSV. It writes each line at once, so it needs no ending.
func UnlinkedCSV(w io.Writer, method Method) (func(Unlinked) error, error) {
	out, err := newUnlinkedWriter(w, Format{}, method)
	if err != nil {
		return nil, err
	}
	return func(u Unlinked) error {
		if err := out.Add(u.fill); err != nil {
			return err
		}
		return out.Flush()
	}, nil
}

func newUnlinkedWriter(w io.Writer, format Format, method Method) (*result.Writer, error) {
	return result.NewWriter(w, format, linkfile.Columns("file", "id", "reason", "best_candidate", method.measure()))
}

func (u *Unlinked) fill(r *result.Row) {
	for _, cell := range [...]string{u.File, u.ID, string(u.Reason), u.BestCandidate} {
		r.String(cell)
	}
	if u.BestCandidate == "" {
		r.Empty()
	} else {
		r.Number(max(u.Probability, u.Score))
	}
}

// Summary accounts for a job.
type Summary struct {
	// Files describes each file, in the order given.
	Files []FileSummary
	// Method is [CIDACS] if that was used, and then no errors are estimated.
	Method Method
	// Model says what the weights rest on.
	Model string
	// Objection is that of the [Model].
	Objection string
	// Warnings are reasons to doubt the result, each with its remedy. The Objection is one of them.
	Warnings []string
	// Threshold is the least probability that made a link.
	Threshold float64
	// Candidates counts the pairs that were compared.
	Candidates int
	// Links counts the pairs of rows that [Link] linked, and Clusters the people that [Dedupe] found.
	Links, Clusters int
	// Unresolved is true of the linker's result for sealed files, which has no links, only SlotPairs for [Lookup].
	Unresolved bool
	SlotPairs  int
	// Decisions counts the labels that [Dedupe] obeyed, and IdleLabels those that named rows of another job.
	Decisions, IdleLabels int
	// FalseLinks and MissedLinks are the numbers of pairs of rows that the
	// model expects to be wrongly linked, and wrongly left unlinked.
	FalseLinks, MissedLinks float64
	// UnfoundLinks are those of the MissedLinks that the search never found, so that no threshold would link them.
	UnfoundLinks float64
	// Elapsed is the time until the result was known.
	Elapsed time.Duration
}

// FileSummary accounts for one file. Linked, Unlinked, Ambiguous and Unusable add up to Rows.
type FileSummary struct {
	Path string
	// Name is that of the file as a source.
	Name    string
	Columns []Column
	// Kept lists the headers of the columns that are carried into the result.
	Kept []string
	Rows int
	// Linked rows have a partner, or share their cluster. Ambiguous ones have
	// rival candidates. Unusable ones have nothing that a link could rest on.
	Linked, Unlinked, Ambiguous, Unusable int
	// Repeats is true if several rows of the file were linked as one person.
	Repeats bool
}

// Column says what was made of a column.
type Column struct {
	Header, Role string
	// Field is what the column is compared as. It is empty for the id and for a column that was left out.
	Field string
	// Reason says why.
	Reason string
	// Unread counts the values that could not be read, and were taken for missing.
	// Blanks and placeholders are not among them.
	Unread int
}

// LeftOut reports whether the column played no part.
func (c Column) LeftOut() bool { return c.Role == string(schema.RoleIgnore) }

func newSummary(r *engine.Result) Summary {
	s := Summary{
		Files: convert(r.Sources, func(s *engine.Source) FileSummary { return newFileSummary(s.Summary) }),
		Model: r.Basis, Objection: r.Objection, Warnings: r.Warnings, Threshold: r.Threshold,
		Candidates: r.Compared, Links: r.Linked, Clusters: r.Clusters, Decisions: r.Decisions, IdleLabels: r.IdleLabels,
		FalseLinks: r.FalseLinks, MissedLinks: r.MissedLinks, UnfoundLinks: r.UnfoundLinks, Elapsed: r.Elapsed,
	}
	if r.Scored() {
		s.Method = CIDACS
	}
	return s
}

func newFileSummary(s source.Summary) FileSummary {
	return FileSummary{
		Path: s.Path, Columns: convert(s.Columns, func(c source.Column) Column { return Column(c) }), Kept: s.Kept,
		Rows: s.Rows, Linked: s.Linked, Unlinked: s.Unlinked, Ambiguous: s.Ambiguous, Unusable: s.Unusable,
		Repeats: s.Repeats, Name: s.Name,
	}
}

// convert returns the public form of each value. Nil stays nil.
func convert[From, To any](values []From, public func(From) To) []To {
	if values == nil {
		return nil
	}
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = public(value)
	}
	return converted
}
