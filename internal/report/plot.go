package report

import (
	"fmt"
	"math"
	"strings"
)

// Shape is drawn beside a row of a Table, between two values of its Axis.
type Shape struct {
	Kind     ShapeKind
	From, To float64
}

// ShapeKind names the style of a Shape.
type ShapeKind string

// The kinds. A Dot and a Rule stand at From.
const (
	Gain    ShapeKind = "gain"
	Partial ShapeKind = "partial"
	Loss    ShapeKind = "loss"
	Total   ShapeKind = "total"
	Whisker ShapeKind = "whisker"
	Dot     ShapeKind = "dot"
	Rule    ShapeKind = "rule"
)

// Draw puts shapes beside the last row.
func (t *Table) Draw(shapes ...Shape) { t.Rows[len(t.Rows)-1].Shapes = shapes }

// fitAxis gives the table an axis that holds zero and all its shapes.
func (t *Table) fitAxis(label string) {
	low, high := 0.0, 1.0
	for _, row := range t.Rows {
		for _, s := range row.Shapes {
			low, high = min(low, s.From, s.To), max(high, s.From, s.To)
		}
	}
	t.Axis = &Axis{label, math.Floor(low), math.Ceil(high)}
}

// Place returns how far along the axis a value lies, as a percentage.
func (a Axis) Place(v float64) float64 { return tenths(100 * a.share(v)) }

// FewTicks returns the round values that fit above a column.
func (a Axis) FewTicks() []float64 { return a.ticks(6) }

// Width is the number of the table's columns, with that of the shapes.
func (t Table) Width() int {
	if t.Axis != nil {
		return len(t.Header) + 1
	}
	return len(t.Header)
}

func signed(v float64, decimals int) string {
	text := fmt.Sprintf("%+.*f", decimals, v)
	if strings.Trim(text, "+-0.") == "" {
		return text[1:]
	}
	return strings.Replace(text, "-", "−", 1)
}
