package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/seer-toolkit/seer"
)

// The most requests, and roughly the most sentences, of a batch that are explained together.
const (
	batchChunk          = 64
	batchChunkSentences = 256
)

type batchRequest struct {
	// Requests are read one by one, so that a wrong one fails alone.
	Requests []batchEntry `json:"requests"`
}

type batchEntry struct{ json.RawMessage }

// identifiedRequest and batchResult pass the caller's own "id" through.
type identifiedRequest struct {
	ID json.RawMessage `json:"id,omitempty"`
	seer.Request
}

type batchAnswer struct {
	Results []batchResult `json:"results"`
}

// batchResult has an explanation, or else the error and status that its request would get alone.
type batchResult struct {
	ID json.RawMessage `json:"id,omitempty"`
	*seer.Explanation
	Error  string `json:"error,omitempty"`
	Status int    `json:"status,omitempty"`
}

// validEntry is a request of a batch that is within the limits.
type validEntry struct {
	identifiedRequest
	index, sentences int
}

// batch returns the JSON of a batchAnswer. It encodes each result as it comes, and
// stops when the answer is full.
func (s *Server) batch(ctx context.Context, m *model, b *batchRequest) ([]byte, error) {
	if b.Requests == nil {
		return nil, invalidf(`it has no "requests", as in {"requests":[{"user":"U","item":"I"}]}`)
	}
	if err := checkTotal(len(b.Requests), 0); err != nil {
		return nil, err
	}
	results := batchResults{lines: make([][]byte, len(b.Requests))}
	var valid []validEntry
	total := 0
	for i, entry := range b.Requests {
		r, sentences, err := s.readEntry(entry)
		if err == nil {
			valid, total = append(valid, validEntry{r, i, sentences}), total+sentences
			err = errAnswerTooLarge // its result unless there is room for a real one
		}
		if err := results.set(i, failed(r.ID, err)); err != nil {
			return nil, err
		}
	}
	if err := checkTotal(len(valid), total); err != nil {
		return nil, err
	}
	for len(valid) > 0 && !results.full {
		requests := nextChunk(valid)
		for k, result := range m.ExplainAll(ctx, requests) {
			if err := s.addResult(ctx, &results, &valid[k], result); err != nil {
				return nil, err
			}
		}
		valid = valid[len(requests):]
	}
	return results.join(), nil
}

func (s *Server) readEntry(entry batchEntry) (r identifiedRequest, sentences int, err error) {
	err = decode(entry.RawMessage, &r)
	if len(r.ID) > maxIDBytes {
		r.ID, err = nil, invalidf("the id is over the limit of %d bytes", maxIDBytes)
	}
	if err == nil {
		sentences, err = s.applyLimits(&r.Request)
	}
	return r, sentences, err
}

// nextChunk returns the first requests, as many as are explained together.
func nextChunk(entries []validEntry) (requests []seer.Request) {
	for i, sentences := 0, 0; i < min(len(entries), batchChunk) && sentences < batchChunkSentences; i++ {
		requests, sentences = append(requests, entries[i].Request), sentences+entries[i].sentences
	}
	return requests
}

// addResult returns only an error that is the server's fault, which fails the whole batch.
func (s *Server) addResult(ctx context.Context, results *batchResults, entry *validEntry, result seer.Result) (err error) {
	switch {
	case result.Err == nil:
		s.publish(result.Explanation)
		if err = checkSize(result.Explanation); err == nil {
			err = results.set(entry.index, batchResult{ID: entry.ID, Explanation: result.Explanation})
		}
	case toHTTPError(result.Err).status == http.StatusInternalServerError:
		return result.Err
	default:
		err = results.set(entry.index, failed(entry.ID, withCause(ctx, result.Err)))
	}
	if errors.Is(err, errAnswerTooLarge) {
		return nil // its result says so already
	}
	return err
}

func failed(id json.RawMessage, err error) batchResult {
	f := toHTTPError(err)
	return batchResult{ID: id, Error: f.message, Status: f.status}
}

// batchResults is the JSON of a batch's results, within maxAnswerBytes.
type batchResults struct {
	lines [][]byte // each ends in a newline
	size  int
	// full is set once a result found no room.
	full bool
}

const batchStart, batchEnd = `{"results":[`, "]}\n"

// set replaces a result, or else leaves it as it is.
func (b *batchResults) set(i int, result batchResult) error {
	line, err := encode(result)
	if err != nil {
		return err
	}
	size := b.size - len(b.lines[i]) + len(line)
	if len(batchStart)+size+len(batchEnd) > maxAnswerBytes {
		b.full = true
		return errAnswerTooLarge
	}
	b.lines[i], b.size = line, size
	return nil
}

func (b *batchResults) join() []byte {
	answer := append(make([]byte, 0, len(batchStart)+b.size+len(batchEnd)), batchStart...)
	for _, line := range b.lines {
		answer = append(answer, line...)
		answer[len(answer)-1] = ','
	}
	return append(bytes.TrimSuffix(answer, []byte(",")), batchEnd...)
}
