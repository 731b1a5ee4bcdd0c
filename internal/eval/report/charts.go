package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/train"
)

// The charts' geometry, in the units of their viewBox.
const (
	chartWidth = 350
	// A chart of intervals has its methods' names on the left, and one row for each.
	namesWidth, valuesWidth, rowHeight = 128, 42, 22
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
	Name, Class, Value string
	Y                  int
	Low, Mean, High    float64
}

// A measure picks a mean and its interval.
type measure func(*eval.Figures) (float64, metrics.Interval)

func rougeL(f *eval.Figures) (float64, metrics.Interval) { return f.RougeL, f.Intervals.RougeL }

// A subset picks some of a method's figures.
type subset func(*eval.MethodScores) *eval.Figures

func allReviews(m *eval.MethodScores) *eval.Figures   { return &m.Figures }
func exactReviews(m *eval.MethodScores) *eval.Figures { return &m.Exact }

func atFullLength(m *eval.MethodScores) *eval.Figures {
	if m.FullLength == nil {
		return &m.Figures
	}
	return m.FullLength
}

// Intervals returns the charts that compare the methods.
func (f *results) Intervals() []intervalChart {
	s := f.Explanations
	return []intervalChart{
		f.intervals("ROUGE-L", allReviews, rougeL),
		f.intervals(fmt.Sprintf("ROUGE-L, the %s with exact candidates", count(s.ExactReviews)), exactReviews, rougeL),
		f.intervals("ROUGE-L, baselines at full length", atFullLength, rougeL),
		f.intervals("ROUGE-1", allReviews, func(f *eval.Figures) (float64, metrics.Interval) { return f.Rouge1, f.Intervals.Rouge1 }),
		f.intervals("Coverage", allReviews, func(f *eval.Figures) (float64, metrics.Interval) { return f.Coverage, f.Intervals.Coverage }),
		f.intervals("Polarity agreement", allReviews, func(f *eval.Figures) (float64, metrics.Interval) {
			return f.PolarityAgreement, f.Intervals.PolarityAgreement
		}),
	}
}

func (f *results) intervals(title string, of subset, pick measure) intervalChart {
	s := f.Explanations
	var ends []float64
	for _, name := range s.Names {
		_, interval := pick(of(s.Methods[name]))
		ends = append(ends, interval.Low, interval.High)
	}
	c := intervalChart{Title: title, X: newAxis(ends, 0.001, namesWidth, chartWidth-valuesWidth), Bottom: rowHeight * len(s.Names)}
	c.Height = c.Bottom + rowHeight
	for i, name := range s.Names {
		mean, interval := pick(of(s.Methods[name]))
		c.Rows = append(c.Rows, intervalRow{
			name, class(name), decimal(mean), i*rowHeight + rowHeight/2, c.X.place(interval.Low), c.X.place(mean), c.X.place(interval.High),
		})
	}
	return c
}

// class tells the product from the paper's methods and from the baselines.
func class(method string) string {
	switch {
	case method == eval.Product:
		return "product"
	case strings.HasPrefix(method, eval.Product):
		return "paper"
	}
	return "baseline"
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
	curves := []curve{f.curve("Training loss", func(e train.Epoch) float64 { return e.Loss })}
	if f.Network.Validation != nil {
		curves = append(curves,
			f.curve("Validation MRR", func(e train.Epoch) float64 { return e.MRR }),
			f.curve("Validation Recall@10", func(e train.Epoch) float64 { return e.Recall }))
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
		label := fmt.Sprintf("epoch %d: %s", e.Epoch, decimal(values[i]))
		c.Points = append(c.Points, point{c.X.place(epochs[i]), c.Y.place(values[i]), label, e.Epoch == f.Network.BestEpoch})
	}
	return c
}
