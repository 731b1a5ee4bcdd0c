package judge

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/mat"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/kernel"
)

// The encoder's own vector of a sentence needs all its layers, and the heads only half or
// none. So the stored vector is a linear estimate of it, from the mean of the subwords.
const (
	// vectorSize is how many principal directions of the encoder's vectors are kept.
	vectorSize = 96
	// vectorSentences is how many sentences go through all layers to fit the estimate.
	vectorSentences = 1500
	ridgePenalty    = 0.3
	// A subword weighs the square of its length up to longSubword bytes, since short ones are mostly grammar.
	longSubword = 6
)

// meanSubword returns the weighted mean of a sentence's subwords, at unit length.
func meanSubword(encoding infer.Encoding, width int) []float32 {
	mean := make([]float32, width)
	for _, s := range encoding.Subwords {
		size := float32(min(s.End-s.Start, longSubword))
		kernel.AddScaled(mean, s.Vector, size*size)
	}
	vek32.DivNumber_Inplace(mean, length(mean))
	return mean
}

// fitVectors fits j.Projection to the first of the sentences, and returns the encodings of all.
func (j *Judge) fitVectors(ctx context.Context, sentences []string) ([]infer.Encoding, error) {
	encodings, n, width := make([]infer.Encoding, len(sentences)), min(len(sentences), vectorSentences), j.encoder.Info().Width
	if err := j.encoder.Encode(ctx, sentences[:n], func(i int, e infer.Encoding) { encodings[i] = e }); err != nil {
		return nil, err
	}
	if err := j.encoder.EncodeSubwords(ctx, sentences[n:], func(i int, e infer.Encoding) { encodings[n+i] = e }); err != nil {
		return nil, err
	}
	// Ridge regression is least squares with these further rows, which draw the estimate towards the mean subword itself.
	x, y := mat.NewDense(n+width, width, nil), mat.NewDense(n+width, width, nil)
	for i := range width {
		x.Set(n+i, i, math.Sqrt(ridgePenalty))
		y.Set(n+i, i, math.Sqrt(ridgePenalty)/float64(width))
	}
	for i, encoding := range encodings[:n] {
		vek32.ToFloat64_Into(y.RawRowView(i), encoding.Vector)
		if j.Student {
			encoding = j.encoder.Lookup(sentences[i])
		}
		vek32.ToFloat64_Into(x.RawRowView(i), meanSubword(encoding, width))
	}
	projection, err := reducedRankRegression(x, y, min(vectorSize, width))
	j.Projection = projection
	return encodings, err
}

// reducedRankRegression returns the matrix, with one output a row, that best maps each
// row of x to the first principal components of that row of y.
func reducedRankRegression(x, y *mat.Dense, rank int) (Floats, error) {
	var xx, yy mat.SymDense
	xx.SymOuterK(1, x.T())
	yy.SymOuterK(1, y.T())
	var cholesky mat.Cholesky
	var eigen mat.EigenSym
	if !cholesky.Factorize(&xx) || !eigen.Factorize(&yy, true) {
		return nil, errors.New("the encoder gives vectors that are not numbers")
	}
	var directions, xy, weights mat.Dense
	eigen.VectorsTo(&directions) // by rising eigenvalue
	width := yy.SymmetricDim()
	xy.Product(x.T(), y, directions.Slice(0, width, width-rank, width))
	if err := cholesky.SolveTo(&weights, &xy); err != nil {
		return nil, err
	}
	return vek32.FromFloat64(mat.DenseCopyOf(weights.T()).RawMatrix().Data), nil
}

// Vector returns the corpus.Mention.Vector of a sentence that [Judge.Read] has read.
func (j *Judge) Vector(encoding infer.Encoding) string {
	width := j.encoder.Info().Width
	vector := make([]float32, len(j.Projection)/width)
	multiply(vector, j.Projection, meanSubword(encoding, width))
	peak, levels := max(slices.Max(vector), -slices.Min(vector), math.SmallestNonzeroFloat32), make([]byte, len(vector))
	for i, v := range vector {
		levels[i] = byte(int8(math.Round(float64(v / peak * math.MaxInt8))))
	}
	return string(levels)
}
