package treebuild

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// maxEncoded is how many of the first concepts get a vector. Comparing them takes quadratic time.
const maxEncoded = 2000

// NameEncoder gives names their vectors, and encodes each only once. It is not safe for concurrent use.
type NameEncoder struct {
	encoder *infer.Encoder
	vectors map[string][]float32
}

// NewNameEncoder returns a NameEncoder, or nil if encoder is nil.
func NewNameEncoder(encoder *infer.Encoder) *NameEncoder {
	if encoder == nil {
		return nil
	}
	return &NameEncoder{encoder, map[string][]float32{}}
}

// encode returns the unit vector of each name.
func (e *NameEncoder) encode(ctx context.Context, names []string) ([][]float32, error) {
	var missing, texts []string
	for _, name := range names {
		if e.vectors[name] == nil {
			missing, texts = append(missing, name), append(texts, strings.ReplaceAll(name, "_", " "))
		}
	}
	if len(missing) > 0 {
		found := make([][]float32, len(missing))
		if err := e.encoder.Encode(ctx, texts, func(i int, encoding infer.Encoding) { found[i] = encoding.Vector }); err != nil {
			return nil, err
		}
		for i, name := range missing {
			e.vectors[name] = found[i]
		}
	}
	vectors := make([][]float32, len(names))
	for i, name := range names {
		vectors[i] = e.vectors[name]
	}
	return vectors, nil
}

// nameSpace has the vectors of a set's first concepts. The zero nameSpace has none.
type nameSpace struct {
	concepts [][]float32
	// properties are the vectors of taxonomy.Properties.
	properties [][]float32
	// unrelated is the mean cosine of two properties. It differs much from one encoder to another.
	unrelated float64
}

// newNameSpace encodes the concepts' names. With a nil e it returns the zero nameSpace.
func newNameSpace(ctx context.Context, e *NameEncoder, set *conceptSet) (nameSpace, error) {
	if e == nil {
		return nameSpace{}, nil
	}
	names := slices.Clone(taxonomy.Properties())
	n := len(names)
	for _, c := range set.concepts[:min(len(set.concepts), maxEncoded)] {
		names = append(names, c.name)
	}
	vectors, err := e.encode(ctx, names)
	if err != nil {
		return nameSpace{}, err
	}
	s := nameSpace{concepts: vectors[n:], properties: vectors[:n]}
	for i, a := range s.properties {
		for _, b := range s.properties[:i] {
			s.unrelated += float64(vek32.Dot(a, b)) / float64(n*(n-1)/2)
		}
	}
	return s, nil
}

// rescaledCosine is 1 for equal vectors and about 0 for unrelated words, whatever the encoder.
func (s nameSpace) rescaledCosine(a, b []float32) float64 {
	return (float64(vek32.Dot(a, b)) - s.unrelated) / (1 - s.unrelated)
}

// similarity returns the rescaledCosine of two concepts, or 0 if one has no vector.
func (s nameSpace) similarity(a, b int) float64 {
	if max(a, b) >= len(s.concepts) {
		return 0
	}
	return s.rescaledCosine(s.concepts[a], s.concepts[b])
}

// neighbourCount is how many of the most similar concepts are a concept's neighbours.
const neighbourCount = 6

// neighbour is a concept near another, with its weight among that one's neighbours.
type neighbour struct {
	concept int
	weight  float64
}

// neighbours returns the concepts most similar to a, the nearest first, with weights that sum to 1. It is never nil.
func (s nameSpace) neighbours(a int) []neighbour {
	nearest := []neighbour{}
	for b := range s.concepts {
		similarity := s.similarity(a, b)
		weight := similarity * similarity
		if b == a || similarity <= 0 || len(nearest) == neighbourCount && weight <= nearest[neighbourCount-1].weight {
			continue
		}
		at, _ := slices.BinarySearchFunc(nearest, weight, func(n neighbour, weight float64) int { return cmp.Compare(weight, n.weight) })
		nearest = slices.Insert(nearest[:min(len(nearest), neighbourCount-1)], at, neighbour{b, weight})
	}
	total := 0.0
	for _, n := range nearest {
		total += n.weight
	}
	for i := range nearest {
		nearest[i].weight /= total
	}
	return nearest
}
