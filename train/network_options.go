package train

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/nn"
)

// The optimisers.
const (
	AdamW   = "adamw"
	RMSprop = "rmsprop"
)

// Limits on the settings, far above any useful value.
const (
	maxWidth   = 4096
	maxBatch   = 4096
	maxDropout = 0.9
	maxDecay   = 10
)

// NetworkSettings is everything that decides a network's weights besides its data
// and seed. A field at its zero value takes the recipe's default.
type NetworkSettings struct {
	asc2v.Shape
	Context asc2v.Context `json:"context"`
	// Window is how many tokens each LSTM reads, and for the Fast recipe only.
	Window int `json:"window"`
	// Epochs is the most passes over the data, or over one shard of it after another if it has
	// over 300,000 train mentions. Training ends sooner once Patience of them in a row have not raised the validation MRR.
	Epochs      int      `json:"epochs"`
	Patience    int      `json:"patience"`
	Batch       int      `json:"batch"`
	Optimiser   string   `json:"optimiser"`
	Rate        float64  `json:"learning_rate"`
	WeightDecay *float64 `json:"weight_decay"`
	Dropout     *float64 `json:"dropout"`
}

// NetworkOptions says how to train a network. The zero NetworkOptions are the defaults.
type NetworkOptions struct {
	NetworkSettings
	Seed uint64
	// Threads, unless 0, bounds the threads at work, of which there is at most one
	// for each core. The result does not depend on it.
	Threads int
	// Runtime is the onnxruntime library or its folder, or "" to look for it.
	Runtime string
	// Checkpoints, unless "", is a folder to keep the state in after each epoch.
	// The caller removes it. Resume goes on from the state there, if there is one.
	Checkpoints string
	Resume      bool
	// Init, unless nil, is a network to start from, which also decides the Shape.
	Init *NetworkFiles
	// Encoder, unless nil, gives the Fast recipe pretrained vectors of its words. The
	// trained network does not need it. It stays the caller's to close.
	Encoder *infer.Encoder
	// Log, unless nil, gets notices and progress as lines of text.
	Log io.Writer
	// OnEpoch, unless nil, is called after each epoch. Its error ends the training. That
	// also deletes the checkpoint, unless the context has ended too.
	OnEpoch func(Epoch) error
}

func (o *NetworkOptions) log() *progress.Log { return progress.New(o.Log) }

// Check reports the settings that are out of range, or do not go with Init.
func (o NetworkOptions) Check() error {
	_, err := o.resolveInit()
	return err
}

// resolveInit takes the Shape of Init, if there is one, and returns its vocabulary.
// It fails as Check does.
func (o *NetworkOptions) resolveInit() (known *encode.Vocabulary, err error) {
	if o.Init != nil {
		other, err := infer.ReadTables(o.Init.Vocabulary)
		if err != nil {
			return nil, fmt.Errorf("the model to start from: %w", err)
		}
		shape := asc2v.Shape{Recipe: asc2v.Recipe(other.Recipe), Embedding: other.Embedding, LSTM: other.LSTM, Hidden: other.Hidden}
		if o.NetworkSettings, err = o.withShape(shape); err != nil {
			return nil, err
		}
		known = &other.Vocabulary
	}
	return known, o.checkRanges()
}

// checkRanges reports every setting that is out of range.
func (s NetworkSettings) checkRanges() error {
	var errs []error
	within := func(name string, value, low, high float64) {
		if !(low <= value && value <= high) {
			errs = append(errs, fmt.Errorf("%s %v is not from %v to %v", name, value, low, high))
		}
	}
	for _, setting := range []struct {
		name        string
		value, high int
	}{
		{"embedding size", s.Embedding, maxWidth}, {"LSTM size", s.LSTM, maxWidth}, {"hidden size", s.Hidden, maxWidth},
		{"window", s.Window, encode.MaxWindow}, {"batch size", s.Batch, maxBatch},
		{"epochs", s.Epochs, math.MaxInt16}, {"patience", s.Patience, math.MaxInt16},
	} {
		within(setting.name, float64(cmp.Or(setting.value, 1)), 1, float64(setting.high))
	}
	if !(s.Rate >= 0) || math.IsInf(s.Rate, 0) {
		errs = append(errs, fmt.Errorf("learning rate %v is not a positive number", s.Rate))
	}
	if s.WeightDecay != nil {
		within("weight decay", *s.WeightDecay, 0, maxDecay)
	}
	if s.Dropout != nil {
		within("dropout", *s.Dropout, 0, maxDropout)
	}
	if s.Recipe != "" && s.Recipe != asc2v.Fast && s.Recipe != asc2v.Paper {
		errs = append(errs, fmt.Errorf("recipe %q is not %s or %s", s.Recipe, asc2v.Fast, asc2v.Paper))
	}
	if s.Optimiser != "" && s.Optimiser != AdamW && s.Optimiser != RMSprop {
		errs = append(errs, fmt.Errorf("optimiser %q is not %s or %s", s.Optimiser, AdamW, RMSprop))
	}
	if s.Recipe == asc2v.Paper && s.Window != 0 && s.Window != encode.MaxWindow {
		errs = append(errs, errors.New("the paper recipe reads whole sentences, so it takes no window"))
	}
	return errors.Join(errs...)
}

