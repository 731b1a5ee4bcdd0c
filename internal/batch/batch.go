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
	"sync"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/jsonl"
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

type line struct {
	number int
	text   string
	err    error
}

// answers is the output of one chunk.
type answers struct {
	jsonl.Tally
	text bytes.Buffer
}

// Run writes a line of JSON to out for each request: its explanation, or a record
// with an "error". It goes on after a bad line, and fails at the end if there was one.
func (j *Job) Run(ctx context.Context, out io.Writer) error {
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
	var total jsonl.Tally
	for done := range pending {
		a := <-done
		if ctx.Err() != nil {
			break
		}
		if _, err := a.text.WriteTo(out); err != nil {
			return err
		}
		total.Add(a.Tally)
		if j.Progress != nil {
			j.Progress(total.Lines, 0)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return cmp.Or(<-readErr, total.Err("requests"))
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
	a := &answers{Tally: jsonl.Tally{Lines: len(chunk)}}
	for i, result := range j.Model.ExplainAll(ctx, requests) {
		err := cmp.Or(chunk[i].err, result.Err)
		if err == nil {
			err = jsonl.Write(&a.text, answer{ID: ids[i], Explanation: result.Explanation})
		}
		if err != nil {
			_ = jsonl.Write(&a.text, a.Fail(table.Name(j.Path), chunk[i].number, ids[i], err)) // it holds nothing that JSON lacks
		}
	}
	return a
}

func (j *Job) parse(text string) (request, error) {
	// The weights are pointers, through which decoding would change the defaults.
	r := request{Request: seer.Request{Options: j.Defaults}}
	r.CoherenceWeight, r.SentenceWeight = nil, nil
	if err := jsonl.Decode([]byte(text), &r); err != nil {
		return r, fmt.Errorf(`%w; a request is written as {"user":"U","item":"I","demand":{"sound":1}}`, err)
	}
	r.CoherenceWeight, r.SentenceWeight = cmp.Or(r.CoherenceWeight, j.Defaults.CoherenceWeight), cmp.Or(r.SentenceWeight, j.Defaults.SentenceWeight)
	return r, nil
}
