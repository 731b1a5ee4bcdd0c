// Package infer ranks opinions for a slot with an exported network, on
// onnxruntime. It does not import Gorgonia.
package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/ort"
	"github.com/seer-toolkit/seer/internal/parallel"
)

// wideLSTM is the width from which even one sentence is worth sharing among threads.
// For a narrower network each thread takes whole batches.
const wideLSTM = 384

// Options says how to run a network. The zero Options are the defaults.
type Options struct {
	// Runtime is the onnxruntime library or its folder, or "" to look for it.
	Runtime string
	// Threads bounds the threads of one call, and 0 allows one a core. Results do
	// not depend on it.
	Threads int
}

// Ranker is an open network. It is safe for concurrent use.
type Ranker struct {
	tables  *Tables
	session *ort.Session
	threads int       // that run batches at once
	buffers sync.Pool // of *[]float32, for the outputs of a run
	// pairSessions is the set of the *ort.Session of each pair model.
	pairSessions sync.Map
}

// Open prepares the two files of a trained network. The Ranker must be closed.
func Open(onnx, vocabulary []byte, opts Options) (*Ranker, error) {
	r := &Ranker{threads: cmp.Or(max(opts.Threads, 0), runtime.GOMAXPROCS(0))}
	r.buffers.New = func() any { return new([]float32) }
	var reading errgroup.Group
	reading.Go(func() (err error) {
		r.tables, err = ReadTables(vocabulary)
		return err
	})
	_, err := ort.Load(opts.Runtime)
	if err := errors.Join(err, reading.Wait()); err != nil {
		return nil, err
	}
	threadsInRun := 1
	if r.tables.LSTM >= wideLSTM {
		r.threads, threadsInRun = 1, r.threads
	}
	if r.session, err = ort.NewSession(onnx, []string{
		encode.LeftInput, encode.LeftLengthInput, encode.RightInput, encode.RightLengthInput,
		encode.WordsInput, encode.AspectInput, encode.SentimentInput,
	}, []string{encode.ScoresOutput, encode.SentenceOutput}, threadsInRun); err != nil {
		return nil, err
	}
	return r, nil
}

// Close frees the network and its pair models. Later calls fail.
func (r *Ranker) Close() error {
	err := r.session.Close()
	for session := range r.pairSessions.Range {
		err = errors.Join(err, session.(*ort.Session).Close())
	}
	return err
}

// Tables returns the network's vocabulary and settings, which must not be changed.
func (r *Ranker) Tables() *Tables { return r.tables }

// Run puts encoded sentences through the network alone. It calls visit once with
// each one's index, opinion scores and sentence vector, which visit may change
// but must not keep. The calls come in any order, and several at once.
func (r *Ranker) Run(ctx context.Context, sentences []Sentence, visit func(i int, scores, vector []float32)) error {
	all := batches(&r.tables.Vocabulary, sentences)
	return parallel.TryBlocks(ctx, r.threads, len(all), 1, func(k, _ int) error { return r.runBatch(sentences, all[k], visit) })
}

func (r *Ranker) runBatch(sentences []encode.Sentence, members []sized, visit func(i int, scores, vector []float32)) error {
	batch := make([]encode.Sentence, len(members))
	for k, member := range members {
		batch[k] = sentences[member.index]
	}
	t, n := r.tables.Tensors(batch), int64(len(batch))
	opinions, width := len(r.tables.Polarity), r.tables.Embedding
	buffer := r.buffers.Get().(*[]float32)
	defer r.buffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], len(batch)*(opinions+width))
	scores, vectors := (*buffer)[:len(batch)*opinions], (*buffer)[len(batch)*opinions:cap(*buffer)]

	ids := func(p encode.Padded) ort.Tensor { return ort.Ints(p.IDs, n, int64(p.Width)) }
	if err := r.session.Run([]ort.Tensor{
		ids(t.Left), ort.Ints(t.Left.Lengths, n), ids(t.Right), ort.Ints(t.Right.Lengths, n),
		ids(t.Words), ort.Ints(t.Aspects, n), ort.Floats(t.Sentiments, n),
	}, ort.Floats(scores, n, int64(opinions)), ort.Floats(vectors, n, int64(width))); err != nil {
		return fmt.Errorf("running the network: %w", err)
	}
	for k, member := range members {
		visit(member.index, scores[k*opinions:][:opinions], vectors[k*width:][:width])
	}
	return nil
}
