package serve

import (
	"cmp"
	"context"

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

const defaultTop = 5

// applyLimits checks a request's size, and returns the number of sentences that it asks for.
// It gives the solver at most half of the timeout, which leaves time to word the selection.
func (s *Server) applyLimits(r *seer.Request) (sentences int, err error) {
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

// checkSize refuses explanations whose texts alone are too much for one answer. The
// texts are shared with the model until they are encoded, so this comes first.
func checkSize(explanations ...*seer.Explanation) error {
	size := 0
	for _, e := range explanations {
		for _, s := range e.Sentences {
			if size += len(s.Text) + len(s.Original); s.Source != nil {
				size += len(s.Source.Before) + len(s.Source.After)
			}
		}
	}
	if size > maxAnswerBytes {
		return errAnswerTooLarge
	}
	return nil
}

type explainRequest struct {
	seer.Request
	SampleUser int `json:"sample_user,omitempty" doc:"In place of user, the number of one of the sample_users of /v1/model. The answer's user is then empty."`
}

func (s *Server) explain(ctx context.Context, m *model, r *explainRequest) (e *seer.Explanation, err error) {
	request := r.Request
	if _, err := s.applyLimits(&request); err != nil {
		return nil, err
	}
	if r.SampleUser != 0 {
		if r.User != "" || len(r.Reviews) > 0 {
			return nil, invalidf("sample_user goes with neither user nor reviews")
		}
		if request.User, err = m.sampleUserID(r.SampleUser); err != nil {
			return nil, err
		}
	}
	if e, err = m.Explain(ctx, request); err != nil {
		return nil, err
	}
	e.User = r.User
	s.publish(e)
	return e, checkSize(e)
}

type recommendRequest struct {
	seer.Request
	Top        int      `json:"top,omitempty" doc:"The number of items." default:"5"`
	Candidates []string `json:"candidates,omitempty" doc:"The ids of the items to choose among. Without it, all items are."`
}

type recommendAnswer struct {
	User string `json:"user"`
	seer.Ranking
}

func (s *Server) recommend(ctx context.Context, m *model, r *recommendRequest) (*recommendAnswer, error) {
	top := cmp.Or(r.Top, defaultTop)
	sentences, err := s.applyLimits(&r.Request)
	if err := cmp.Or(err, checkTotal(top, top*sentences)); err != nil {
		return nil, err
	}
	ranking := new(seer.Ranking)
	if r.Candidates == nil {
		ranking.Items, err = m.Recommend(ctx, r.Request, top)
	} else {
		ranking, err = m.RecommendAmong(ctx, r.Request, r.Candidates, top)
	}
	if err != nil {
		return nil, err
	}
	explanations := make([]*seer.Explanation, len(ranking.Items))
	for i, item := range ranking.Items {
		s.publish(item.Explanation)
		explanations[i] = item.Explanation
	}
	return &recommendAnswer{r.User, *ranking}, checkSize(explanations...)
}

func complete(ctx context.Context, m *model, c *seer.Completion) (*seer.Completed, error) {
	return m.Complete(ctx, *c)
}
