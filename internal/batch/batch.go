// Package batch answers a file of requests on all cores, in their order.
package batch

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/jsonl"
)

// ChunkSize is the most requests whose opinions are ranked together. A chunk
// never waits to fill up, so a caller can also send one line and await its answer.
const ChunkSize = 64

// Job is a file of requests: JSON objects, or a table of users and items.
type Job struct {
	Model *seer.Model
	// Path is "-" for Stdin.
	Path  string
	Stdin io.Reader
	// Encoding is as in table.Options.
	Encoding string
	// Columns maps "user" and "item" to the input's names for them, where those are not usual ones.
	// An empty name leaves the column unread.
	Columns map[string]string
	// Pass names the keys of a JSON row that its answer repeats, beside UsualKeys. Any
	// other key may be a misspelt option, and is refused. Of a table, all columns are repeated.
	Pass []string
	// Defaults has the Demand and the Options that apply where a row says nothing else.
	Defaults seer.Request
	// Progress, if not nil, is told how many rows have been answered.
	Progress func(done, total int)
	// Skipped, if not nil, is told at the end of each file, sheet or column that was not read.
	Skipped func(name string)
}

// Answer is a line of JSON: a row's explanation, or if it Failed, a record with an "error".
type Answer struct {
	JSON   []byte
	Failed bool
}

// answers is the output of one chunk.
type answers struct {
	jsonl.Tally
	lines []Answer
}

// Run writes a line of JSON to out for each request: its explanation, or a record
// with an "error". It goes on after a bad row, and fails at the end if there was one.
func (j *Job) Run(ctx context.Context, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait() // the model must outlive them
	defer cancel()

	// Nothing can interrupt a read, so nothing waits for the reader.
	rows := make(chan Row, 2*ChunkSize)
	var skipped []string
	var readErr error
	go func() {
		skipped, readErr = j.Read(ctx, func(r Row) error { return send(ctx, rows, r) })
		close(rows)
	}()
	pending := make(chan chan *answers, 2*runtime.GOMAXPROCS(0))
	workers.Go(func() {
		defer close(pending)
		cores := make(chan struct{}, runtime.GOMAXPROCS(0))
		for send(ctx, cores, struct{}{}) == nil {
			chunk, done := nextChunk(ctx, rows), make(chan *answers, 1)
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
	var text bytes.Buffer
	for done := range pending {
		a := <-done
		if ctx.Err() != nil {
			break
		}
		for _, line := range a.lines {
			text.Write(line.JSON)
		}
		if _, err := text.WriteTo(out); err != nil {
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
	for _, name := range skipped {
		if j.Skipped != nil {
			j.Skipped(name)
		}
	}
	return cmp.Or(readErr, total.Err("requests"))
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// nextChunk waits for one row, and adds those that are ready. It is empty at the end.
func nextChunk(ctx context.Context, rows <-chan Row) (chunk []Row) {
	for len(chunk) == 0 || len(chunk) < ChunkSize && len(rows) > 0 {
		select {
		case next, ok := <-rows:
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

// Answer answers some rows on one core, in their order. It is quickest for about ChunkSize of them.
func (j *Job) Answer(ctx context.Context, chunk []Row) ([]Answer, error) {
	a := j.answer(ctx, chunk)
	return a.lines, ctx.Err()
}

func (j *Job) answer(ctx context.Context, chunk []Row) *answers {
	requests, columns := make([]seer.Request, len(chunk)), j.columns()
	for i := range chunk {
		if r := &chunk[i]; r.err == nil {
			if requests[i], r.err = j.request(r, columns); r.err != nil {
				requests[i] = seer.Request{}
			}
		}
	}
	a := &answers{Tally: jsonl.Tally{Lines: len(chunk)}}
	for i, result := range j.Model.ExplainAll(ctx, requests) {
		r := &chunk[i]
		err := cmp.Or(r.err, result.Err)
		if err == nil {
			err = a.write(r.passed, result.Explanation, false)
		}
		if err != nil {
			_ = a.write(r.passed, a.Fail(r.file, r.line, nil, err), true) // it holds nothing that JSON lacks
		}
	}
	return a
}

// write adds the JSON of a struct, with a row's passed members before its own.
func (a *answers) write(passed []byte, value any, failed bool) error {
	var object bytes.Buffer
	if err := jsonl.Write(&object, value); err != nil {
		return err
	}
	a.lines = append(a.lines, Answer{slices.Insert(object.Bytes(), len("{"), passed...), failed})
	return nil
}
