package selection

import "reflect"

// arena hands out scratch slices and takes them back in stack order, so that a
// search allocates nothing once the arena has grown.
type arena struct {
	floats      stack[float64]
	ints        stack[int]
	lists       stack[[]int]
	options     stack[option]
	subproblems stack[subproblem]
	shares      stack[reviewShare]
}

// checkpoint is a state of an arena to go back to.
type checkpoint struct{ floats, ints, lists, options, subproblems, shares int }

func (a *arena) checkpoint() checkpoint {
	return checkpoint{a.floats.used, a.ints.used, a.lists.used, a.options.used, a.subproblems.used, a.shares.used}
}

// release takes back everything handed out since a checkpoint.
func (a *arena) release(to checkpoint) {
	a.floats.used, a.ints.used, a.lists.used = to.floats, to.ints, to.lists
	a.options.used, a.subproblems.used, a.shares.used = to.options, to.subproblems, to.shares
}

// bytes returns the size of what is handed out.
func (a *arena) bytes() int {
	return a.floats.bytes() + a.ints.bytes() + a.options.bytes() + a.subproblems.bytes()
}

type stack[T any] struct {
	block []T
	used  int
}

func (s *stack[T]) bytes() int { return s.used * int(reflect.TypeFor[T]().Size()) }

// take returns n zero values. Slices taken before the stack grew stay in the
// old block, which lives as long as they do.
func (s *stack[T]) take(n int) []T {
	end := s.used + n
	if end > len(s.block) {
		s.block = make([]T, 2*end)
	}
	values := s.block[s.used:end:end]
	s.used = end
	clear(values)
	return values
}

func (s *stack[T]) clone(values []T) []T {
	return append(s.take(len(values))[:0], values...)
}

func (s *stack[T]) repeat(value T, n int) []T {
	values := s.take(n)
	for i := range values {
		values[i] = value
	}
	return values
}
