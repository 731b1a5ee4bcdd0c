package asc2v

import (
	"errors"
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/mat"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/nn"
)

const (
	// maxComponents is how many principal components of the pretrained vectors are kept.
	maxComponents = 128
	// endingLength is the length of a word's ending, of which the commonest maxEndings are features.
	endingLength, maxEndings = 2, 29
	// flagValue is a feature that holds or not, beside the pretrained ones, which together have length 1.
	flagValue = 0.4
	// With pretrained vectors, a word's starts as pretrainedScale times its leading
	// components, plus randomScale times its random one.
	pretrainedScale, randomScale = 1.5, 0.3
)

// ShareByFeatures lets words that are alike learn from one another in the Fast recipe, and
// aspects too. They are alike by their spelling, their polarity and, unless it is nil,
// the vectors that pretrained gives them, from which the words' embeddings also start.
// It must be called before an optimiser is made.
func (n *Network) ShareByFeatures(pretrained func(name string) []float32) (err error) {
	v, words := n.vocabulary, n.sides[left].table
	names := slices.Concat(v.Words, v.Aspects)
	components := nn.NewMatrix(len(names), 0)
	if pretrained != nil {
		if components, err = n.principalComponents(names, pretrained); err != nil {
			return err
		}
		for i := range words.Rows {
			row := words.Row(i)[:min(words.Cols, components.Cols)]
			vek32.MulNumber_Inplace(row, randomScale)
			kernel.AddScaled(row, components.Row(i)[:len(row)], pretrainedScale)
		}
	}
	flags := wordFlags(v, names)
	centre(flags)
	width := components.Cols + flags.Cols
	words.Features, n.start.table.Features = nn.NewMatrix(words.Rows, width), nn.NewMatrix(n.start.table.Rows, width)
	describe := func(table *nn.Param, first, count int) {
		for id := encode.Unknown + 1; id < count; id++ {
			copy(table.Features.Row(id), slices.Concat(components.Row(first+id), flags.Row(first+id)))
		}
	}
	describe(words, 0, len(v.Words))
	describe(n.start.table, len(v.Words), len(v.Aspects)) // the aspects' bases are its first rows
	return nil
}

// principalComponents returns the leading components of each name's vector, scaled to length 1.
func (n *Network) principalComponents(names []string, vector func(string) []float32) (components nn.Matrix, err error) {
	x := nn.Matrix{Rows: len(names)}
	for _, name := range names {
		x.Data = append(x.Data, vector(name)...)
	}
	x.Cols = len(x.Data) / x.Rows
	normalise(x)
	centre(x)
	transposed := nn.NewMatrix(x.Cols, x.Rows)
	for i := range x.Rows {
		for j, value := range x.Row(i) {
			transposed.Data[j*x.Rows+i] = value
		}
	}
	var scatter nn.Matrix
	if err := n.graph.Affine(&scatter, transposed, transposed, nn.NewMatrix(1, x.Cols)); err != nil {
		return components, err
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(x.Cols, vek32.ToFloat64(scatter.Data)), true) {
		return components, errors.New("the encoder's vectors of the words have no principal components")
	}
	var ascending mat.Dense
	eigen.VectorsTo(&ascending)
	axes := nn.NewMatrix(min(maxComponents, x.Cols), x.Cols)
	for k := range axes.Rows {
		vek32.FromFloat64_Into(axes.Row(k), mat.Col(nil, x.Cols-1-k, &ascending))
	}
	err = n.graph.Affine(&components, x, axes, nn.NewMatrix(1, axes.Rows))
	normalise(components)
	return components, err
}

// wordFlags returns, for each of names, whether it is praise, whether a complaint, whether
// it starts with a vowel and so follows "an", and which common ending it has, such as
// the "er" of "warmer". names starts with v's words.
func wordFlags(v *encode.Vocabulary, names []string) nn.Matrix {
	const praise, complaint, vowel, firstEnding = 0, 1, 2, 3
	endings, counts := make([]string, len(names)), map[string]int{}
	for i, name := range names {
		if letters := []rune(name); len(letters) >= 2*endingLength {
			endings[i] = string(letters[len(letters)-endingLength:])
			counts[endings[i]]++
		}
	}
	common := encode.Commonest(counts, maxEndings)
	flags := nn.NewMatrix(len(names), firstEnding+len(common))
	for i, name := range names {
		row := flags.Row(i)
		if k, ok := v.Opinion(int32(i)); ok && v.Polarity[k] > 0 {
			row[praise] = flagValue
		} else if ok && v.Polarity[k] < 0 {
			row[complaint] = flagValue
		}
		if strings.IndexAny(name, "aeiou") == 0 {
			row[vowel] = flagValue
		}
		if at := slices.Index(common, endings[i]); at >= 0 {
			row[firstEnding+at] = flagValue
		}
	}
	return flags
}

// centre subtracts the mean row from each row of m.
func centre(m nn.Matrix) {
	sum := make([]float32, m.Cols)
	for i := range m.Rows {
		kernel.AddScaled(sum, m.Row(i), 1)
	}
	for i := range m.Rows {
		kernel.AddScaled(m.Row(i), sum, -1/float32(m.Rows))
	}
}
