package models

// Params is all that is known of one user or one item. A nil *Params is an
// unknown one. It means something only to the Model that it was fitted with.
type Params struct {
	// reviews counts the reviews, and tallies what they say, sorted by aspect.
	reviews int32
	tallies []tally
	// factors is the dense part, whose meaning depends on the kind of model.
	factors []float32
}

// tally counts the reviews that mention one aspect, and those among them that
// on balance praise it or complain of it. The rest only describe it.
type tally struct {
	aspect                        Aspect
	mentioned, positive, negative int32
}

func (t *tally) code(c *codec) {
	count(c, &t.aspect)
	count(c, &t.mentioned)
	count(c, &t.positive)
	count(c, &t.negative)
}

// add counts a review whose mentions have this sum of polarities.
func (t *tally) add(polarity int32) {
	t.mentioned++
	if polarity > 0 {
		t.positive++
	} else if polarity < 0 {
		t.negative++
	}
}

// tally returns the counts of one aspect, which are zero if p is nil.
func (p *Params) tally(a Aspect) tally {
	if p == nil {
		return tally{}
	}
	rest := p.tallies
	for len(rest) > 1 {
		half := len(rest) / 2
		if rest[half].aspect <= a {
			rest = rest[half:]
		} else {
			rest = rest[:half]
		}
	}
	if len(rest) == 1 && rest[0].aspect == a {
		return rest[0]
	}
	return tally{}
}

// size returns the number of reviews, which is zero if p is nil.
func (p *Params) size() float64 {
	if p == nil {
		return 0
	}
	return float64(p.reviews)
}

func (p *Params) code(c *codec) {
	count(c, &p.reviews)
	list(c, &p.tallies, func(t *tally) { t.code(c) })
	c.floats(&p.factors)
}

// MarshalBinary implements encoding.BinaryMarshaler. A nil p gives an empty record.
func (p *Params) MarshalBinary() ([]byte, error) {
	if p == nil {
		p = new(Params)
	}
	var c codec
	p.code(&c)
	return c.data, nil
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler. It keeps no part of data.
func (p *Params) UnmarshalBinary(data []byte) error {
	c := codec{data: data, reading: true}
	var read Params
	read.code(&c)
	if err := c.end(); err != nil {
		return err
	}
	*p = read
	return nil
}
