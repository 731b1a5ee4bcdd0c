package selection

// claim is the options of one aspect from one review. The shares of a review's
// claims add up to its θ. Any such split gives a lower bound, since a selection
// that draws on the review pays all of θ, and the aspects pay no more than that.
type claim struct {
	part    *part
	options []option
	wish    float64 // the share that it should have, were there no others
}

// claims returns the claims in the order of their reviews, and where those of
// each review end.
func (m *model) claims(n *node) (claims []claim, ends []int) {
	ends = m.ints.take(len(n.theta))
	for k := range n.parts {
		for rest := n.parts[k].options; len(rest) > 0; rest = rest[siblings(rest):] {
			ends[rest[0].review]++
		}
	}
	total := 0
	for r, count := range ends {
		ends[r], total = total, total+count
	}
	m.work += len(ends) + optionWork*total
	claims = m.claimed.take(total)
	for k := range n.parts {
		for rest := n.parts[k].options; len(rest) > 0; {
			size, r := siblings(rest), rest[0].review
			claims[ends[r]] = claim{part: &n.parts[k], options: rest[:size]}
			ends[r]++
			rest = rest[size:]
		}
	}
	return claims, ends
}

// split gives the claims on each review the shares that are nearest to their wishes.
func (m *model) split(n *node, claims []claim, ends []int) {
	defer m.release(m.mark())
	scratch, start := m.floats.take(len(n.parts)), 0
	for r, end := range ends {
		rivals := claims[start:end]
		if start = end; len(rivals) == 0 {
			continue
		}
		level := n.theta[r] - rivals[0].wish
		if len(rivals) > 1 {
			for i, c := range rivals {
				scratch[i] = -c.wish
			}
			level = lowestMean(n.theta[r], 0, scratch[:len(rivals)])
		}
		for _, c := range rivals {
			share := min(n.theta[r], max(0, level+c.wish))
			for i := range c.options {
				c.options[i].share = share
			}
		}
	}
}

// balanceShares splits each θ so that the aspects are about equally far from
// changing their minds about the review.
func (m *model) balanceShares(n *node) {
	defer m.release(m.mark())
	claims, ends := m.claims(n)
	for i := range claims {
		c := &claims[i]
		o, rival := c.options[0], c.part.last
		if o.picked {
			rival = min(c.part.next, o.value+n.theta[o.review])
		}
		c.wish = o.share + rival - o.value
	}
	m.split(n, claims, ends)
}

// stepShares moves shares to the aspects that use a review from those that do
// not, so as to raise the bound by about rise.
func (m *model) stepShares(n *node, rise float64) {
	defer m.release(m.mark())
	claims, ends := m.claims(n)
	squares, start := 0.0, 0
	for _, end := range ends {
		rivals := claims[start:end]
		start = end
		most := 0.0
		for i := range rivals {
			for _, o := range rivals[i].options {
				if o.picked {
					rivals[i].wish += o.slope
				}
			}
			most = max(most, rivals[i].wish)
		}
		var sum, sumSquares, count float64
		for _, c := range rivals {
			if c.options[0].share > 0 || c.wish == most {
				sum, sumSquares, count = sum+c.wish, sumSquares+c.wish*c.wish, count+1
			}
		}
		if count > 1 {
			squares += sumSquares - sum*sum/count
		}
	}
	const leastSquares = 0.25 // keeps the step in bounds where the aspects nearly agree
	length := rise / max(squares, leastSquares)
	for i := range claims {
		c := &claims[i]
		c.wish = c.options[0].share + length*c.wish
	}
	m.split(n, claims, ends)
}

// unpaid takes some positions in each part. Of the θ of their reviews, it returns
// the total that is left to parts that do not use them, and the review with the
// most of that, or −1.
func (m *model) unpaid(n *node, positions [][]int) (review int, total float64) {
	defer m.release(m.mark())
	payer, paid := m.ints.take(len(n.theta)), m.floats.take(len(n.theta)) // payer is 1 + the last part to pay
	for k := range n.parts {
		for _, i := range positions[k] {
			if o := &n.parts[k].options[i]; payer[o.review] != k+1 {
				payer[o.review] = k + 1
				paid[o.review] += o.share
			}
		}
	}
	review, most := -1, 0.0
	for r, theta := range n.theta {
		if owed := theta - paid[r]; payer[r] > 0 && owed > 0 {
			if total += owed; owed > most {
				review, most = r, owed
			}
		}
	}
	return review, total
}
