package bert

import (
	"errors"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/ort"
	"github.com/seer-toolkit/seer/internal/wordpiece"
)

// Model is an open encoder. It is safe for concurrent use.
type Model struct {
	config    config
	tokeniser *wordpiece.Tokeniser
	// The embeddings are looked up here, which spares onnxruntime a copy of the largest table.
	words, positions []float32
	lower, upper     *ort.Session // the two halves of the layers
}

// Open prepares a model, which must be closed. ort.Load must have succeeded.
func Open(c Checkpoint) (m *Model, err error) {
	m = &Model{}
	if m.config, m.tokeniser, err = c.settings(); err != nil {
		return nil, err
	}
	w, err := c.weights()
	if err != nil {
		return nil, err
	}
	width := m.Width()
	m.words = w.get("embeddings.word_embeddings.weight", m.config.Vocabulary, width)
	m.positions = w.get("embeddings.position_embeddings.weight", m.config.Positions, width)
	types := w.get("embeddings.token_type_embeddings.weight", m.config.TokenTypes, width)
	halves, err := buildGraphs(m.config, w)
	if err != nil {
		return nil, err
	}
	for position := range slices.Chunk(m.positions, width) {
		vek32.Add_Inplace(position, types[:width]) // every token is of the first type
	}
	inputs, outputs := []string{inputName}, []string{outputName}
	if m.lower, err = ort.NewSession(halves[0], inputs, outputs, 1); err != nil {
		return nil, err
	}
	if m.upper, err = ort.NewSession(halves[1], inputs, outputs, 1); err != nil {
		return nil, errors.Join(err, m.lower.Close())
	}
	return m, nil
}

// Close frees the model. Later calls fail.
func (m *Model) Close() error { return errors.Join(m.lower.Close(), m.upper.Close()) }

// Width is the length of the model's vectors.
func (m *Model) Width() int { return m.config.Width }

// Encode returns a text's subwords, and their vectors at the middle layer, one after
// another. Only if pool is set does it run the other layers, for the text's pooled
// vector, which is not normalised.
//
// A text longer than the model's window is read in overlapping windows. Each subword
// takes its vector from one in which it has an eighth of a window, or more, on either side.
func (m *Model) Encode(text string, pool bool) (tokens []wordpiece.Token, vectors, pooled []float32, err error) {
	tokens = m.tokeniser.Tokenise(text)
	n, width := len(tokens), m.Width()
	room := m.config.Window - 2 // less CLS and SEP
	margin := m.config.Window / 8
	// The rows are CLS as the first window sees it, the subwords, and SEP as the last one does.
	middle, last := make([]float32, 0, (n+2)*width), []float32(nil)
	for done := 0; done < n+2; done = len(middle) / width {
		first := max(0, min(done-1-margin, n-room))
		end := min(first+room, n)
		from, to := (done-first)*width, (1+room-margin)*width // what is kept of this window
		if end == n {
			to = (end - first + 2) * width
		}
		states, err := m.run(m.lower, m.embed(tokens[first:end]))
		if err != nil {
			return nil, nil, nil, err
		}
		middle = append(middle, states[from:to]...)
		if pool {
			if states, err = m.run(m.upper, states); err != nil {
				return nil, nil, nil, err
			}
			last = append(last, states[from:to]...)
		}
	}
	if pool {
		pooled = m.pool(last)
	}
	return tokens, middle[width : (n+1)*width], pooled, nil
}

// Lookup returns a text's subwords and their input embeddings, which know no context.
// The vectors are the model's own, and must not be changed.
func (m *Model) Lookup(text string) (tokens []wordpiece.Token, vectors [][]float32) {
	tokens = m.tokeniser.Tokenise(text)
	vectors = make([][]float32, len(tokens))
	for i, token := range tokens {
		vectors[i] = m.words[int(token.ID)*m.Width():][:m.Width():m.Width()]
	}
	return tokens, vectors
}

// embed returns the summed embeddings of CLS, the tokens and SEP.
func (m *Model) embed(tokens []wordpiece.Token) []float32 {
	width := m.Width()
	sums := slices.Clone(m.positions[:(len(tokens)+2)*width])
	add := func(row int, id int32) {
		vek32.Add_Inplace(sums[row*width:][:width], m.words[int(id)*width:][:width])
	}
	add(0, m.tokeniser.CLS)
	for i, token := range tokens {
		add(1+i, token.ID)
	}
	add(1+len(tokens), m.tokeniser.SEP)
	return sums
}

func (m *Model) run(half *ort.Session, input []float32) ([]float32, error) {
	output := make([]float32, len(input))
	shape := []int64{1, int64(len(input) / m.Width()), int64(m.Width())}
	return output, half.Run([]ort.Tensor{ort.Floats(input, shape...)}, ort.Floats(output, shape...))
}

// pool returns the mean of the states, or CLS's, as the model was trained to.
func (m *Model) pool(states []float32) []float32 {
	width := m.Width()
	pooled := slices.Clone(states[:width])
	if m.config.PoolMean {
		for row := range slices.Chunk(states[width:], width) {
			vek32.Add_Inplace(pooled, row)
		}
		vek32.DivNumber_Inplace(pooled, float32(len(states)/width))
	}
	return pooled
}
