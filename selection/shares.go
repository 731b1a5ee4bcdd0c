package selection

// reviewShare is the options of one aspect from one review, which have one share of its θ.
// The aspects' shares of a review add up to θ. Any such split gives a lower bound (a Lagrangian
// decomposition), since a selection that uses the review pays all of θ, and the aspects pay no more.
type reviewShare struct {
	subproblem       *subproblem
	options          []option
	unprojectedShare float64 // the share after a step, before the review's shares are made to add up to θ
}

// reviewShares returns all of a node's, sorted by review, and the index at which each review's end.
func (m *model) reviewShares(n *node) (reviewShares []reviewShare, ends []int) {
	ends = m.ints.take(len(n.theta))
	for k := range n.subproblems {
		for rest := n.subproblems[k].options; len(rest) > 0; rest = rest[sameReview(rest):] {
			ends[rest[0].review]++
		}
	}
	total := 0
	for r, count := range ends {
		ends[r], total = total, total+count
	}
	m.work += len(ends) + optionWork*total
	reviewShares = m.shares.take(total)
	for k := range n.subproblems {
		for rest := n.subproblems[k].options; len(rest) > 0; {
			size, r := sameReview(rest), rest[0].review
			reviewShares[ends[r]] = reviewShare{subproblem: &n.subproblems[k], options: rest[:size]}
			ends[r]++
			rest = rest[size:]
		}
	}
	return reviewShares, ends
}

// projectShares projects each review's unprojected shares onto the simplex: it sets the
// nearest shares that are not negative and add up to θ.
func (m *model) projectShares(n *node, reviewShares []reviewShare, ends []int) {
	defer m.release(m.checkpoint())
	scratch, start := m.floats.take(len(n.subproblems)), 0
	for r, end := range ends {
		group := reviewShares[start:end]
		if start = end; len(group) == 0 {
			continue
		}
		level := n.theta[r] - group[0].unprojectedShare
		if len(group) > 1 {
			for i, c := range group {
				scratch[i] = -c.unprojectedShare
			}
			level = lowestMean(n.theta[r], 0, scratch[:len(group)])
		}
		for _, c := range group {
			share := min(n.theta[r], max(0, level+c.unprojectedShare))
			for i := range c.options {
				c.options[i].share = share
			}
		}
	}
}

// balanceShares splits each θ among its aspects so that their reduced costs for the review are equal.
func (m *model) balanceShares(n *node) {
	defer m.release(m.checkpoint())
	reviewShares, ends := m.reviewShares(n)
	for i := range reviewShares {
		c := &reviewShares[i]
		o, threshold := c.options[0], c.subproblem.last
		if o.picked {
			threshold = min(c.subproblem.next, o.value+n.theta[o.review])
		}
		c.unprojectedShare = o.share + threshold - o.value
	}
	m.projectShares(n, reviewShares, ends)
}

// stepShares takes a subgradient step that should raise the bound by about rise. It moves
// shares from the aspects that do not pick a review to those that do.
func (m *model) stepShares(n *node, rise float64) {
	defer m.release(m.checkpoint())
	reviewShares, ends := m.reviewShares(n)
	squares, start := 0.0, 0
	for _, end := range ends {
		group := reviewShares[start:end]
		start = end
		most := 0.0
		for i := range group {
			for _, o := range group[i].options {
				if o.picked {
					group[i].unprojectedShare += o.slope
				}
			}
			most = max(most, group[i].unprojectedShare)
		}
		var sum, sumSquares, count float64
		for _, c := range group {
			if c.options[0].share > 0 || c.unprojectedShare == most {
				sum, sumSquares, count = sum+c.unprojectedShare, sumSquares+c.unprojectedShare*c.unprojectedShare, count+1
			}
		}
		if count > 1 {
			squares += sumSquares - sum*sum/count
		}
	}
	const minSquares = 0.25 // keeps the step in bounds where the aspects nearly agree
	length := rise / max(squares, minSquares)
	for i := range reviewShares {
		c := &reviewShares[i]
		c.unprojectedShare = c.options[0].share + length*c.unprojectedShare
	}
	m.projectShares(n, reviewShares, ends)
}

// unpaid takes some positions in each subproblem. Of the θ of their reviews, it returns the total
// allotted to subproblems that do not use them, and the review with the most of that, or −1.
func (m *model) unpaid(n *node, positions [][]int) (review int, total float64) {
	defer m.release(m.checkpoint())
	payer, paid := m.ints.take(len(n.theta)), m.floats.take(len(n.theta)) // payer is 1 + the last subproblem to pay
	for k := range n.subproblems {
		for _, i := range positions[k] {
			if o := &n.subproblems[k].options[i]; payer[o.review] != k+1 {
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
