package asc2v

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/seer-toolkit/seer/internal/encode"
)

func TestPrincipalComponentsMatchTheSVD(t *testing.T) {
	const width = 6
	random := rand.New(rand.NewPCG(1, 2))
	n := newNetwork(t, Fast, testVocabulary(encode.ASC2V, 5), random)
	words, vectors := n.vocabulary.Words, map[string][]float32{}
	x := mat.NewDense(len(words), width, nil)
	for i, word := range words {
		row := mat.NewVecDense(width, x.RawRowView(i))
		for j := range width {
			row.SetVec(j, 1+float64(1+j)*random.NormFloat64())
			vectors[word] = append(vectors[word], float32(row.AtVec(j)))
		}
		row.ScaleVec(1/row.Norm(2), row)
	}
	got := must(n.principalComponents(words, func(word string) []float32 { return vectors[word] }))(t)

	var pc stat.PC
	var axes, centred, want mat.Dense
	if !pc.PrincipalComponents(x, nil) {
		t.Fatal("no SVD")
	}
	pc.VectorsTo(&axes)
	centred.Apply(func(_, j int, value float64) float64 { return value - stat.Mean(mat.Col(nil, j, x), nil) }, x)
	want.Mul(&centred, &axes)
	for i := range words {
		for j, value := range got.Row(i) { // an axis has no sign
			if w := want.At(i, j) / mat.Norm(want.RowView(i), 2); math.Abs(math.Abs(float64(value))-math.Abs(w)) > 1e-3 {
				t.Fatalf("component %d of word %d is %v, want ±%v", j, i, value, w)
			}
		}
	}
}

func TestWordFlags(t *testing.T) {
	v := &encode.Vocabulary{Words: []string{"", "warmer", "awful", "other", "is"}, Polarity: []int8{1, -1}}
	flags := wordFlags(v, v.Words)
	const x = flagValue // the columns are praise, complaint, vowel, "er" and "ul"
	want := []float32{0, 0, 0, 0, 0, x, 0, 0, x, 0, 0, x, x, 0, x, 0, 0, x, x, 0, 0, 0, x, 0, 0}
	if !slices.Equal(flags.Data, want) {
		t.Errorf("got %v, want %v", flags.Data, want)
	}
}
