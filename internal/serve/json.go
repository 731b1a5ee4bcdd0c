package serve

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"unicode/utf8"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/jsonl"
)

// maxBodyBytes is the largest request.
const maxBodyBytes = 1 << 20

func invalidf(format string, args ...any) error {
	return fmt.Errorf("%w: %w", seer.ErrInvalid, fmt.Errorf(format, args...))
}

// readBody refuses a body that declares itself too large without reading it.
func readBody(w http.ResponseWriter, r *http.Request) (body []byte, err error) {
	if r.ContentLength <= maxBodyBytes {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	}
	switch {
	case r.ContentLength > maxBodyBytes || errors.As(err, new(*http.MaxBytesError)):
		return nil, &failure{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d bytes", maxBodyBytes)}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, &failure{http.StatusRequestTimeout, fmt.Sprintf("the body did not arrive within %s", transferTime)}
	case err != nil:
		return nil, invalidf("the body is cut short: %w", err)
	}
	return body, nil
}

// decodeRequest reads the body of a POST, or the query of a GET, whose keys and
// values are taken as those of a JSON object.
func decodeRequest[T any](r *http.Request, body []byte) (*T, error) {
	if r.Method != post {
		given, err := url.ParseQuery(r.URL.RawQuery)
		if err != nil {
			return nil, invalidf("the query is not percent-encoded: %w", err)
		}
		query := map[string]string{}
		for key, values := range given {
			query[key] = values[0]
		}
		body, _ = json.Marshal(query) // strings always have a JSON form
	}
	if !utf8.Valid(body) { // encoding/json would read another id, and pass a batch's own on as it is
		return nil, invalidf("the body has bytes that are not UTF-8")
	}
	request := new(T)
	return request, decode(bytes.TrimPrefix(body, []byte("\ufeff")), request)
}

// decode reads a request. No request type holds itself, so what is nested too
// deeply is refused for its type, or by encoding/json at a fixed depth.
func decode(text []byte, into any) error {
	if err := jsonl.Decode(text, into); err != nil {
		return invalidf("%w; /openapi.json has its form", err)
	}
	return nil
}

// writeJSON fails only before it has written anything.
func writeJSON(w http.ResponseWriter, status int, value any) error {
	var line, body bytes.Buffer
	if err := jsonl.Write(&line, value); err != nil {
		return err
	}
	json.HTMLEscape(&body, line.Bytes()) // a client may put the answer in a page
	w.Header().Set("Content-Type", jsonType)
	w.Header().Set("Content-Length", strconv.Itoa(body.Len()))
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // a client that has gone cannot be told
	return nil
}
