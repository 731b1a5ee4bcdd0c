package asc2v

import (
	"math"
	"slices"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/nn"
)

// Example is a sentence whose slot holds the word to predict.
type Example struct {
	encode.Sentence
	// Incidental marks a slot that holds an opinion word, but is not known to
	// give an opinion of an aspect. It adds a learnt vector to the start token.
	Incidental bool
}

// feed hands a batch to the layers, and returns the word at each of their output
// rows: the slot of each sentence, or else every token.
func (n *Network) feed(batch []Example, everyToken bool) (targets []int32) {
	v, l, r := n.vocabulary, &n.sides[left], &n.sides[right]
	l.reset()
	r.reset()
	n.start.bag.Reset(len(batch))
	if n.bagOfWords != nil {
		n.bagOfWords.Reset(len(batch))
	}
	for i, e := range batch {
		aspect, z := v.Start(e.Sentence)
		n.start.add(i, aspect, z, e.Incidental)
		if everyToken {
			last := len(e.Tokens) - 1
			forward, backward := make([]int, len(e.Tokens)), make([]int, len(e.Tokens))
			for at := range e.Tokens {
				forward[at], backward[at] = at, last-at
			}
			l.read(e.Tokens[:last], forward...)
			n.scratch = append(n.scratch[:0], e.Tokens[1:]...)
			slices.Reverse(n.scratch)
			r.read(n.scratch, backward...)
			targets = append(targets, e.Tokens...)
			continue
		}
		n.scratch = v.AppendRight(n.scratch[:0], e.Sentence)
		before := v.Left(e.Sentence)
		l.read(before, len(before))
		r.read(n.scratch, len(n.scratch))
		targets = append(targets, e.Tokens[e.Slot])
		if n.bagOfWords != nil {
			n.scratch = encode.AppendAround(n.scratch[:0], e.Sentence)
			for _, word := range n.scratch {
				n.bagOfWords.Add(i, word, float32(1/math.Sqrt(float64(len(n.scratch)))))
			}
		}
	}
	return targets
}

// side is one LSTM with its input: each word of the batch, looked up once.
type side struct {
	lstm  *nn.LSTM
	table *nn.Param
	words *nn.Bag
	// distinct has the word at each row of words, and rowOf is its inverse. Row 0
	// is always Unknown, so that for another word it can mean "none yet".
	distinct, rowOf, rows []int32
}

func newSide(table *nn.Param, lstm *nn.LSTM) side {
	return side{lstm: lstm, table: table, words: &nn.Bag{Table: table}, rowOf: make([]int32, table.Rows)}
}

func (s *side) reset() {
	for _, word := range s.distinct {
		s.rowOf[word] = 0
	}
	s.distinct = append(s.distinct[:0], encode.Unknown)
	s.lstm.Reset()
	s.words.Reset(1)
	s.words.Add(0, encode.Unknown, 1)
}

// read adds a sequence to the batch. outputs are as in nn.LSTM.Add.
func (s *side) read(words []int32, outputs ...int) {
	s.rows = s.rows[:0]
	for _, word := range words {
		if word != encode.Unknown && s.rowOf[word] == 0 {
			s.rowOf[word] = int32(len(s.distinct))
			s.words.Add(len(s.distinct), word, 1)
			s.distinct = append(s.distinct, word)
		}
		s.rows = append(s.rows, s.rowOf[word])
	}
	s.lstm.Add(s.rows, outputs...)
}
