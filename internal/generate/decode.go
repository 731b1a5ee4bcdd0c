package generate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/nn"
)

// Decoding says how a sentence is searched for.
type Decoding struct {
	// Beam is how many sentences are kept at each step. With 1 the search is greedy.
	Beam int
	// MinTokens is the length before which a sentence may not end.
	MinTokens int
	// NoRepeat is the length of the runs of tokens that an explanation may have only once, or 0.
	NoRepeat int
}

// hypothesis is the start of a sentence, from the boundary on.
type hypothesis struct {
	tokens         []int32
	logProbability float64
	// state is its sequence in the decoder's last batch.
	state int
}

func (h hypothesis) last() int32 { return h.tokens[len(h.tokens)-1] }

// score is the mean log probability of its tokens, which does not favour short sentences.
func (h hypothesis) score() float64 { return h.logProbability / float64(len(h.tokens)-1) }

// search is the beam search for one sentence.
type search struct {
	request int
	prompt  prompt
	// earlier has the tokens of the explanation so far.
	earlier []int32

	open     []hypothesis
	finished int
	best     hypothesis
}

// decode gives each search its best sentence. They all advance a token at a time, as one batch.
func (g *Generator) decode(ctx context.Context, searches []*search) error {
	for _, s := range searches {
		s.open = []hypothesis{{tokens: []int32{boundary}}}
	}
	var logits nn.Matrix
	for searches = slices.Clone(searches); len(searches) > 0; {
		if err := cmp.Or(g.network.step(&logits, searches), ctx.Err()); err != nil {
			return err
		}
		row := 0
		for _, s := range searches {
			var longer []hypothesis
			for _, h := range s.open {
				h.state = row
				longer = append(longer, g.settings.extend(h, s.earlier, logits.Row(row))...)
				row++
			}
			s.keep(longer, g.settings.Beam)
		}
		searches = slices.DeleteFunc(searches, func(s *search) bool { return len(s.open) == 0 })
	}
	return nil
}

// step gives logits a row for each open hypothesis, with the scores of its next token.
func (n *network) step(logits *nn.Matrix, searches []*search) error {
	prompts := make([]prompt, len(searches))
	for i, s := range searches {
		prompts[i] = s.prompt
	}
	n.reset(prompts)
	for i, s := range searches {
		for _, h := range s.open {
			if n.read(i, h.last(), nil); len(h.tokens) > 1 {
				n.decoder.Parents = append(n.decoder.Parents, h.state)
			}
		}
	}
	outputs, err := n.outputs(nil)
	if err != nil {
		return err
	}
	return n.graph.Affine(logits, outputs, n.table.Matrix, n.softmax.Bias.Matrix)
}

// extend returns h with each of its likeliest next tokens that are allowed. It overwrites the logits.
func (d Decoding) extend(h hypothesis, earlier []int32, logits []float32) (longer []hypothesis) {
	kernel.Softmax(logits)
	chances, ending := logits, logits[boundary]
	if chances[unknown] = 0; len(h.tokens) <= d.MinTokens {
		chances[boundary] = 0
	}
	if n := d.NoRepeat; n > 0 && len(h.tokens) >= n-1 {
		all, tail := slices.Concat(earlier, h.tokens), h.tokens[len(h.tokens)-(n-1):]
		for i := n - 1; i < len(all); i++ {
			if slices.Equal(all[i-(n-1):i], tail) {
				chances[all[i]] = 0
			}
		}
	}
	if len(h.tokens) > sentenceTokens || vek32.Max(chances) == 0 { // it has to end
		clear(chances)
		chances[boundary] = ending
	}
	for range d.Beam {
		token := vek32.ArgMax(chances)
		if chances[token] == 0 {
			break
		}
		longer = append(longer, hypothesis{append(slices.Clip(h.tokens), int32(token)), h.logProbability + math.Log(float64(chances[token])), h.state})
		chances[token] = 0
	}
	return longer
}

// keep makes the likeliest hypotheses the open ones. Each that has ended narrows the beam by one.
func (s *search) keep(hypotheses []hypothesis, beam int) {
	slices.SortStableFunc(hypotheses, func(a, b hypothesis) int { return cmp.Compare(b.logProbability, a.logProbability) })
	s.open = s.open[:0]
	for _, h := range hypotheses[:min(len(hypotheses), beam-s.finished)] {
		if h.last() != boundary {
			s.open = append(s.open, h)
		} else if s.finished++; s.finished == 1 || h.score() > s.best.score() {
			s.best = h
		}
	}
}
