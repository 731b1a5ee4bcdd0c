// Package berttest makes a tiny BERT with random weights, so that tests can run an
// encoder without a download. Its vectors tell words apart but mean nothing.
package berttest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The model's sizes.
const (
	Width  = 32
	Inner  = 64
	Heads  = 4
	Layers = 2
	Window = 32 // counting CLS and SEP
)

// Tensor is an array of weights in row-major order.
type Tensor struct {
	Shape []int
	Data  []float32
}

// Model is a vocabulary, and weights by the names that PyTorch's BertModel gives them.
type Model struct {
	Vocabulary map[string]int
	Tensors    map[string]Tensor
}

// Folder writes New(words...) to a temporary folder, which infer.OpenEncoder takes.
func Folder(tb testing.TB, words ...string) string { return New(words...).Write(tb) }

// New returns a model that has each of the words as one subword, and spells other
// words letter by letter. The same words give the same model.
func New(words ...string) Model {
	m := Model{map[string]int{}, map[string]Tensor{}}
	subwords := []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]"}
	for r := '!'; r <= '~'; r++ {
		subwords = append(subwords, string(r), "##"+string(r))
	}
	for _, subword := range append(subwords, strings.Fields(strings.ToLower(strings.Join(words, " ")))...) {
		if _, known := m.Vocabulary[subword]; !known {
			m.Vocabulary[subword] = len(m.Vocabulary)
		}
	}

	random := rand.New(rand.NewPCG(1, 2))
	add := func(name string, mean, deviation float64, shape ...int) {
		size := 1
		for _, n := range shape {
			size *= n
		}
		data := make([]float32, size)
		for i := range data {
			data[i] = float32(mean + deviation*random.NormFloat64())
		}
		m.Tensors[name] = Tensor{shape, data}
	}
	layerNorm := func(name string) {
		add(name+".weight", 1, 0.2, Width)
		add(name+".bias", 0, 0.1, Width)
	}
	dense := func(name string, outputs, inputs int) {
		add(name+".weight", 0, 0.15, outputs, inputs)
		add(name+".bias", 0, 0.1, outputs)
	}
	add("embeddings.word_embeddings.weight", 0, 1, len(m.Vocabulary), Width)
	add("embeddings.position_embeddings.weight", 0, 0.3, Window, Width)
	add("embeddings.token_type_embeddings.weight", 0, 0.3, 2, Width)
	layerNorm("embeddings.LayerNorm")
	for i := range Layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			dense(layer+"attention."+name, Width, Width)
		}
		layerNorm(layer + "attention.output.LayerNorm")
		dense(layer+"intermediate.dense", Inner, Width)
		dense(layer+"output.dense", Width, Inner)
		layerNorm(layer + "output.LayerNorm")
	}
	return m
}

type object = map[string]any

// Write puts the model's files in a temporary folder, and returns its path.
func (m Model) Write(tb testing.TB) string {
	tb.Helper()
	must := func(data []byte, err error) []byte {
		if err != nil {
			tb.Fatal(err)
		}
		return data
	}
	var body []byte
	index := object{}
	for _, name := range slices.Sorted(maps.Keys(m.Tensors)) {
		start := len(body)
		body = must(binary.Append(body, binary.LittleEndian, m.Tensors[name].Data))
		index[name] = object{"dtype": "F32", "shape": m.Tensors[name].Shape, "data_offsets": []int{start, len(body)}}
	}
	header := must(json.Marshal(index))

	folder := tb.TempDir()
	for name, data := range map[string][]byte{
		"model.safetensors": slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, body),
		"config.json": must(json.Marshal(object{
			"model_type": "bert", "hidden_act": "gelu", "hidden_size": Width, "intermediate_size": Inner,
			"num_attention_heads": Heads, "num_hidden_layers": Layers, "max_position_embeddings": Window,
			"vocab_size": len(m.Vocabulary), "type_vocab_size": 2,
		})),
		"tokenizer.json": must(json.Marshal(object{
			"normalizer":    object{"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
			"pre_tokenizer": object{"type": "BertPreTokenizer"},
			"model": object{
				"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
				"max_input_chars_per_word": 100, "vocab": m.Vocabulary,
			},
		})),
	} {
		must(nil, os.WriteFile(filepath.Join(folder, name), data, 0o644))
	}
	return folder
}
