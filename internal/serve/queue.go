package serve

import (
	"context"
	"net/http"
	"runtime"
	"time"
)

// maxWait is the longest that a request waits for its turn before it is shed.
const maxWait = time.Second

// A lane is a kind of work with turns of its own, so that batches cannot keep
// single requests waiting.
type lane int

const (
	single lane = iota
	bulk
	lanes
)

// singlesPerCore is above 1 so that a few hard selections do not stop all others.
const singlesPerCore = 4

var errOverloaded = &failure{http.StatusServiceUnavailable, "the server is overloaded; try again shortly"}

// queue bounds the requests that have arrived and await their answer, and those
// among them that use the processor.
type queue struct {
	places chan struct{}
	turns  [lanes]chan struct{}
}

func newQueue(places int) *queue {
	cores := runtime.GOMAXPROCS(0)
	return &queue{
		places: make(chan struct{}, places),
		turns:  [lanes]chan struct{}{single: make(chan struct{}, singlesPerCore*cores), bulk: make(chan struct{}, cores)},
	}
}

func (q *queue) pending() int { return len(q.places) }

// enter takes a place if there is one. The caller must then leave.
func (q *queue) enter() bool {
	select {
	case q.places <- struct{}{}:
		return true
	default:
		return false
	}
}

func (q *queue) leave() { <-q.places }

// await returns nil when it is the caller's turn, which they must then finish.
func (q *queue) await(ctx context.Context, l lane) error {
	select {
	case q.turns[l] <- struct{}{}:
	case <-time.After(maxWait):
		return errOverloaded
	case <-ctx.Done():
		return ctx.Err()
	}
	// Work that never blocks would leave the backlog in Go's scheduler, where it
	// is neither counted nor shed. This lets the requests there reach the queue.
	runtime.Gosched()
	return nil
}

func (q *queue) finish(l lane) { <-q.turns[l] }
