package selection

const (
	// rowMemory is the size, in bytes, of one solve's cache of computed rows.
	rowMemory = 192 << 20
	// computedRowWork is the least cost of computing a row, as a multiple of the cost of reading it.
	computedRowWork = 8
)

// row returns δ(s, ·), which is valid until the next call for the same aspect.
// A row that has to be computed is cached while there is room.
func (m *model) row(a *aspect, s int) []float64 { return m.fetch(a, s, true) }

// fits reports whether this many of the aspect's rows would fit in the cache.
func (a *aspect) fits(rows int) bool { return rows*len(a.Candidates)*floatBytes <= rowMemory }

// fetch is row, but caches a computed row only if keep is set.
func (m *model) fetch(a *aspect, s int, keep bool) []float64 {
	n := len(a.Candidates)
	m.work += n
	if a.rows == nil {
		return a.Distances.table[s*n : (s+1)*n]
	}
	if s = a.Distances.original(s); a.rows[s] != nil {
		return a.rows[s]
	}
	m.work += a.Distances.rowWork * n
	row := a.spare
	if keep && m.rowRoom >= floatBytes*n {
		m.rowRoom -= floatBytes * n
		row = make([]float64, n)
		a.rows[s] = row
	}
	a.Distances.compute(s, row)
	return row
}

// sumMin returns Σ min(a[i], b[i]). The solvers spend most of their time here.
func sumMin(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for len(a) >= 4 && len(b) >= 4 {
		s0 += min(a[0], b[0])
		s1 += min(a[1], b[1])
		s2 += min(a[2], b[2])
		s3 += min(a[3], b[3])
		a, b = a[4:], b[4:]
	}
	for i, x := range a {
		s0 += min(x, b[i])
	}
	return s0 + s1 + (s2 + s3)
}

// lowerTo sets each a[i] to min(a[i], b[i]).
func lowerTo(a, b []float64) {
	b = b[:len(a)]
	for i, x := range a {
		a[i] = min(x, b[i])
	}
}
