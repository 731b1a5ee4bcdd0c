package models

import "fmt"

// model is a Model of this package.
type model interface {
	Model
	base() *category
	// raw returns the number that calibration turns into a probability, and
	// false where the probability comes from elsewhere.
	raw(user, item *Params, a Aspect) (float64, bool)
	// code reads or writes everything except the category.
	code(*codec)
	// addAspect extends the tables by aspect, except the category's, for an unmentioned one.
	addAspect()
	// revise brings the factors and links of a user or an item, whose counts are up to date
	// already, in line with reviews that were added (sign 1) or removed (-1). others holds
	// each review's other side. It must not write to the slices that p has.
	revise(side int, p *Params, own []*review, others []*Params, sign int32)
}

// Marshal encodes a Model that Fit, Refit or Unmarshal returned.
func Marshal(m Model) ([]byte, error) {
	own, ok := m.(model)
	if !ok {
		return nil, fmt.Errorf("a %T is no model of this package", m)
	}
	var c codec
	own.base().code(&c)
	own.code(&c)
	return c.data, nil
}

// Unmarshal decodes what Marshal wrote. It keeps no part of data.
func Unmarshal(data []byte) (Model, error) {
	c, base := codec{data: data, reading: true}, new(category)
	if base.code(&c); c.failed {
		return nil, errDamaged
	}
	var m model
	switch base.kind {
	case Calibrated:
		m = &calibrated{category: base}
	case Table:
		m = &zTable{calibrated: &calibrated{category: base}}
	case EFM:
		m = &efmModel{factored: factored{category: base}}
	case MTER:
		m = &mterModel{factored: factored{category: base}}
	default:
		return nil, fmt.Errorf("the sentiment model is of the unknown kind %q", base.kind)
	}
	m.code(&c)
	if err := c.end(); err != nil {
		return nil, err
	}
	return m, nil
}

// AddAspects returns a copy of m that also knows the aspects among names that m
// lacks, without retraining. They take the next ids, so every id and Params of m
// holds for the copy. A new aspect starts as one that no review has mentioned.
func AddAspects(m Model, names ...string) (Model, error) {
	data, err := Marshal(m)
	if err != nil {
		return nil, err
	}
	clone, err := Unmarshal(data)
	if err != nil {
		return nil, err
	}
	own := clone.(model)
	c := own.base()
	for _, name := range names {
		if c.Aspect(name) == Unknown {
			c.all.tallies = append(c.all.tallies, tally{aspect: Aspect(c.ids.add(name))})
			c.names, c.correlations = append(c.names, name), append(c.correlations, minCorrelation)
			own.addAspect()
		}
	}
	c.computePriors()
	return own, nil
}
