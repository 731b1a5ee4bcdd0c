// Package batch answers a stream of JSON requests on all cores, in their order.
package batch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/table"
)

// chunkSize is the most requests whose opinions are ranked together. A chunk
// never waits to fill up, so a caller can also send one line and await its answer.
const chunkSize = 64

// Job is a file of requests, a JSON object on each line.
type Job struct {
	Model *seer.Model
	// Path is "-" for Stdin.
	Path  string
	Stdin io.Reader
	// Defaults apply where a line says nothing else.
	Defaults seer.Options
	// Progress, if not nil, is told how many lines have been answered.
	Progress func(done, total int)
}

// Summary counts the answers.
type Summary struct {
	Requests, Failed int
	// First is the error of the first line that failed.
	First error
}

type line struct {
	number int
	text   string
	err    error
}

// answers is the output of one chunk.
type answers struct {
	Summary
	text bytes.Buffer
}

// Run writes a line of JSON to out for each request: its explanation, or a record
// with an "error". Its own error is only for what stops the whole run.
func (j *Job) Run(ctx context.Context, out io.Writer) (total Summary, err error) {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait() // the model must outlive them
	defer cancel()

	// Nothing can interrupt a read, so nothing waits for the reader.
	lines, readErr := make(chan line, 2*chunkSize), make(chan error, 1)
	go func() {
		readErr <- j.read(ctx, lines)
		close(lines)
	}()
	pending := make(chan chan *answers, 2*runtime.GOMAXPROCS(0))
	workers.Go(func() {
		defer close(pending)
		cores := make(chan struct{}, runtime.GOMAXPROCS(0))
		for send(ctx, cores, struct{}{}) == nil {
			chunk, done := nextChunk(ctx, lines), make(chan *answers, 1)
			if len(chunk) == 0 || send(ctx, pending, done) != nil {
				return
			}
			workers.Go(func() {
				done <- j.answer(ctx, chunk)
				<-cores
			})
		}
	})
	for done := range pending {
		a := <-done
		if ctx.Err() != nil {
			break
		}
		if _, err := a.text.WriteTo(out); err != nil {
			return total, err
		}
		total = Summary{total.Requests + a.Requests, total.Failed + a.Failed, cmp.Or(total.First, a.First)}
		if j.Progress != nil {
			j.Progress(total.Requests, 0)
		}
	}
	if ctx.Err() != nil {
		return total, ctx.Err()
	}
	return total, <-readErr
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (j *Job) read(ctx context.Context, lines chan<- line) error {
	bad := func(err error) error {
		if at := new(table.Error); errors.As(err, &at) && ctx.Err() == nil {
			return send(ctx, lines, line{number: at.Line, err: at.Err})
		}
		return err
	}
	return table.Lines(j.Path, table.Options{Stdin: j.Stdin, Bad: bad}, func(number int, text string) error {
		return send(ctx, lines, line{number: number, text: text})
	})
}

// nextChunk waits for one line, and adds those that are ready. It is empty at the end.
func nextChunk(ctx context.Context, lines <-chan line) (chunk []line) {
	for len(chunk) == 0 || len(chunk) < chunkSize && len(lines) > 0 {
		select {
		case next, ok := <-lines:
			if !ok {
				return chunk
			}
			chunk = append(chunk, next)
		case <-ctx.Done():
			return nil
		}
	}
	return chunk
}

// request and answer pass the caller's own "id" through.
type request struct {
	ID json.RawMessage `json:"id"`
	seer.Request
}

type answer struct {
	ID json.RawMessage `json:"id,omitempty"`
	*seer.Explanation
	Error string `json:"error,omitempty"`
	Line  int    `json:"line,omitempty"`
}

func (j *Job) answer(ctx context.Context, chunk []line) *answers {
	ids, requests := make([]json.RawMessage, len(chunk)), make([]seer.Request, len(chunk))
	for i := range chunk {
		if l := &chunk[i]; l.err == nil {
			var r request
			if r, l.err = j.parse(l.text); l.err == nil {
				requests[i] = r.Request
			}
			ids[i] = r.ID
		}
	}
	a := &answers{Summary: Summary{Requests: len(chunk)}}
	encoder := json.NewEncoder(&a.text)
	encoder.SetEscapeHTML(false)
	for i, result := range j.Model.ExplainAll(ctx, requests) {
		err := cmp.Or(chunk[i].err, result.Err)
		if err == nil {
			err = encoder.Encode(answer{ID: ids[i], Explanation: result.Explanation})
		}
		if err != nil {
			err = &table.Error{File: table.Name(j.Path), Line: chunk[i].number, Err: err}
			a.Failed, a.First = a.Failed+1, cmp.Or(a.First, err)
			_ = encoder.Encode(answer{ID: ids[i], Error: err.Error(), Line: chunk[i].number}) // it holds nothing that JSON lacks
		}
	}
	return a
}

func (j *Job) parse(text string) (request, error) {
	// The weights are pointers, through which decoding would change the defaults.
	r := request{Request: seer.Request{Options: j.Defaults}}
	r.CoherenceWeight, r.SentenceWeight = nil, nil
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&r)
	if err == nil && strings.TrimSpace(text[decoder.InputOffset():]) != "" {
		err = errors.New("more text follows the object")
	}
	if err != nil {
		return r, fmt.Errorf(`not a request such as {"user":"U","item":"I","demand":{"sound":1}}: %w`, err)
	}
	r.CoherenceWeight, r.SentenceWeight = cmp.Or(r.CoherenceWeight, j.Defaults.CoherenceWeight), cmp.Or(r.SentenceWeight, j.Defaults.SentenceWeight)
	return r, nil
}
