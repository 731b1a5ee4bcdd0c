package models

import (
	"cmp"
	"slices"
)

// flatSlope is the rise in log odds, for one deviation of z, below which z has little effect.
const flatSlope = 0.1

// cell is one z of a Table.
type cell struct {
	item   int32 // a Params.index
	aspect Aspect
	z      float64
}

func (z *cell) code(c *codec) {
	count(c, &z.item)
	count(c, &z.aspect)
	c.doubles(&z.z)
}

func compareCells(a, b cell) int {
	return cmp.Or(cmp.Compare(a.item, b.item), cmp.Compare(a.aspect, b.aspect))
}

// cell returns p's z for an aspect of an item.
func (p *Params) cell(item *Params, a Aspect) (float64, bool) {
	if p != nil && item != nil {
		if at, ok := slices.BinarySearchFunc(p.cells, cell{item: item.index, aspect: a}, compareCells); ok {
			return p.cells[at].z, true
		}
	}
	return 0, false
}

// zTable is an imported table of z. The default model, fitted beside it without
// its network, gives the ratings and the ranking, and fills the table's gaps.
type zTable struct {
	*calibrated
	// zScale maps z to log odds by the mean and deviation of the table. Its inverse brings
	// the default model's log odds onto the table's scale, within low and high.
	zScale    calibration
	low, high float64
}

// newTable returns the model of a table whose cells are by user, and gives d's Params their cells.
func newTable(fallback *calibrated, d *dataset, cells [][]cell) *zTable {
	var zs []float64
	type sum struct {
		aspect Aspect
		z, n   float64
	}
	sums := make([][]sum, len(d.items))
	for u, own := range cells {
		slices.SortFunc(own, compareCells)
		d.users[u].cells = own
		for _, c := range own {
			zs, sums[c.item-1] = append(zs, c.z), append(sums[c.item-1], sum{c.aspect, c.z, 1})
		}
	}
	for i, item := range d.items {
		for _, s := range merge(sums[i], func(s sum) int32 { return int32(s.aspect) }, func(a, b sum) sum { return sum{a.aspect, a.z + b.z, a.n + b.n} }) {
			item.cells = append(item.cells, cell{item.index, s.aspect, s.z / s.n})
		}
	}
	return &zTable{fallback, priorCalibration(zs, &fallback.unseen), slices.Min(zs), slices.Max(zs)}
}

// z returns the table's z. If the table lacks the user, it returns the mean z of the
// item's aspect, shifted by how far the default model puts this user from an unknown
// one. If it lacks that too, the result is the default model's, and covered is false.
// personal is the default model's log odds for this user.
func (m *zTable) z(user, item *Params, a Aspect, personal float64) (z float64, covered bool) {
	if z, ok := user.cell(item, a); ok {
		return z, true
	}
	mean, covered := item.cell(item, a)
	general := m.zScale.intercept
	if covered {
		general, _ = m.calibrated.raw(nil, item, a)
	}
	return clamp(mean+(personal-general)/m.zScale.slope, m.low, m.high), covered
}

func (m *zTable) raw(user, item *Params, a Aspect) (float64, bool) {
	personal, _ := m.calibrated.raw(user, item, a)
	return m.z(user, item, a, personal)
}

func (m *zTable) Predict(dst []Prediction, user, item *Params, aspects []Aspect) {
	m.logits(user, item, aspects, func(k int, logit, _ float64) {
		z, covered := m.z(user, item, aspects[k], logit)
		switch {
		case !covered:
			dst[k] = predict(z, sigmoid(logit))
		case m.signed():
			sentiment := clamp(z/m.fullStrength(), -1, 1)
			dst[k] = Prediction{Z: z, Sentiment: sentiment, Probability: (1 + sentiment) / 2}
		default:
			dst[k] = predict(z, sigmoid(m.calibration.logit(z)))
		}
	})
}

// signed reports whether the table's z is neutral at 0. Such a z is the sentiment as it
// stands, whether or not it predicts the reviews. Predictions on a scale of stars can
// stray just below 0, so a negative z counts only from a tenth of the highest.
func (m *zTable) signed() bool { return m.low < 0 && -m.low >= m.high/10 }

// fullStrength returns the size of a signed z that is a sentiment of ±1. That is 1 if no z
// is larger. Otherwise it is the largest, or three deviations if an outlier lies beyond those.
func (m *zTable) fullStrength() float64 {
	return max(1, min(max(-m.low, m.high), 3/m.zScale.slope))
}

// notices warns of a z that calibration has all but flattened.
func (m *zTable) notices() []string {
	if m.signed() || m.calibration.slope > flatSlope*m.zScale.slope {
		return nil
	}
	return []string{"the imported z hardly predicts the reviews' verdicts, so it will hardly steer explanations; to have it taken as it is, make it negative for a complaint and positive for praise"}
}

func (m *zTable) Taste(dst []float64, user, item *Params, aspects []Aspect) {
	m.logits(user, item, aspects, func(k int, logit, _ float64) { dst[k], _ = m.z(user, item, aspects[k], logit) })
}

func (m *zTable) code(c *codec) {
	m.calibrated.code(c)
	c.doubles(&m.zScale.slope, &m.zScale.intercept, &m.low, &m.high)
	c.require(m.zScale.slope > 0)
}
