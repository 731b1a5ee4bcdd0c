package eval

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/seer-toolkit/seer/internal/metrics"
)

// MinCases is the fewest reviews, sentences or verdicts from which a figure is given.
const MinCases = 10

// Dash stands in a table for a Figure that was not measured.
const Dash = "–"

// Figure is a measured value, or NaN where the data cannot give one. That is null in JSON.
type Figure float64

// Unmeasured is the Figure that has no value.
var Unmeasured = Figure(math.NaN())

// Measured reports whether f has a value.
func (f Figure) Measured() bool { return !math.IsNaN(float64(f)) }

// MarshalJSON writes a number or null.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Measured() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// Decimals writes f with n decimals.
func (f Figure) Decimals(n int) string {
	if !f.Measured() {
		return Dash
	}
	return strconv.FormatFloat(float64(f), 'f', n, 64)
}

func (f Figure) String() string { return f.Decimals(3) }

// Percent writes a share with n decimals.
func (f Figure) Percent(n int) string {
	if !f.Measured() {
		return Dash
	}
	return (100 * f).Decimals(n) + "%"
}

// FormatP writes a p-value for a table.
func FormatP(p Figure) string {
	if p < 0.001 {
		return "<0.001"
	}
	return p.String()
}

// Reasons says why each Unmeasured figure is so, by its JSON key.
type Reasons map[string]string

// DistinctReasons returns each reason once, sorted.
func DistinctReasons(all ...Reasons) []string {
	seen := map[string]bool{}
	for _, reasons := range all {
		for _, reason := range reasons {
			seen[reason] = true
		}
	}
	delete(seen, "")
	return slices.Sorted(maps.Keys(seen))
}

// figure returns value if there is no reason against it. Otherwise it keeps the reason.
func (r *Reasons) figure(key string, value float64, reason string) Figure {
	if reason == "" {
		return Figure(value)
	}
	if *r == nil {
		*r = Reasons{}
	}
	(*r)[key] = reason
	return Unmeasured
}

// mean returns the mean of values with its bootstrap interval, or nil if they are too few.
// cases says what they are the scores of.
func (r *Reasons) mean(key string, values []float64, cases string, seed uint64) (Figure, *metrics.Interval) {
	mean := r.figure(key, metrics.Mean(values), tooFew(len(values), cases))
	if !mean.Measured() {
		return mean, nil
	}
	return mean, new(metrics.Bootstrap(values, seed))
}

// FormatInterval writes an interval for a table.
func FormatInterval(i *metrics.Interval) string {
	if i == nil {
		return Dash
	}
	return fmt.Sprintf("%.3f–%.3f", i.Low, i.High)
}

// tooFew returns the reason why n cases give no figure, or "" if they do.
func tooFew(n int, cases string) string {
	switch {
	case n == 0:
		return "there are no " + cases
	case n < MinCases:
		return fmt.Sprintf("there are too few %s: %d, and a figure needs %d", cases, n, MinCases)
	}
	return ""
}
