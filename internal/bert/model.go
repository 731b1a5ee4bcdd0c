package bert

import (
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
	session          *ort.Session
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
	graph, err := buildGraph(m.config, w)
	if err != nil {
		return nil, err
	}
	for position := range slices.Chunk(m.positions, width) {
		vek32.Add_Inplace(position, types[:width]) // every token is of the first type
	}
	if m.session, err = ort.NewSession(graph, []string{inputName}, []string{outputName}, 1); err != nil {
		return nil, err
	}
	return m, nil
}

// Close frees the model. Later calls fail.
func (m *Model) Close() error { return m.session.Close() }

// Width is the length of the model's vectors.
func (m *Model) Width() int { return m.config.Width }

// Encode returns a text's subwords, their vectors one after another, and its pooled
// vector, which is not normalised.
//
// A text longer than the model's window is read in overlapping windows. Each subword
// takes its vector from one in which it has an eighth of a window, or more, on either side.
func (m *Model) Encode(text string) (tokens []wordpiece.Token, vectors, pooled []float32, err error) {
	tokens = m.tokeniser.Tokenise(text)
	n, width := len(tokens), m.Width()
	room := m.config.Window - 2 // less CLS and SEP
	margin := m.config.Window / 8
	// The rows are CLS as the first window sees it, the subwords, and SEP as the last one does.
	states := make([]float32, (n+2)*width)
	for done := 0; done < n+2; {
		first := max(0, min(done-1-margin, n-room))
		end := min(first+room, n)
		window, err := m.run(tokens[first:end])
		if err != nil {
			return nil, nil, nil, err
		}
		keepTo := 1 + end - margin
		if end == n {
			keepTo = n + 2
		}
		copy(states[done*width:keepTo*width], window[(done-first)*width:])
		done = keepTo
	}
	pooled = slices.Clone(states[:width])
	if m.config.PoolMean {
		for row := range slices.Chunk(states[width:], width) {
			vek32.Add_Inplace(pooled, row)
		}
		vek32.DivNumber_Inplace(pooled, float32(n+2))
	}
	return tokens, states[width : (n+1)*width], pooled, nil
}

// run returns the last hidden states of CLS, the tokens and SEP.
func (m *Model) run(tokens []wordpiece.Token) ([]float32, error) {
	width, rows := m.Width(), len(tokens)+2
	input, output := slices.Clone(m.positions[:rows*width]), make([]float32, rows*width)
	embed := func(row int, id int32) {
		vek32.Add_Inplace(input[row*width:][:width], m.words[int(id)*width:][:width])
	}
	embed(0, m.tokeniser.CLS)
	for i, token := range tokens {
		embed(1+i, token.ID)
	}
	embed(rows-1, m.tokeniser.SEP)
	shape := []int64{1, int64(rows), int64(width)}
	return output, m.session.Run([]ort.Tensor{ort.Floats(input, shape...)}, ort.Floats(output, shape...))
}