// defaultSettings returns a recipe's settings for the number of train mentions in an epoch.
// The rate follows batch, which is 0 unless the user chose one.
func defaultSettings(recipe asc2v.Recipe, mentions, batch int) NetworkSettings {
	if recipe == asc2v.Paper {
		return NetworkSettings{
			Shape:  asc2v.Shape{Recipe: recipe, Embedding: 300, LSTM: 600, Hidden: 1200},
			Window: encode.MaxWindow, Epochs: 16, Patience: 3, Batch: 32,
			Optimiser: RMSprop, Rate: 0.001, WeightDecay: new(0.0), Dropout: new(0.0),
		}
	}
	const (
		stepsPerEpoch = 64        // small corpora get smaller batches, to reach this
		mentionBudget = 2_000_000 // summed over epochs; large corpora get fewer epochs
		// Beyond this the rate falls with the square root of the mentions. At the full
		// rate, the loss of a long run starts to climb again.
		fullRateMentions = 40_000
		// An epoch this long has steps enough with large batches, which two cores share well.
		largeMentions, usualBatch, largeBatch = 100_000, 128, 512
	)
	rate := 0.002 * min(1, math.Sqrt(fullRateMentions/float64(mentions)))
	if mentions >= largeMentions {
		batch = cmp.Or(batch, largeBatch)
		rate *= math.Sqrt(float64(min(max(batch, usualBatch), largeBatch)) / usualBatch) // the square-root rule
	}
	batch = cmp.Or(batch, min(usualBatch, max(8, mentions/stepsPerEpoch)))
	return NetworkSettings{
		Shape:  asc2v.Shape{Recipe: asc2v.Fast, Embedding: 64, LSTM: 64, Hidden: 256},
		Window: 5, Epochs: min(14, max(2, mentionBudget/mentions)), Patience: 3, Batch: batch,
		Optimiser: AdamW, Rate: rate, WeightDecay: new(0.1), Dropout: new(0.3),
	}
}

// withDefaults returns s with every default in place.
func (s NetworkSettings) withDefaults(mentions int) NetworkSettings {
	d := defaultSettings(s.Recipe, mentions, s.Batch)
	return NetworkSettings{
		Shape: asc2v.Shape{
			Recipe: d.Recipe, Embedding: cmp.Or(s.Embedding, d.Embedding), LSTM: cmp.Or(s.LSTM, d.LSTM), Hidden: cmp.Or(s.Hidden, d.Hidden),
		},
		Context: cmp.Or(s.Context, encode.ASC2V), Window: cmp.Or(s.Window, d.Window),
		Epochs: cmp.Or(s.Epochs, d.Epochs), Patience: cmp.Or(s.Patience, d.Patience), Batch: cmp.Or(s.Batch, d.Batch),
		Optimiser: cmp.Or(s.Optimiser, d.Optimiser), Rate: cmp.Or(s.Rate, d.Rate),
		WeightDecay: cmp.Or(s.WeightDecay, d.WeightDecay), Dropout: cmp.Or(s.Dropout, d.Dropout),
	}
}

// withShape returns s with the Shape of the network that it is to start from.
func (s NetworkSettings) withShape(other asc2v.Shape) (NetworkSettings, error) {
	s.Shape = asc2v.Shape{
		Recipe: cmp.Or(s.Recipe, other.Recipe), Embedding: cmp.Or(s.Embedding, other.Embedding),
		LSTM: cmp.Or(s.LSTM, other.LSTM), Hidden: cmp.Or(s.Hidden, other.Hidden),
	}
	if s.Shape != other {
		return s, fmt.Errorf("the model to start from has the %s recipe with sizes %d (embedding), %d (LSTM) and %d (hidden); ask for no others",
			other.Recipe, other.Embedding, other.LSTM, other.Hidden)
	}
	return s, nil
}

// These multiply the Fast recipe's rate for the embeddings. They are updated less often than
// the dense layers, which such rates would destabilise.
const (
	// A word's own weights learn more slowly where the encoder has placed it already.
	tableBoost, pretrainedTableBoost = 6, 2
	// featureBoost is for what words share through their features.
	featureBoost = 15
)

func (o *NetworkOptions) optimiserOptions() nn.OptimiserOptions {
	opts := nn.OptimiserOptions{Rate: o.Rate, TableRate: o.Rate, WeightDecay: *o.WeightDecay, RMSprop: o.Optimiser == RMSprop}
	if o.Recipe == asc2v.Fast {
		opts.TableRate, opts.FeatureRate = o.Rate*tableBoost, o.Rate*featureBoost
		if o.Encoder != nil {
			opts.TableRate = o.Rate * pretrainedTableBoost
		}
	}
	return opts
}
