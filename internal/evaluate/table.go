package evaluate

import (
	"io"
	"math"

	"github.com/bloomlink/bloomlink/internal/result"
)

var (
	countNames   = [...]string{"true_links", "false_links", "missed", "true_non_links"}
	measureNames = [measures]string{"sensitivity", "specificity", "ppv", "f1", "auc"}
)

// figure is a row of the table. What does not apply to it is NaN, which is written as an empty cell.
type figure struct {
	measure string
	cutOff  float64
	Estimate
	note string
}

// WriteTable writes one figure a row, under the header measure,cut_off,value,low,high,note.
func (r *Result) WriteTable(w io.Writer, format result.Format) error {
	number := func(name string) result.Column { return result.Column{Name: name, Kind: result.Number, Decimals: 6} }
	columns := []result.Column{
		{Name: "measure"}, number("cut_off"), number("value"), number("low"), number("high"), {Name: "note"},
	}
	figures := r.figures()
	return result.Write(w, format, columns, 1, len(figures), func(row *result.Row, i int) {
		f := &figures[i]
		row.String(f.measure)
		for _, value := range [...]float64{f.cutOff, f.Value, f.Low, f.High} {
			row.Number(value)
		}
		row.String(f.note)
	})
}

func (r *Result) figures() (list []figure) {
	none := math.NaN()
	add := func(measure string, cutOff float64, e Estimate) {
		list = append(list, figure{measure: measure, cutOff: cutOff, Estimate: e})
	}
	addCounts := func(cutOff float64, c Counts) {
		for i, n := range [...]float64{c.TrueLinks, c.FalseLinks, c.Missed, c.TrueNonLinks} {
			add(countNames[i], cutOff, withoutInterval(n))
		}
	}
	addCounts(none, r.Counts)
	for m, e := range r.Estimates {
		add(measureNames[m], none, e)
	}
	if r.ByPerson != nil {
		for _, f := range append(r.ByPerson.counts(), r.ByPerson.shares()...) {
			add(f.name, none, f.Estimate)
		}
	}
	for _, cut := range r.Cuts {
		addCounts(cut.Score, cut.Counts)
		for m, value := range r.MeasuresAt(cut) {
			add(measureNames[m], cut.Score, withoutInterval(value))
		}
	}
	if r.hasBest() {
		add("best_cut_off", none, withoutInterval(r.Best.Score))
	}
	for _, note := range append([]string{r.Basis.sentence()}, r.Notes...) {
		list = append(list, figure{"note", none, withoutInterval(none), note})
	}
	return list
}
