package selection

import "slices"

// clusters is δ of many sentences that share the few rows of a table. It poses as vectors
// whose cosines are 1 − 2δ, so that their rows are computed as they are needed.
type clusters struct {
	between *Distances
	of      []int // each sentence's row of between
}

// fromClusters is FromSubmatrix for more members than rows. Its memory is linear in the members.
func fromClusters(matrix [][]float64, members []int) (*Distances, error) {
	rows := slices.Compact(slices.Sorted(slices.Values(members)))
	between, err := FromSubmatrix(matrix, rows)
	if err != nil {
		return nil, err
	}
	c := clusters{between, make([]int, len(members))}
	for s, row := range members {
		c.of[s], _ = slices.BinarySearch(rows, row)
	}
	return (&Distances{vectors: c, ceiling: between.ceiling, rowWork: computedRowWork}).untabulated(len(members)), nil
}

func (c clusters) cosines(s int, row []float64) {
	deltas := c.between.Row(c.of[s])
	for t, cluster := range c.of {
		row[t] = 1 - 2*deltas[cluster]
	}
}

func (c clusters) cosineSums() []float64 {
	byCluster, sums := make([]float64, c.between.Len()), make([]float64, len(c.of))
	for k := range byCluster {
		deltas := c.between.Row(k)
		for _, cluster := range c.of {
			byCluster[k] += deltas[cluster]
		}
	}
	for s, cluster := range c.of {
		sums[s] = float64(len(c.of)-1) - 2*byCluster[cluster]
	}
	return sums
}

func (c clusters) compare(s, t int) int { return c.of[s] - c.of[t] }
