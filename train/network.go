// Package train fits a category: the whole of it in Fit, and its network in Network.
package train

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/ort"
)

// ErrDiverged is wrapped by the error of a training whose loss stopped being a number.
var ErrDiverged = errors.New("the loss is no longer a number")

// NetworkFiles is a trained network, as infer.Open takes it.
type NetworkFiles struct{ ONNX, Vocabulary []byte }

// Trained is a network with the record of its training.
type Trained struct {
	NetworkFiles `json:"-"`
	// Settings has every default filled in.
	Settings NetworkSettings `json:"-"`
	// Sentences counts the train mentions, and Candidates the opinions in them.
	Sentences  int `json:"sentences"`
	Candidates int `json:"candidates"`
	// Encoder is nil unless the words' vectors started from an encoder's.
	Encoder *infer.EncoderInfo `json:"encoder,omitempty"`
	// Curve has each epoch that ran, and BestEpoch is the one that was kept.
	Curve     []Epoch `json:"curve"`
	BestEpoch int     `json:"best_epoch"`
	// Validation is nil if there was nothing to validate on.
	Validation *NetworkValidation `json:"validation,omitempty"`
}

// Epoch is one point of a learning curve.
type Epoch struct {
	Epoch int `json:"epoch"`
	// Loss is the mean over the epoch's targets.
	Loss float64 `json:"loss"`
	// MRR and Recall are the network's alone on validation, or 0 without any.
	MRR    float64 `json:"mrr"`
	Recall float64 `json:"recall_at_10"`
}

// NetworkValidation has the scores of the network and its priors together, on the
// validation sentences that also weighted the priors.
type NetworkValidation struct {
	Sentences int     `json:"sentences"`
	MRR       float64 `json:"mrr"`
	Recall    float64 `json:"recall_at_10"`
}

// sentimentFunc gives a sentiment model's own score, and its signed one from −1 to 1.
type sentimentFunc = func(user, item, aspect string) (z, signed float32)

// Network trains ASC2V on the Train mentions of c, and stops early on its scored
// Validation mentions. It never reads the Test ones. sentiment is the Z method of a
// models.Fitted, which must not have been fitted to them either. It is called
// from several goroutines at once.
//
// If the loss stops being a number, the error wraps ErrDiverged and comes with the
// best network until then, provided that an epoch was finished.
func Network(ctx context.Context, c *corpus.Corpus, sentiment func(user, item, aspect string) (z, signed float32), opts NetworkOptions) (*Trained, error) {
	data, err := storeCorpus(c)
	if err != nil {
		return nil, err
	}
	defer data.mentions.Close()
	return trainNetwork(ctx, data, sentiment, opts)
}

func trainNetwork(ctx context.Context, c stored, sentiment sentimentFunc, opts NetworkOptions) (*Trained, error) {
	if cores := runtime.GOMAXPROCS(0); opts.Threads < 1 || opts.Threads > cores {
		opts.Threads = cores
	}
	tr, err := prepareTrainer(ctx, c, sentiment, opts)
	if err != nil {
		return nil, err
	}
	defer tr.network.Close() //nolint:errcheck // the result is in memory by then
	stopped := tr.run(ctx)
	if stopped != nil && (!errors.Is(stopped, ErrDiverged) || len(tr.Curve) == 0) {
		return nil, stopped
	}
	if shards := tr.data.shards; len(tr.Curve) < shards {
		opts.log().Printf("network: %d of the %d shards were not read; --epochs %[2]d --patience %[2]d reads them all", shards-len(tr.Curve), shards)
	}
	trained, err := tr.finish(ctx)
	if err != nil {
		return nil, err
	}
	return trained, stopped
}

// prepareTrainer fills in the settings, encodes the data and builds the network.
func prepareTrainer(ctx context.Context, c stored, sentiment sentimentFunc, opts NetworkOptions) (_ *trainer, err error) {
	known, err := opts.resolveInit()
	if err != nil {
		return nil, err
	}
	if _, err := ort.Load(opts.Runtime); err != nil {
		return nil, err
	}
	mentions := sum(countAspects(c.mentions, c.only(corpus.Train)))
	if mentions == 0 && c.mentions.Err() == nil {
		return nil, errors.New("the train reviews have no mention of an aspect for the network to learn from")
	}
	data := &dataset{stored: c, sentiment: sentiment, sentences: mentions, shards: shardsFor(mentions, epochMentions)}
	opts.NetworkSettings = opts.withDefaults(max(1, mentions/data.shards))
	if err := data.prepare(ctx, opts.NetworkSettings, known); err != nil {
		return nil, err
	}
	if data.shards > 1 {
		opts.log().Printf("network: the %d train mentions are cut into %d shards, and each epoch reads the next one", mentions, data.shards)
	}
	tr, err := newTrainer(data, opts)
	if err != nil || known == nil {
		return tr, err
	}
	words, aspects, err := tr.network.WarmStart(opts.Init.ONNX, known)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the model to start from: %w", err), tr.network.Close())
	}
	v := data.vocabulary
	opts.log().Printf("network: the model to start from knows %d of %d words and %d of %d aspects", words, len(v.Words)-1, aspects, len(v.Aspects)-1)
	return tr, nil
}

// finish exports the best weights, and weights the priors against them.
func (tr *trainer) finish(ctx context.Context) (_ *Trained, err error) {
	s, v := tr.opts.NetworkSettings, tr.data.vocabulary
	t := &Trained{Settings: s, Sentences: tr.data.sentences, Candidates: len(v.Polarity), Curve: tr.Curve, BestEpoch: tr.BestEpoch}
	tr.best.swap()
	if t.ONNX, err = tr.network.Export(); err != nil {
		return nil, err
	}
	tables := &infer.Tables{Vocabulary: *v, Recipe: string(s.Recipe), Embedding: s.Embedding, LSTM: s.LSTM, Hidden: s.Hidden}
	if best := tr.Curve[tr.BestEpoch-1]; len(tr.data.validation) > 0 {
		t.Validation = &NetworkValidation{len(tr.data.validation), best.MRR, best.Recall}
	}
	if s.Recipe == asc2v.Fast {
		if tr.opts.Encoder != nil {
			t.Encoder = new(tr.opts.Encoder.Info())
		}
		var ranks []int
		if tables.Priors, ranks, err = tr.fitPriors(ctx); err != nil {
			return nil, err
		}
		if len(ranks) > 0 {
			t.Validation = &NetworkValidation{len(ranks), metrics.MRR(ranks), metrics.RecallAt(ranks, recallDepth)}
			tr.opts.log().Printf("network: epoch %d with the priors has validation MRR %.3f, Recall@10 %.3f", t.BestEpoch, t.Validation.MRR, t.Validation.Recall)
		}
	}
	t.Vocabulary, err = json.Marshal(tables)
	return t, err
}
