package serve

import (
	"container/list"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	// maxTransferBytes is the memory that all bodies and answers on their way may hold.
	maxTransferBytes = 128 << 20
	// connectionBytes is roughly what a connection holds besides: its buffers and stacks.
	connectionBytes = 32 << 10
	// pieceBytes is how much of an answer must be taken for that to count as progress.
	pieceBytes = 64 << 10
)

// transfers bounds the memory of the bodies being read and the answers being
// written. It never refuses a new one, since stalled clients could then keep all
// others out. It aborts the least recently active instead.
type transfers struct {
	mu          sync.Mutex
	limit, held int
	active      list.List // of *transfer, the least recently active first
}

type transfer struct {
	all *transfers
	// setDeadline is the connection's, for the transfer's direction.
	setDeadline func(time.Time) error
	element     *list.Element // nil once it has ended or was aborted
	held        int
}

func (ts *transfers) begin(setDeadline func(time.Time) error, bytes int) *transfer {
	t := &transfer{all: ts, setDeadline: setDeadline}
	ts.mu.Lock()
	t.element = ts.active.PushBack(t)
	ts.mu.Unlock()
	t.progress(connectionBytes + bytes)
	return t
}

// progress marks the transfer as active, and as holding that many more bytes.
func (t *transfer) progress(bytes int) {
	ts := t.all
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if t.element == nil {
		return
	}
	ts.active.MoveToBack(t.element)
	t.held, ts.held = t.held+bytes, ts.held+bytes
	for ts.held > ts.limit && ts.active.Len() > 1 {
		stalled := ts.active.Front().Value.(*transfer)
		stalled.remove()
		_ = stalled.setDeadline(time.Now()) // it fails only if the connection is closed already
	}
}

func (t *transfer) remove() {
	t.all.active.Remove(t.element)
	t.element, t.all.held = nil, t.all.held-t.held
}

// end must be called before the handler returns, when the connection passes to another request.
func (t *transfer) end() (aborted bool) {
	t.all.mu.Lock()
	defer t.all.mu.Unlock()
	if aborted = t.element == nil; !aborted {
		t.remove()
	}
	return aborted
}

// Write counts the bytes of a body as they arrive.
func (t *transfer) Write(arrived []byte) (int, error) {
	t.progress(len(arrived))
	return len(arrived), nil
}

var errBodyTooLarge = &httpError{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d bytes", maxBodyBytes)}

// receive reads a request's body. It refuses one that declares itself too large without reading it.
func (ts *transfers) receive(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > maxBodyBytes {
		return nil, errBodyTooLarge
	}
	t := ts.begin(http.NewResponseController(w).SetReadDeadline, 0)
	body, err := io.ReadAll(io.TeeReader(http.MaxBytesReader(w, r.Body, maxBodyBytes), t))
	switch aborted := t.end(); {
	case aborted:
		w.Header().Set("Connection", "close")
		return nil, errOverloaded
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, errBodyTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, &httpError{http.StatusRequestTimeout, fmt.Sprintf("the body did not arrive within %s", transferTime)}
	case err != nil:
		return nil, invalidf("the body is cut short: %w", err)
	}
	return body, nil
}

// send writes the JSON of a successful answer.
func (ts *transfers) send(w http.ResponseWriter, answer []byte) {
	t := ts.begin(http.NewResponseController(w).SetWriteDeadline, cap(answer))
	defer t.end()
	writeHeader(w, http.StatusOK, len(answer))
	for piece := range slices.Chunk(answer, pieceBytes) {
		if _, err := w.Write(piece); err != nil {
			return // a client that has gone cannot be told
		}
		t.progress(0)
	}
}
