package metrics

// EvenlySpaced returns a sample of at most n of xs, in order.
func EvenlySpaced[T any](xs []T, n int) []T {
	some := make([]T, min(n, len(xs)))
	for k := range some {
		some[k] = xs[k*len(xs)/len(some)]
	}
	return some
}
