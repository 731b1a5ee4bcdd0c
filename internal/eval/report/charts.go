package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/train"
)

// The charts' geometry, in the units of their viewBox.
const (
	chartWidth = 350
	// A chart of intervals has its methods' names on the left, and one row for each.
	namesWidth, valuesWidth, rowHeight = 128, 58, 22
	// A curve has margins for its ticks.
	curveHeight, curveLeft, curveMargin, curveBottom = 200, 44, 14, 36
	mostTicks                                        = 5
)

// axis maps values onto a line of the drawing, between round numbers.
type axis struct {
	low, high, from, to float64
	Ticks               []tick
}

type tick struct {
	At    float64
	Label string
}

// newAxis covers some values with ticks that are 1, 2 or 5 times a power of ten
// apart, and at least finest.
func newAxis(values []float64, finest, from, to float64) axis {
	low, high := slices.Min(values), slices.Max(values)
	rough := max((high-low)/(mostTicks-1), finest)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	multiples := []float64{1, 2, 5, 10}
	step *= multiples[slices.IndexFunc(multiples, func(m float64) bool { return m*step >= rough || m == 10 })]
	first := math.Floor(low / step)
	last := max(math.Ceil(high/step), first+1)
	a := axis{low: first * step, high: last * step, from: from, to: to}
	for k := first; k <= last; k++ {
		a.Ticks = append(a.Ticks, tick{a.place(k * step), strconv.FormatFloat(k*step, 'g', 6, 64)})
	}
	return a
}

func (a axis) place(value float64) float64 {
	return math.Round(10*(a.from+(a.to-a.from)*(value-a.low)/(a.high-a.low))) / 10
}

// intervalChart shows one measure of each method, with its confidence interval.
type intervalChart struct {
	Title          string
	X              axis
	Rows           []intervalRow
	Bottom, Height int
}

type intervalRow struct {
	Name, Class string
	Value       cell
	Y           int
	// Drawn is false for a figure that was not measured.
	Drawn           bool
	Low, Mean, High float64
}

// AutomaticCharts compare the methods on what a shop runs.
func (f *results) AutomaticCharts() []intervalChart {
	return intervalCharts(f.Automatic, eval.Similarity, eval.OwnUserWins, eval.SameAsOther)
}

// StatedCharts compare them under the paper's protocol.
func (f *results) StatedCharts() []intervalChart {
	return intervalCharts(f.Stated, eval.RougeL, eval.Coverage, eval.Answered)
}

// intervalCharts has a chart for each measure that some method has a figure for.
func intervalCharts(s *eval.ExplanationScores, measures ...eval.Measure) (charts []intervalChart) {
	for _, m := range measures {
		var ends []float64
		for _, name := range s.Names {
			if interval := s.Methods[name].Intervals[m]; interval != nil {
				ends = append(ends, interval.Low, interval.High)
			}
		}
		if len(ends) == 0 {
			continue
		}
		c := intervalChart{Title: measureTerms[m].Name, X: newAxis(ends, 0.001, namesWidth, chartWidth-valuesWidth), Bottom: rowHeight * len(s.Names)}
		if c.Height = c.Bottom + rowHeight; m.Lead(0, 1) > 0 {
			c.Title += " (lower is better)"
		}
		for i, name := range s.Names {
			figures := s.Methods[name].Figures
			r := intervalRow{Name: name, Class: class(name), Value: cell{markOf(s.Methods[eval.Product].Figures, figures, m), figures.Values[m].String()}, Y: i*rowHeight + rowHeight/2}
			if interval := figures.Intervals[m]; interval != nil {
				r.Drawn, r.Low, r.Mean, r.High = true, c.X.place(interval.Low), c.X.place(float64(figures.Values[m])), c.X.place(interval.High)
			}
			c.Rows = append(c.Rows, r)
		}
		charts = append(charts, c)
	}
	return charts
}

// class tells the product from the paper's methods and from the baselines.
func class(method string) string {
	switch {
	case method == eval.Product || method == eval.NoFill:
		return "product"
	case eval.IsBaseline(method):
		return "baseline"
	}
	return "paper"
}

// curve shows one measure by epoch.
type curve struct {
	Title  string
	X, Y   axis
	Points []point
}

type point struct {
	X, Y  float64
	Label string
	// Kept marks the epoch whose weights the model has.
	Kept bool
}

// Curves returns the network's learning curves.
func (f *results) Curves() []curve {
	if len(f.Network.Curve) == 0 {
		return nil
	}
	curves := []curve{f.curve("error on the train sentences (lower is better)", func(e train.Epoch) float64 { return e.Loss })}
	if f.Network.Validation != nil {
		curves = append(curves,
			f.curve("MRR on the validation sentences", func(e train.Epoch) float64 { return e.MRR }),
			f.curve("Recall@10 on the validation sentences", func(e train.Epoch) float64 { return e.Recall }))
	}
	return curves
}

func (f *results) curve(title string, of func(train.Epoch) float64) curve {
	var epochs, values []float64
	for _, e := range f.Network.Curve {
		epochs, values = append(epochs, float64(e.Epoch)), append(values, of(e))
	}
	c := curve{Title: title, X: newAxis(epochs, 1, curveLeft, chartWidth-curveMargin), Y: newAxis(values, 0.001, curveHeight-curveBottom, curveMargin)}
	for i, e := range f.Network.Curve {
		label := fmt.Sprintf("epoch %d: %s", e.Epoch, eval.Figure(values[i]))
		c.Points = append(c.Points, point{c.X.place(epochs[i]), c.Y.place(values[i]), label, e.Epoch == f.Network.BestEpoch})
	}
	return c
}
