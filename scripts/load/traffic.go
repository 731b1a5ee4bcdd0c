package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// patience is how long a request may take before it counts as failed.
const patience = 30 * time.Second

// questions is what requests are drawn from.
type questions struct {
	users, items []string
	// aspects has each item's, once for each mention.
	aspects map[string][]string
}

func readQuestions(dir string) (*questions, error) {
	folder, err := bundle.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	q := &questions{aspects: map[string][]string{}}
	var errs [3]error
	var all *corpus.Corpus
	q.users, _, errs[0] = folder.Store(bundle.All).List(bundle.Users)
	q.items, _, errs[1] = folder.Store(bundle.All).List(bundle.Items)
	all, errs[2] = folder.Corpus()
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	for _, m := range all.Mentions {
		if item := all.Reviews[m.Review].Item; m.Aspect != "" {
			q.aspects[item] = append(q.aspects[item], m.Aspect)
		}
	}
	return q, nil
}

// statedSentences is the size of a stated demand.
const statedSentences = 3

type question struct {
	User   string         `json:"user"`
	Item   string         `json:"item"`
	Demand map[string]int `json:"demand,omitempty"`
}

func (q *questions) draw(random *rand.Rand) question {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	drawn := question{User: pick(q.users), Item: pick(q.items), Demand: map[string]int{}}
	if aspects := q.aspects[drawn.Item]; len(aspects) > 0 && random.IntN(2) == 0 {
		for range statedSentences {
			drawn.Demand[pick(aspects)]++
		}
	}
	return drawn
}

// outcomes is what became of some requests.
type outcomes struct {
	// times are those of the requests that were answered.
	times []time.Duration
	// failed includes those that were shed.
	failed, shed int
	first        error
}

func (o *outcomes) add(more outcomes) {
	*o = outcomes{append(o.times, more.times...), o.failed + more.failed, o.shed + more.shed, cmp.Or(o.first, more.first)}
}

// traffic is the requests of all connections.
type traffic struct {
	*settings
	url       string
	questions *questions
	began     time.Time
	sent      atomic.Int64

	mu     sync.Mutex
	recent outcomes
}

// take returns the outcomes since it was last called.
func (t *traffic) take() (recent outcomes) {
	t.mu.Lock()
	defer t.mu.Unlock()
	recent, t.recent = t.recent, outcomes{}
	return recent
}

var errShed = errors.New("503 Service Unavailable")

// send asks over one connection until ctx ends or all requests have been sent.
func (t *traffic) send(ctx context.Context, seed uint64) {
	client := &http.Client{Transport: new(http.Transport), Timeout: patience}
	defer client.CloseIdleConnections()
	random := rand.New(rand.NewPCG(seed, 0))
	for ctx.Err() == nil {
		n := t.sent.Add(1)
		if n > t.requests {
			return
		}
		due := time.Now()
		if t.rate > 0 {
			due = t.began.Add(time.Duration(n) * time.Second / time.Duration(t.rate))
			if !sleep(ctx, time.Until(due)) {
				return
			}
		}
		err := t.ask(client, t.questions.draw(random))
		outcome := outcomes{times: []time.Duration{time.Since(due)}}
		if err != nil {
			outcome = outcomes{failed: 1, first: err}
		}
		if errors.Is(err, errShed) {
			outcome.shed++
		}
		t.mu.Lock()
		t.recent.add(outcome)
		t.mu.Unlock()
		if outcome.shed > 0 {
			sleep(ctx, time.Second) // as Retry-After says
		}
	}
}

// sleep returns false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// ask fails unless the answer is an explanation for the question's user and item.
func (t *traffic) ask(client *http.Client, q question) error {
	body, _ := json.Marshal(q) // strings and integers
	response, err := client.Post(t.url, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	start, _ := json.Marshal(question{User: q.User, Item: q.Item})
	switch {
	case err != nil:
		return err
	case response.StatusCode == http.StatusServiceUnavailable:
		return errShed
	case response.StatusCode != http.StatusOK || !bytes.HasPrefix(answer, bytes.TrimSuffix(start, []byte("}"))):
		return fmt.Errorf("%s got %s: %s", body, response.Status, answer)
	}
	return nil
}
