package serve

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/seer-toolkit/seer"
)

// failure is an error that the client is told as it is.
type failure struct {
	status  int
	message string
}

func (f *failure) Error() string { return f.message }

// statusClientGone is nginx's status for a request that its client gave up.
const statusClientGone = 499

var (
	errStopping = &failure{http.StatusServiceUnavailable, "the server is stopping"}
	errTimeout  = &failure{http.StatusGatewayTimeout, "the request ran out of time; ask for less at once"}
)

// failureOf returns what the client is told of an error. One that is the
// server's fault may name its files and other users, so it is only logged.
func failureOf(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	switch {
	case errors.Is(err, seer.ErrInvalid):
		return &failure{http.StatusBadRequest, abridge(err.Error())}
	case errors.Is(err, seer.ErrUnknownItem):
		return &failure{http.StatusNotFound, abridge(err.Error()) + "; GET /v1/items lists its items"}
	case errors.Is(err, context.Canceled):
		return &failure{statusClientGone, "the client went away"}
	}
	return &failure{http.StatusInternalServerError, "the server failed; its log has the cause"}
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

func (f *failure) write(w http.ResponseWriter) {
	switch f.status {
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	_ = writeJSON(w, f.status, problem{f.message}) // a string always has a JSON form
}

// withCause tells a timeout from a client that went away.
func withCause(ctx context.Context, err error) error {
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
