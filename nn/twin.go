package nn

import "github.com/seer-toolkit/seer/internal/kernel"

// Twin makes other, a graph that was built as g was, compute with g's weights and threads. That
// is data parallelism: the function that it returns runs learn(0) and learn(1) at once, which
// must make a backward pass of g and of other, and then adds other's gradient to g's.
func (g *Graph) Twin(other *Graph) func(learn func(half int)) {
	other.pool = g.pool
	for i, p := range g.params {
		other.params[i].Data = p.Data
	}
	return func(learn func(half int)) {
		g.pool.For(2, learn)
		g.pool.For(len(g.params), func(i int) { g.takeGradient(g.params[i], other.params[i]) })
	}
}

// takeGradient moves the gradient of from into that of p.
func (e *engine) takeGradient(p, from *Param) {
	if !p.isTable() {
		kernel.AddScaled(p.grad.Data, from.grad.Data, 1)
		return
	}
	for _, row := range from.touched {
		p.touch(row)
	}
	e.finishRows(from, func(row int) { kernel.AddScaled(p.grad.Row(row), from.grad.Row(row), 1) })
}
