package serve

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/seer-toolkit/seer"
)

// httpError is an error with an HTTP status, whose message is safe to send.
type httpError struct {
	status  int
	message string
}

func (f *httpError) Error() string { return f.message }

// statusClientGone is nginx's status for a request that its client gave up.
const statusClientGone = 499

var (
	errStopping = &httpError{http.StatusServiceUnavailable, "the server is stopping"}
	errTimeout  = &httpError{http.StatusGatewayTimeout, "the request ran out of time; ask for less at once"}
)

// toHTTPError returns the status and message for an error. An internal error may name
// the server's files and other users, so the client gets a fixed message instead.
func toHTTPError(err error) *httpError {
	if f, ok := errors.AsType[*httpError](err); ok {
		return f
	}
	switch {
	case errors.Is(err, seer.ErrInvalid):
		return &httpError{http.StatusBadRequest, abridge(err.Error())}
	case errors.Is(err, seer.ErrUnknownItem):
		return &httpError{http.StatusNotFound, abridge(err.Error()) + "; GET /v1/items lists its items"}
	case errors.Is(err, context.Canceled):
		return &httpError{statusClientGone, "the client went away"}
	}
	return &httpError{http.StatusInternalServerError, "the server failed; its log has the cause"}
}

// abridge leaves out the middle of a message that quotes much of its request.
func abridge(message string) string {
	const kept = 400 // bytes at each end
	if len(message) <= 2*kept {
		return message
	}
	return strings.ToValidUTF8(message[:kept]+"…"+message[len(message)-kept:], "")
}

// problem is the body of every answer that is not 200.
type problem struct {
	Error string `json:"error"`
}

func (f *httpError) write(w http.ResponseWriter) {
	switch f.status {
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	_ = writeJSON(w, f.status, problem{f.message}) // a string always has a JSON form
}

// withCause replaces a cancellation by its cause, to distinguish a timeout from a disconnected client.
func withCause(ctx context.Context, err error) error {
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
