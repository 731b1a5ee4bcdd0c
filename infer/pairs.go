package infer

import (
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/ort"
)

// maxBatchPairs is the most pairs in one run of a pair model. ESIM then needs about 50 MB.
const maxBatchPairs = 256

// OpenPairs prepares the ONNX file of a pair model, SSE or ESIM, that was trained with this
// Ranker's vocabulary. The function that it returns takes pairs of indexes into texts, and
// gives each one's δ from its first to its second, and back. That is safe for concurrent use
// until the Ranker is closed. It is fastest if neighbouring pairs share texts, of similar lengths.
func (r *Ranker) OpenPairs(onnx []byte) (func(texts []string, pairs [][2]int) ([][2]float64, error), error) {
	session, err := ort.NewSession(onnx,
		[]string{encode.PairWordsInput, encode.PairLengthsInput, encode.PairFirstInput, encode.PairSecondInput}, []string{encode.PairOutput}, 1)
	if err != nil {
		return nil, err
	}
	r.pairSessions.Store(session, nil)
	return func(texts []string, pairs [][2]int) (deltas [][2]float64, err error) {
		sentences := make([][]int32, len(texts))
		for i, text := range texts {
			sentences[i] = encode.PairWords(&r.tables.Vocabulary, text)
		}
		for batch := range slices.Chunk(pairs, maxBatchPairs) {
			probabilities := make([]float32, 4*len(batch)) // of no and yes, for each pair and then for each reversed
			if err := session.Run(pairTensors(sentences, batch), ort.Floats(probabilities, 2*int64(len(batch)), 2)); err != nil {
				return nil, fmt.Errorf("running the pair model: %w", err)
			}
			for k := range batch {
				deltas = append(deltas, [2]float64{float64(probabilities[2*k]), float64(probabilities[2*(len(batch)+k)])})
			}
		}
		return deltas, nil
	}, nil
}

// pairTensors lays out some pairs with the sentences that they use, each once.
func pairTensors(sentences [][]int32, pairs [][2]int) []ort.Tensor {
	var used [][]int32
	var lengths []int32
	var sides [2][]int32
	rows := map[int]int32{}
	for _, pair := range pairs {
		for side, s := range pair {
			if _, seen := rows[s]; !seen {
				rows[s], used, lengths = int32(len(used)), append(used, sentences[s]), append(lengths, int32(len(sentences[s])))
			}
			sides[side] = append(sides[side], rows[s])
		}
	}
	const blank = -1 // stands before each sentence, and at least once after it
	width := int(slices.Max(lengths)) + 2
	words := slices.Repeat([]int32{blank}, len(used)*width)
	for row, sentence := range used {
		copy(words[row*width+1:], sentence)
	}
	m, n := int64(len(used)), int64(len(pairs))
	return []ort.Tensor{ort.Ints(words, m, int64(width)), ort.Ints(lengths, m), ort.Ints(sides[0], n), ort.Ints(sides[1], n)}
}
