package encode

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/corpus"
)

// MaxWindow is the most tokens that are kept on each side of a slot.
const MaxWindow = 64

// maxSideBytes bounds the text that is cut into tokens to find those.
const maxSideBytes = 32 * MaxWindow

// Sentence is a sentence with a slot, as ids.
type Sentence struct {
	// Tokens has one for the slot too: the opinion, or Unknown if that is hidden.
	Tokens []int32
	Slot   int
	Aspect int32
	// Z is the sentiment model's own score, and Sentiment the signed one.
	Z, Sentiment float32
}

// Sentence encodes a text around a slot, which must lie within it. If the
// slot is empty the opinion's position is unknown, so no text is kept, as any
// word might reveal it.
func (v *Vocabulary) Sentence(text string, slot corpus.Span, aspect string, z, signed float32) Sentence {
	var left, right []int32
	if !slot.Empty() {
		left = v.encode(text[max(0, slot.Start-maxSideBytes):slot.Start])
		right = v.encode(text[slot.End:min(len(text), slot.End+maxSideBytes)])
		left, right = left[max(0, len(left)-MaxWindow):], right[:min(len(right), MaxWindow)]
	}
	return Sentence{slices.Concat(left, []int32{Unknown}, right), len(left), v.Aspect(aspect), z, signed}
}

// Mention encodes a mention, with its opinion in the slot.
func (v *Vocabulary) Mention(m corpus.Mention, z, signed float32) Sentence {
	s := v.Sentence(m.Text, m.Slot(), m.Aspect, z, signed)
	s.Tokens[s.Slot] = v.Word(m.Opinion)
	return s
}

// Whole encodes a text as if a slot of no aspect came before it.
func (v *Vocabulary) Whole(text string) Sentence {
	words := v.encode(text[:min(len(text), 2*maxSideBytes)])
	return Sentence{Tokens: append([]int32{Unknown}, words[:min(len(words), 2*MaxWindow)]...)}
}

// tokenPart matches the words and the single marks of a token such as "top-notch" or "!!!".
var tokenPart = regexp.MustCompile(`[\pL\pN\pM_'.]*[\pL\pN\pM]|.`)

// encode returns the ids of the tokens of a text. One that the vocabulary lacks is read as its
// parts, which are also what the vocabulary of a format-1 model has.
func (v *Vocabulary) encode(text string) []int32 {
	tokens := corpus.Tokens(text)
	ids := make([]int32, 0, len(tokens))
	for _, token := range tokens {
		if id := v.Word(token); id != Unknown || !strings.ContainsFunc(token, unicode.IsPunct) {
			ids = append(ids, id)
			continue
		}
		for _, part := range tokenPart.FindAllString(token, -1) {
			ids = append(ids, v.Word(part))
		}
	}
	return ids
}

// Left returns the tokens that the left LSTM reads, which end beside the slot.
func (v *Vocabulary) Left(s Sentence) []int32 { return s.Tokens[max(0, s.Slot-v.Window):s.Slot] }

// AppendRight appends the tokens that the right LSTM reads. They run backwards,
// and so end beside the slot too.
func (v *Vocabulary) AppendRight(tokens []int32, s Sentence) []int32 {
	right := s.Tokens[s.Slot+1:]
	n := len(tokens)
	tokens = append(tokens, right[:min(len(right), v.Window)]...)
	slices.Reverse(tokens[n:])
	return tokens
}

// Start returns the aspect and the score from which the start token is made.
func (v *Vocabulary) Start(s Sentence) (aspect int32, z float32) {
	if int(s.Aspect) >= len(v.Aspects) { // added after training
		s.Aspect = Unknown
	}
	switch {
	case v.Context == C2V:
		return Unknown, 0
	case v.Context == RC2V:
		// Seeded by the words around the slot, so a sentence always gets the same values.
		const multiplier = 0x9e3779b97f4a7c15 // of Fibonacci hashing
		var seed uint64
		for i, token := range s.Tokens {
			if i != s.Slot {
				seed = (seed + uint64(token) + 1) * multiplier
			}
		}
		random := rand.New(rand.NewPCG(seed, uint64(s.Slot)))
		return 1 + random.Int32N(int32(len(v.Aspects)-1)), v.Z(2*random.Float32() - 1)
	case v.RawZ != nil:
		return s.Aspect, s.Z
	}
	return s.Aspect, s.Sentiment
}
