package models

import (
	"math"
	"slices"
)

// factors is an EFM or MTER model as matrices, by a dataset's indexes. A row is
// nil for what an imported model lacks.
type factors struct {
	users, items, aspects [][]float32
	// Only MTER has these: the rating's row of A, and G₁ by user, item and aspect factor.
	rating, core []float32
	praise       praise
}

// factored is what EFM and MTER have in common. They treat an unknown user, item
// or aspect as the mean of the known ones.
type factored struct {
	*category
	meanUser, meanItem, meanAspect []float32
	// aspects has a row for each aspect, which is empty if the model lacks it.
	aspects [][]float32
}

// newFactored returns the model that f makes, and gives d's Params their rows.
// It copies them all.
func newFactored(c *category, d *dataset, f *factors) model {
	m := factored{category: c, meanUser: meanRow(f.users), meanItem: meanRow(f.items), meanAspect: meanRow(f.aspects)}
	for u, row := range f.users {
		d.users[u].factors = append(d.users[u].factors[:0], row...)
	}
	for i, row := range f.items {
		d.items[i].factors = append(d.items[i].factors[:0], row...)
	}
	for _, row := range f.aspects {
		m.aspects = append(m.aspects, slices.Clone(row))
	}
	if c.kind == EFM {
		return &efmModel{m}
	}
	return &mterModel{m, slices.Clone(f.rating), slices.Clone(f.core), f.praise}
}

// meanRow returns the mean of the rows that are not nil.
func meanRow(rows [][]float32) (mean []float32) {
	var n float32
	for _, row := range rows {
		if row == nil {
			continue
		}
		if n++; mean == nil {
			mean = make([]float32, len(row))
		}
		for k, x := range row {
			mean[k] += (x - mean[k]) / n
		}
	}
	return mean
}

func (m *factored) mean(side int) []float32 {
	return [...][]float32{userSide: m.meanUser, itemSide: m.meanItem}[side]
}

func (m *factored) aspect(a Aspect) []float32 {
	if !m.knows(a) || len(m.aspects[a]) == 0 {
		return m.meanAspect
	}
	return m.aspects[a]
}

// covers reports whether the factors say anything of this aspect of this item.
func (m *factored) covers(item *Params, a Aspect) bool {
	return m.knows(a) && len(m.aspects[a]) > 0 && item != nil && len(item.factors) == len(m.meanItem)
}

// predict calibrates z, or uses the item's counts if the factors lack the item or the aspect.
func (m *factored) predict(z float64, item *Params, a Aspect) Prediction {
	if !m.covers(item, a) {
		return predict(z, m.praiseByCounts(item, a))
	}
	return predict(z, sigmoid(m.calibration.logit(z)))
}

func (m *factored) addAspect() { m.aspects = append(m.aspects, nil) }

func (m *factored) code(c *codec) {
	c.floats(&m.meanUser)
	c.floats(&m.meanItem)
	c.floats(&m.meanAspect)
	list(c, &m.aspects, func(row *[]float32) {
		c.floats(row)
		c.require(len(*row) == 0 || len(*row) == len(m.meanAspect))
	})
	c.require(len(m.aspects) == len(m.names))
}

// attention maps a count of mentions onto 1 to 5.
func attention(mentions int32) float32 {
	return float32(minStars + (maxStars-minStars)*math.Tanh(float64(mentions)/2))
}

// quality maps a sum of polarities onto 1 to 5.
func quality(polarity int32) float32 {
	return float32(minStars + (maxStars-minStars)*sigmoid(float64(polarity)))
}

// sumStances returns what some reviews together say of each aspect.
func sumStances(reviews []*review) []stance {
	var all []stance
	for _, r := range reviews {
		all = append(all, r.stances...)
	}
	return merge(all, func(s stance) int32 { return int32(s.aspect) }, func(a, b stance) stance {
		return stance{a.aspect, a.mentions + b.mentions, a.polarity + b.polarity}
	})
}

// exactDot returns x·y, for a y that is at least as long, summed in float64.
// gonum's Dsdot makes Care, whose vectors are 6 long, a quarter slower.
func exactDot(x, y []float32) (sum float64) {
	for k, v := range y[:len(x)] {
		sum += float64(x[k]) * float64(v)
	}
	return sum
}

// equation is one row of a least-squares problem: the dot product of a user's or an item's
// factors and coefficients, which may be shorter, should be target.
type equation struct {
	coefficients []float32
	target       float64
}

const (
	foldInSweeps = 30
	// foldInRidge is the strength of the shrinkage towards the mean user or item, in average equations.
	foldInRidge = 1
)

// refine moves p's factors towards what the equations of some added reviews ask. The
// factors so far weigh as much as the equations that p's other reviews gave.
func (m *factored) refine(side int, p *Params, own []*review, equations []equation) {
	added := countReviews(own)
	earlier := p.reviews - added.reviews + p.mentions - added.mentions
	p.factors = solve(equations, p.row(m.mean(side)), foldInRidge+float64(earlier))
}

// solve solves the equations by non-negative least squares, shrunk towards a prior
// row with the weight of so many average equations. It uses coordinate descent.
func solve(equations []equation, prior []float32, weight float64) []float32 {
	row, residuals := slices.Clone(prior), make([]float64, len(equations))
	ridge := math.SmallestNonzeroFloat32
	for e, eq := range equations {
		residuals[e] = exactDot(eq.coefficients, row) - eq.target
		ridge += weight * exactDot(eq.coefficients, eq.coefficients) / float64(len(equations))
	}
	for range foldInSweeps {
		for k := range row {
			slope, curvature := ridge*float64(row[k]-prior[k]), ridge
			for e, eq := range equations {
				if k < len(eq.coefficients) {
					x := float64(eq.coefficients[k])
					slope, curvature = slope+residuals[e]*x, curvature+x*x
				}
			}
			move := max(-slope/curvature, -float64(row[k]))
			row[k] += float32(move)
			for e, eq := range equations {
				if k < len(eq.coefficients) {
					residuals[e] += move * float64(eq.coefficients[k])
				}
			}
		}
	}
	return row
}
