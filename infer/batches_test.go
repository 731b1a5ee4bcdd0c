package infer

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/internal/encode"
)

func TestBatchesHoldEachSentenceOnceWithLittlePadding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, window := range []int{1, 5, encode.MaxWindow} {
		for _, n := range []int{0, 1, 2, 65, 256, 5000} {
			sentences := make([]Sentence, n)
			for i := range sentences {
				left, right := int(10*random.ExpFloat64()), int(10*random.ExpFloat64())
				sentences[i] = Sentence{Tokens: make([]int32, left+1+right), Slot: left}
			}
			v, seen, needed, padded := &Vocabulary{Window: window}, make([]int, n), 0, 0
			for _, batch := range batches(v, sentences) {
				var left, right int
				for _, s := range batch {
					l, r := len(v.Left(sentences[s.index])), len(v.AppendRight(nil, sentences[s.index]))
					left, right, needed = max(left, l), max(right, r), needed+l+r+2
					seen[s.index]++
				}
				if padded += len(batch) * (left + right + 2); len(batch) < 1 || len(batch) > maxBatch {
					t.Fatalf("a batch has %d sentences", len(batch))
				}
			}
			if !slices.Equal(seen, slices.Repeat([]int{1}, n)) || n >= 256 && float64(padded) > 1.45*float64(needed) {
				t.Errorf("window %d, %d sentences: one is lost or repeated, or %d steps are padded to %d", window, n, needed, padded)
			}
		}
	}
}
