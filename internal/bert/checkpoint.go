// Package bert runs a pretrained BERT sentence encoder on onnxruntime. It reads the
// weights from a Hugging Face model's files and builds a graph of its own from them,
// with fused attention and 8-bit matrix products.
package bert

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/wordpiece"
)

const (
	configFile      = "config.json"
	tokenizerFile   = "tokenizer.json"
	safetensorsFile = "model.safetensors"
	lengthFile      = "sentence_bert_config.json"
	poolingFile     = "1_Pooling/config.json"
)

// The files of a model. The weights are in the first of weightFiles that exists.
var (
	settingFiles = []string{configFile, tokenizerFile, lengthFile, poolingFile}
	weightFiles  = []string{safetensorsFile, "onnx/model.onnx", "model.onnx"}
)

// Checkpoint is the contents of a model's files, by their paths in its folder.
type Checkpoint map[string][]byte

// Collect gets a model's files from read, which wraps fs.ErrNotExist for one that
// is absent. It refuses an unsupported model before it asks for the weights.
func Collect(read func(name string) ([]byte, error)) (Checkpoint, error) {
	c := Checkpoint{}
	for _, name := range settingFiles {
		data, err := read(name)
		if errors.Is(err, fs.ErrNotExist) && (name == lengthFile || name == poolingFile) {
			continue // only sentence-transformers' models have these
		}
		if err != nil {
			return nil, err
		}
		c[name] = data
	}
	if _, _, err := c.settings(); err != nil {
		return nil, err
	}
	for _, name := range weightFiles {
		if data, err := read(name); err == nil {
			c[name] = data
			return c, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return nil, errNoWeights
}

var errNoWeights = errors.New("it has none of " + strings.Join(weightFiles, ", "))

// ReadFolder is Collect from a folder.
func ReadFolder(folder string) (Checkpoint, error) {
	return Collect(func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(folder, name)) })
}

// Checksum is the SHA-256 of what sha256sum prints for the files, in the order above.
func (c Checkpoint) Checksum() string {
	sum := sha256.New()
	for _, name := range slices.Concat(settingFiles, weightFiles) {
		if data, ok := c[name]; ok {
			fmt.Fprintf(sum, "%x  %s\n", sha256.Sum256(data), name)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// config is what is used of config.json and of sentence-transformers' two files.
type config struct {
	ModelType    string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	PositionKind string  `json:"position_embedding_type"`
	Width        int     `json:"hidden_size"`
	InnerWidth   int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Positions    int     `json:"max_position_embeddings"`
	Vocabulary   int     `json:"vocab_size"`
	TokenTypes   int     `json:"type_vocab_size"`
	Epsilon      float32 `json:"layer_norm_eps"`

	Window   int    `json:"max_seq_length"` // counting CLS and SEP
	PoolMean bool   `json:"pooling_mode_mean_tokens"`
	PoolCLS  bool   `json:"pooling_mode_cls_token"`
	Pooling  string `json:"pooling_mode"` // which newer files have in place of those two
}

// shortestWindow leaves room for CLS, SEP and some context.
const shortestWindow = 8

func (c Checkpoint) config() (config, error) {
	f := config{PositionKind: "absolute", Epsilon: 1e-12, PoolMean: true}
	for _, name := range []string{configFile, lengthFile, poolingFile} {
		if data, ok := c[name]; ok {
			if err := json.Unmarshal(data, &f); err != nil {
				return f, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	f.Window = min(cmp.Or(f.Window, f.Positions), f.Positions)
	if f.Pooling != "" {
		f.PoolMean, f.PoolCLS = f.Pooling == "mean", f.Pooling == "cls"
	}
	switch {
	case f.ModelType != "bert":
		return f, fmt.Errorf("%s: model_type is %q, and only \"bert\" is supported", configFile, f.ModelType)
	case f.Activation != "gelu" || f.PositionKind != "absolute":
		return f, fmt.Errorf("%s: it has %q activations and %q positions, and only \"gelu\" and \"absolute\" are supported", configFile, f.Activation, f.PositionKind)
	case min(f.Width, f.InnerWidth, f.Heads, f.Layers, f.Vocabulary, f.TokenTypes) < 1 || f.Width%f.Heads != 0 || f.Window < shortestWindow:
		return f, fmt.Errorf("%s: its sizes are missing, or are not those of a BERT", configFile)
	case f.PoolMean == f.PoolCLS:
		return f, fmt.Errorf("%s: only pooling by the mean or by the CLS token is supported", poolingFile)
	}
	return f, nil
}

// settings reads all but the weights.
func (c Checkpoint) settings() (config, *wordpiece.Tokeniser, error) {
	f, err := c.config()
	if err != nil {
		return f, nil, err
	}
	t, err := wordpiece.Read(c[tokenizerFile])
	if err != nil {
		return f, nil, fmt.Errorf("%s: %w", tokenizerFile, err)
	}
	if t.Size > f.Vocabulary {
		return f, nil, fmt.Errorf("%s has %d subwords, but %s has only %d", tokenizerFile, t.Size, configFile, f.Vocabulary)
	}
	return f, t, nil
}
