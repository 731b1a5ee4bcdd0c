package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/seer-toolkit/seer"
)

// Limits of a request, below the library's since the server is shared.
const (
	// maxDemand is the most sentences, and the most aspects, of one explanation.
	maxDemand = 100
	// maxBatch is the most explanations in one answer, and maxBatchDemand the most sentences.
	maxBatch       = 1000
	maxBatchDemand = 10_000
	// Names are short because each explanation of a recommendation repeats them.
	maxIDBytes     = 1024
	maxAspectBytes = 128
)

const (
	defaultTop = 5
	// batchChunk is how many of a batch's requests have their opinions ranked together.
	batchChunk = 64
)

// limit returns the sentences that a request asks for, and gives it the server's
// time limit. That leaves time to word the best selection so far.
func (s *Server) limit(r *seer.Request) (sentences int, err error) {
	r.TimeLimit = min(seer.DefaultTimeLimit, s.opts.Timeout/2)
	if len(r.Demand) == 0 {
		sentences = max(0, cmp.Or(r.Sentences, seer.DefaultSentences))
	}
	tooLong := len(r.User) > maxIDBytes
	for aspect, n := range r.Demand {
		sentences += max(1, min(n, maxDemand+1))
		tooLong = tooLong || len(aspect) > maxAspectBytes
	}
	if tooLong {
		return 0, invalidf("a name is over the limit of %d bytes for a user or %d for an aspect", maxIDBytes, maxAspectBytes)
	}
	if sentences > maxDemand {
		return 0, invalidf("the demand is over the server's limit of %d sentences", maxDemand)
	}
	return sentences, nil
}

func checkTotal(explanations, sentences int) error {
	if explanations > maxBatch || sentences > maxBatchDemand {
		return invalidf("it is over the limit of %d explanations and %d sentences at once", maxBatch, maxBatchDemand)
	}
	return nil
}

func (s *Server) explain(ctx context.Context, m *model, r *seer.Request) (*seer.Explanation, error) {
	if _, err := s.limit(r); err != nil {
		return nil, err
	}
	e, err := m.Explain(ctx, *r)
	if err == nil {
		s.publish(e)
	}
	return e, err
}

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

func (s *Server) batch(ctx context.Context, m *model, b *batchRequest) (*batchAnswer, error) {
	if b.Requests == nil {
		return nil, invalidf(`it has no "requests", as in {"requests":[{"user":"U","item":"I"}]}`)
	}
	if err := checkTotal(len(b.Requests), 0); err != nil {
		return nil, err
	}
	results := make([]batchResult, len(b.Requests))
	fail := func(i int, err error) {
		f := failureOf(withCause(ctx, err))
		results[i].Error, results[i].Status = f.message, f.status
	}
	var requests []seer.Request
	var places []int
	total := 0
	for i, entry := range b.Requests {
		r, sentences, err := s.readEntry(entry)
		if results[i].ID = r.ID; err != nil {
			fail(i, err)
		} else {
			requests, places, total = append(requests, r.Request), append(places, i), total+sentences
		}
	}
	if err := checkTotal(len(requests), total); err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(requests, batchChunk) {
		for k, result := range m.ExplainAll(ctx, chunk) {
			switch {
			case result.Err == nil:
				s.publish(result.Explanation)
				results[places[k]].Explanation = result.Explanation
			case failureOf(result.Err).status == http.StatusInternalServerError:
				return nil, result.Err
			default:
				fail(places[k], result.Err)
			}
		}
		places = places[len(chunk):]
	}
	return &batchAnswer{results}, nil
}

func (s *Server) readEntry(entry batchEntry) (r identifiedRequest, sentences int, err error) {
	err = decode(entry.RawMessage, &r)
	if len(r.ID) > maxIDBytes {
		r.ID, err = nil, invalidf("the id is over the limit of %d bytes", maxIDBytes)
	}
	if err == nil {
		sentences, err = s.limit(&r.Request)
	}
	return r, sentences, err
}

type recommendRequest struct {
	seer.Request
	Top int `json:"top,omitempty" doc:"The number of items." default:"5"`
}

type recommendAnswer struct {
	User  string                `json:"user"`
	Items []seer.Recommendation `json:"items"`
}

func (s *Server) recommend(ctx context.Context, m *model, r *recommendRequest) (*recommendAnswer, error) {
	top := cmp.Or(r.Top, defaultTop)
	sentences, err := s.limit(&r.Request)
	if err := cmp.Or(err, checkTotal(top, top*sentences)); err != nil {
		return nil, err
	}
	items, err := m.Recommend(ctx, r.Request, top)
	for _, item := range items {
		s.publish(item.Explanation)
	}
	return &recommendAnswer{r.User, items}, err
}

func complete(ctx context.Context, m *model, c *seer.Completion) (*seer.Completed, error) {
	return m.Complete(ctx, *c)
}
