package infer

import (
	"slices"

	"github.com/seer-toolkit/seer/internal/encode"
)

const (
	// maxBatch is the most sentences in one run of the network. It is enough for matrix
	// products at full speed, and few enough for the layers' results to stay in the cache.
	maxBatch = 64
	// batchOverhead is about what a run costs besides its sentences, as a number of them.
	batchOverhead = 4
)

// sized is a sentence's index, with how many tokens its left and its right LSTM read.
type sized struct {
	index   int
	lengths [2]int
}

// batches groups sentences so that little is spent on padding: onnxruntime's LSTM
// computes every sentence of a batch for as many steps as the longest has.
func batches(v *Vocabulary, sentences []Sentence) (all [][]sized) {
	group := make([]sized, len(sentences))
	for i, s := range sentences {
		group[i] = sized{i, [2]int{min(s.Slot, v.Window), min(len(s.Tokens)-1-s.Slot, v.Window)}}
	}
	for pending := [][]sized{group}; len(pending) > 0; {
		group, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if side, limit, ok := bestCut(group); ok {
			short := 0
			for i, s := range group {
				if s.lengths[side] <= limit {
					group[i], group[short] = group[short], s
					short++
				}
			}
			pending = append(pending, group[:short], group[short:])
		} else if pieces := (len(group) + maxBatch - 1) / maxBatch; pieces > 0 {
			all = slices.AppendSeq(all, slices.Chunk(group, (len(group)+pieces-1)/pieces))
		}
	}
	return all
}

// extent is the size of a padded batch.
type extent struct {
	sentences int
	longest   [2]int
}

func (e extent) plus(o extent) extent {
	return extent{e.sentences + o.sentences, [2]int{max(e.longest[0], o.longest[0]), max(e.longest[1], o.longest[1])}}
}

// cost counts the steps of both LSTMs, of which each also reads the start token.
func (e extent) cost() int { return (e.sentences + batchOverhead) * (e.longest[0] + e.longest[1] + 2) }

// bestCut returns the cheapest way to make two batches of a group: one of the sentences
// with at most limit tokens on a side, and one of the rest. ok is false if one batch is cheaper.
func bestCut(group []sized) (side, limit int, ok bool) {
	if len(group) < 2 {
		return 0, 0, false
	}
	bestSaving := 0
	for k := range 2 {
		var exactly, atLeast [encode.MaxWindow + 2]extent // by length
		for _, s := range group {
			exactly[s.lengths[k]] = exactly[s.lengths[k]].plus(extent{1, s.lengths})
		}
		for length := encode.MaxWindow; length >= 0; length-- {
			atLeast[length] = atLeast[length+1].plus(exactly[length])
		}
		var short extent
		for length := range atLeast[0].longest[k] {
			short = short.plus(exactly[length])
			if saving := atLeast[0].cost() - short.cost() - atLeast[length+1].cost(); saving > bestSaving {
				side, limit, bestSaving = k, length, saving
			}
		}
	}
	return side, limit, bestSaving > 0
}
