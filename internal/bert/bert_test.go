package bert

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/internal/bert/berttest"
	"github.com/seer-toolkit/seer/internal/onnx"
	"github.com/seer-toolkit/seer/internal/ort"
)

var (
	words = strings.Fields("the strap is not very sturdy but it looks good")
	tiny  = berttest.New(words...)
)

func checkpoint(t *testing.T, m berttest.Model) Checkpoint {
	t.Helper()
	if _, err := ort.Load(""); err != nil {
		t.Fatal(err)
	}
	c, err := ReadFolder(m.Write(t))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// encode returns the vectors of subwords, one by one, and their pooled vector.
func encode(t *testing.T, c Checkpoint, subwords []string) (vectors [][]float32, pooled []float32) {
	t.Helper()
	m, err := Open(c)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	tokens, all, pooled, err := m.Encode(strings.Join(subwords, " "), true)
	if err != nil || len(tokens) != len(subwords) || len(all) != len(subwords)*berttest.Width {
		t.Fatalf("%d subwords gave %d tokens and %d values: %v", len(subwords), len(tokens), len(all), err)
	}
	return slices.Collect(slices.Chunk(all, berttest.Width)), pooled
}

// near allows for 8-bit products.
func near(got []float32, want []float64) bool {
	return floats.Distance(widen(got), want, 2) < 0.04*floats.Norm(want, 2)
}

func TestAgreesWithThePapersBERT(t *testing.T) {
	for _, subwords := range [][]string{nil, words[:1], words, slices.Repeat(words, 3)} {
		c, want := checkpoint(t, tiny), reference(tiny).states(subwords, berttest.Layers)
		middle := reference(tiny).states(subwords, berttest.Layers/2)
		vectors, pooled := encode(t, c, subwords)
		for i, vector := range vectors {
			if !near(vector, middle[1+i]) {
				t.Errorf("subword %d of %d is %v, want %v", i, len(subwords), vector, middle[1+i])
			}
		}
		mean := make([]float64, berttest.Width)
		for _, state := range want {
			floats.AddScaled(mean, 1/float64(len(want)), state)
		}
		if !near(pooled, mean) {
			t.Errorf("the mean of %d subwords is %v, want %v", len(subwords), pooled, mean)
		}
		c[poolingFile] = []byte(`{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`)
		if _, pooled = encode(t, c, subwords); !near(pooled, want[0]) {
			t.Errorf("CLS of %d subwords is %v, want %v", len(subwords), pooled, want[0])
		}
	}
}

func TestEachSubwordOfALongTextHasItsContext(t *testing.T) {
	const room, margin = berttest.Window - 2, berttest.Window / 8
	c := checkpoint(t, tiny)
	for _, n := range []int{room + 1, 2*room - 2*margin, 2*room - 2*margin + 1, 90} {
		subwords := slices.Repeat(words, 9)[:n]
		vectors, _ := encode(t, c, subwords)
		found := make([]bool, n)
		for first := 0; first+room <= n; first++ {
			window, _ := encode(t, c, subwords[first:first+room])
			for j, vector := range window {
				inside := (j >= margin || first == 0) && (j < room-margin || first+room == n)
				found[first+j] = found[first+j] || inside && slices.Equal(vector, vectors[first+j])
			}
		}
		if i := slices.Index(found, false); i >= 0 {
			t.Errorf("subword %d of %d has the vector of no window that it is well inside", i, n)
		}
	}
}

func TestReadsAnONNXExport(t *testing.T) {
	w := onnx.NewWriter("export")
	for name, tensor := range tiny.Tensors {
		layer, _ := strings.CutSuffix(name, ".weight")
		if len(tensor.Shape) == 1 || strings.HasPrefix(name, "embeddings.") {
			w.Floats(name, tensor.Data, tensor.Shape...)
			continue
		}
		rows, columns := tensor.Shape[0], tensor.Shape[1]
		transposed := make([]float32, rows*columns)
		for i, v := range tensor.Data {
			transposed[i%columns*rows+i/columns] = v
		}
		w.Op("Add", nil, layer+".bias", w.Op("MatMul", nil, "x", w.Floats("onnx::"+layer, transposed, columns, rows)))
	}
	c := checkpoint(t, tiny)
	_, want := encode(t, c, words)
	delete(c, safetensorsFile)
	var err error
	if c["onnx/model.onnx"], err = w.Bytes(); err != nil {
		t.Fatal(err)
	}
	if _, got := encode(t, c, words); !slices.Equal(got, want) {
		t.Errorf("the export gives %v, and the safetensors %v", got, want)
	}
}

func TestQuantisedPairsCannotSaturate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		row := rapid.SliceOfN(rapid.Float32Range(-4, 4), 1, 9).Draw(t, "row")
		levels, scales := quantise(row, len(row))
		for i, level := range levels {
			if math.Abs(float64(float32(level)*scales[0]-row[i])) > 0.501*float64(scales[0]) {
				t.Fatalf("%v became %d × %v", row[i], level, scales[0])
			}
			if i%2 == 1 && math.MaxUint8*math.Abs(float64(levels[i-1])+float64(level)) > math.MaxInt16 {
				t.Fatalf("%d and %d saturate", levels[i-1], level)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	good := checkpoint(t, tiny)
	edit := func(file, old, replacement string) Checkpoint {
		c := maps.Clone(good)
		c[file] = bytes.Replace(c[file], []byte(old), []byte(replacement), 1)
		return c
	}
	broken := berttest.New(words...)
	broken.Tensors["encoder.layer.1.attention.self.key.weight"].Data[3] = float32(math.NaN())
	for want, c := range map[string]Checkpoint{
		`model_type is "roberta"`:        edit(configFile, `"bert"`, `"roberta"`),
		`"relu" activations`:             edit(configFile, `"gelu"`, `"relu"`),
		"sizes":                          edit(configFile, `"num_attention_heads":4`, `"num_attention_heads":5`),
		"layer.2.attention.self.query":   edit(configFile, `"num_hidden_layers":2`, `"num_hidden_layers":2000000000`),
		"config.json implies":            edit(configFile, `"intermediate_size":64`, `"intermediate_size":65`),
		"config.json has only":           edit(tokenizerFile, `"[PAD]":0`, `"[PAD]":999`),
		`its model is "BPE"`:             edit(tokenizerFile, "WordPiece", "BPE"),
		"only F32":                       edit(safetensorsFile, "F32", "F16"),
		"key.weight holds NaN":           checkpoint(t, broken),
		"only pooling by the mean or by": edit(poolingFile, "", `{"pooling_mode": "max"}`),
	} {
		if _, err := Open(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
	file := good[safetensorsFile]
	for _, size := range []int{0, 7, 8, 100, len(file) - 1} {
		good[safetensorsFile] = file[:size]
		if _, err := Open(good); err == nil || !strings.Contains(err.Error(), "model.safetensors is damaged") {
			t.Errorf("the first %d bytes gave %v", size, err)
		}
	}
}
