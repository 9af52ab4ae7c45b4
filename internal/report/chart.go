package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Histogram shows counts in equal bins from Min to Max, on a logarithmic scale. Small counts are not drawn.
type Histogram struct {
	Caption, XLabel, YLabel string
	Min, Max                float64
	Counts                  []int
	// Cut is marked with a line if it has a label. Bins below it are grey.
	Cut      float64
	CutLabel string
}

// LineChart shows up to three lines. Points beyond an axis are drawn at its end.
type LineChart struct {
	Caption string
	X, Y    Axis
	Lines   []Line
	Marks   []Mark
}

// Axis is a linear scale.
type Axis struct {
	Label    string
	Min, Max float64
}

// Point is a place in a chart.
type Point struct{ X, Y float64 }

// Line is a curve, named in the legend if it has a label.
type Line struct {
	Label  string
	Points []Point
	Dashed bool
}

// Mark is a labelled dot.
type Mark struct {
	Point
	Label string
}

// The plot's place in a drawing that is 720 units wide.
const plotLeft, plotRight, plotTop = 72.0, 704.0, 24.0

// drawing is a chart in the units of its SVG.
type drawing struct {
	Caption, XLabel, YLabel  string
	Left, Right, Top, Bottom float64
	XTicks, YTicks           []label
	Bars                     []bar
	Paths                    []path
	Cuts, Marks              []label
	x, y                     Axis
}

type label struct {
	Point
	Text string
	// Before puts the text to the left of the point.
	Before bool
}

type bar struct {
	Point
	Width, Height float64
	Grey          bool
}

type path struct {
	Label, Points string
	Dashed        bool
}

func newDrawing(caption string, x, y Axis, height float64) *drawing {
	d := &drawing{
		Caption: caption, XLabel: x.Label, YLabel: y.Label, x: x, y: y,
		Left: plotLeft, Right: plotRight, Top: plotTop, Bottom: plotTop + height,
	}
	for _, tick := range x.ticks(10) {
		d.XTicks = append(d.XTicks, d.label(Point{tick, y.Min}, decimal(tick)))
	}
	return d
}

func (d *drawing) Height() float64 { return d.Bottom + 44 }
func (d *drawing) Middle() Point   { return Point{(d.Left + d.Right) / 2, (d.Top + d.Bottom) / 2} }

func (d *drawing) place(p Point) Point {
	return Point{
		tenths(d.Left + float64(d.x.share(p.X)*(d.Right-d.Left))),
		tenths(d.Bottom - float64(d.y.share(p.Y)*(d.Bottom-d.Top))),
	}
}

func (d *drawing) label(p Point, text string) label {
	return label{d.place(p), text, d.x.share(p.X) > 0.7}
}

func tenths(v float64) float64 { return math.Round(10*v) / 10 }

func (a Axis) share(v float64) float64 {
	if share := (v - a.Min) / (a.Max - a.Min); share > 0 {
		return min(share, 1)
	}
	return 0
}

// ticks returns round values that cut the axis into at most so many steps.
func (a Axis) ticks(steps float64) (ticks []float64) {
	span := a.Max - a.Min
	if !(span > 0) || math.IsInf(span, 0) {
		return nil
	}
	const slack = 1e-9
	step := math.Pow10(int(math.Floor(math.Log10(span / steps))))
	for _, factor := range []float64{1, 2, 5, 10} {
		if span/(step*factor) <= steps+slack {
			step *= factor
			break
		}
	}
	for i := int(math.Ceil(a.Min/step - slack)); float64(i) <= a.Max/step+slack; i++ {
		ticks = append(ticks, float64(i)*step)
	}
	return ticks
}

func (h Histogram) View() View {
	decades := max(math.Ceil(math.Log10(float64(slices.Max(append([]int{1}, h.Counts...))))), 2)
	d := newDrawing(h.Caption, Axis{h.XLabel, h.Min, h.Max}, Axis{h.YLabel, 0, decades}, 190)
	for decade := range int(decades) + 1 {
		d.YTicks = append(d.YTicks, d.label(Point{h.Min, float64(decade)}, Number(int(math.Pow10(decade)))))
	}
	width := (h.Max - h.Min) / float64(len(h.Counts))
	for bin, n := range h.Counts {
		if from := h.Min + float64(float64(bin)*width); n >= Least {
			top, end := d.place(Point{from, math.Log10(float64(n))}), d.place(Point{from + width, 0})
			belowCut := h.CutLabel != "" && from+width/2 < h.Cut
			d.Bars = append(d.Bars, bar{top, tenths(end.X - top.X), tenths(end.Y - top.Y), belowCut})
		}
	}
	if h.CutLabel != "" {
		d.Cuts = []label{d.label(Point{h.Cut, decades}, h.CutLabel)}
	}
	return View{"chart", d}
}

func (c LineChart) View() View {
	d := newDrawing(c.Caption, c.X, c.Y, 320)
	for _, tick := range c.Y.ticks(10) {
		d.YTicks = append(d.YTicks, d.label(Point{c.X.Min, tick}, decimal(tick)))
	}
	for _, line := range c.Lines {
		var points []string
		for _, p := range line.Points {
			p = d.place(p)
			points = append(points, fmt.Sprintf("%g,%g", p.X, p.Y))
		}
		d.Paths = append(d.Paths, path{line.Label, strings.Join(slices.Compact(points), " "), line.Dashed})
	}
	for _, mark := range c.Marks {
		d.Marks = append(d.Marks, d.label(mark.Point, mark.Label))
	}
	return View{"chart", d}
}
