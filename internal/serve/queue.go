package serve

import (
	"context"
	"net/http"
	"runtime"
	"time"
)

// maxWait is the longest that a request waits for a worker before it gets 503.
const maxWait = time.Second

// A workerPool is one of two sets of workers. Batches and recommendations have their
// own, so that they cannot keep single requests waiting.
type workerPool int

const (
	single workerPool = iota
	bulk
)

// singlesPerCore is above 1 so that a few hard selections do not block all other requests.
const singlesPerCore = 4

var errOverloaded = &httpError{http.StatusServiceUnavailable, "the server is overloaded; try again shortly"}

// queue is the admission control. Its channels are semaphores: admitted counts the
// requests that are waiting or running, and workers those that are running.
type queue struct {
	admitted chan struct{}
	workers  [2]chan struct{}
}

func newQueue(maxPending int) *queue {
	cores := runtime.GOMAXPROCS(0)
	return &queue{
		admitted: make(chan struct{}, maxPending),
		workers:  [...]chan struct{}{single: make(chan struct{}, singlesPerCore*cores), bulk: make(chan struct{}, cores)},
	}
}

func (q *queue) pending() int { return len(q.admitted) }

// acquire waits for a worker of the pool. Unless it fails, the caller must call release.
func (q *queue) acquire(ctx context.Context, pool workerPool) (err error) {
	select {
	case q.admitted <- struct{}{}:
	default:
		return errOverloaded
	}
	select {
	case q.workers[pool] <- struct{}{}:
		// Handlers never block, so without yielding here a backlog would build up in
		// Go's run queue, where it is neither counted nor refused.
		runtime.Gosched()
		return nil
	case <-time.After(maxWait):
		err = errOverloaded
	case <-ctx.Done():
		err = ctx.Err()
	}
	<-q.admitted
	return err
}

func (q *queue) release(pool workerPool) {
	<-q.workers[pool]
	<-q.admitted
}
