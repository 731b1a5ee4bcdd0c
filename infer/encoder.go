package infer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/bert"
	"github.com/seer-toolkit/seer/internal/hub"
	"github.com/seer-toolkit/seer/internal/ort"
	"github.com/seer-toolkit/seer/internal/parallel"
)

// Encoder is a pretrained sentence encoder. It is safe for concurrent use.
type Encoder struct {
	info    EncoderInfo
	model   *bert.Model
	threads int
}

// EncoderInfo identifies an encoder. Vectors compare only if their Checksums are equal.
type EncoderInfo struct {
	Name     string `json:"name"`     // on the hub, or else its folder's
	Checksum string `json:"checksum"` // a SHA-256 over its files
	Width    int    `json:"width"`    // the length of its vectors
}

// Encoding is what an encoder makes of a sentence.
type Encoding struct {
	// Vector stands for the whole sentence, and has length 1. EncodeSubwords leaves it nil.
	Vector []float32
	// Subwords are in the order of the text.
	Subwords []Subword

	width int
}

// Subword is the bytes [Start, End) of a sentence, with their vector in its
// context. That is the middle layer's output, not normalised: the later layers turn
// every subword towards the sentence's topic, and say less of its role and polarity.
type Subword struct {
	Start, End int
	Vector     []float32
}

// OpenEncoder opens the encoder that choice names: a folder, the name of one that
// `seer setup` installed, "none", or "auto" or "" for the default if it is installed.
// Where that comes to none, it returns nil and no error. Any other Encoder must be
// closed. It never uses the network.
func OpenEncoder(choice string, opts Options) (*Encoder, error) {
	files, err := hub.Load(choice)
	if err != nil || files == nil {
		return nil, err
	}
	if _, err := ort.Load(opts.Runtime); err != nil {
		return nil, err
	}
	model, err := files.Open()
	if err != nil {
		return nil, err
	}
	return &Encoder{
		info:    EncoderInfo{Name: files.Name, Checksum: files.Checksum, Width: model.Width()},
		model:   model,
		threads: cmp.Or(max(opts.Threads, 0), runtime.GOMAXPROCS(0)),
	}, nil
}

// Close frees the encoder. Later calls fail. Closing a nil Encoder does nothing.
func (e *Encoder) Close() error {
	if e == nil {
		return nil
	}
	return e.model.Close()
}

// Info identifies the encoder.
func (e *Encoder) Info() EncoderInfo { return e.info }

// Encode calls visit once with each sentence's index and encoding, which is its to keep.
// The calls come in any order, and several at once. An encoding depends on its sentence
// alone, and covers all of it, however long.
func (e *Encoder) Encode(ctx context.Context, sentences []string, visit func(i int, encoding Encoding)) error {
	return e.encodeAll(ctx, sentences, true, visit)
}

// EncodeSubwords is Encode without each sentence's Vector, and takes half the time.
func (e *Encoder) EncodeSubwords(ctx context.Context, sentences []string, visit func(i int, encoding Encoding)) error {
	return e.encodeAll(ctx, sentences, false, visit)
}

// Lookup returns a sentence's subwords with their input embeddings, which know no context
// and must not be changed. It runs no layer, and is hundreds of times faster than Encode.
func (e *Encoder) Lookup(sentence string) Encoding {
	tokens, vectors := e.model.Lookup(sentence)
	subwords := make([]Subword, len(tokens))
	for i, token := range tokens {
		subwords[i] = Subword{token.Start, token.End, vectors[i]}
	}
	return Encoding{Subwords: subwords, width: e.info.Width}
}

func (e *Encoder) encodeAll(ctx context.Context, sentences []string, pool bool, visit func(int, Encoding)) error {
	return parallel.TryBlocks(ctx, e.threads, len(sentences), 1, func(i, _ int) error {
		encoding, err := e.encode(sentences[i], pool)
		if err == nil {
			visit(i, encoding)
		}
		return err
	})
}

func (e *Encoder) encode(sentence string, pool bool) (Encoding, error) {
	tokens, vectors, pooled, err := e.model.Encode(sentence, pool)
	if err != nil {
		return Encoding{}, fmt.Errorf("encoder %s: %w", e.info.Name, err)
	}
	if pool {
		vek32.DivNumber_Inplace(pooled, max(vek32.Norm(pooled), math.SmallestNonzeroFloat32))
	}
	subwords := make([]Subword, len(tokens))
	for i, token := range tokens {
		from, to := i*e.info.Width, (i+1)*e.info.Width
		subwords[i] = Subword{token.Start, token.End, vectors[from:to:to]}
	}
	return Encoding{pooled, subwords, e.info.Width}, nil
}

// Span returns the mean vector of the subwords that overlap the bytes [start, end)
// of the sentence, or zeros if none does.
func (e Encoding) Span(start, end int) []float32 {
	mean, n := make([]float32, e.width), 0
	for _, subword := range e.Subwords {
		if max(start, subword.Start) < min(end, subword.End) {
			vek32.Add_Inplace(mean, subword.Vector)
			n++
		}
	}
	vek32.DivNumber_Inplace(mean, float32(max(n, 1)))
	return mean
}
