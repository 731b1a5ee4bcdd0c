package encode

// The names of the ONNX file's inputs and outputs. docs/onnx.md describes them.
const (
	LeftInput        = "left"
	LeftLengthInput  = "left_length"
	RightInput       = "right"
	RightLengthInput = "right_length"
	WordsInput       = "words"
	AspectInput      = "aspect"
	SentimentInput   = "sentiment"

	ScoresOutput   = "scores"
	SentenceOutput = "sentence"
)

// Padded is rows of ids, filled up with Unknown to one width of at least 1.
type Padded struct {
	IDs     []int32
	Lengths []int32
	Width   int
}

// Tensors is a batch of sentences as the ONNX file takes it.
type Tensors struct {
	Left, Right, Words Padded
	Aspects            []int32
	Sentiments         []float32
}

// Tensors lays out a batch.
func (v *Vocabulary) Tensors(batch []Sentence) *Tensors {
	t := &Tensors{
		Left:       pad(batch, func(ids []int32, s Sentence) []int32 { return append(ids, v.Left(s)...) }),
		Right:      pad(batch, v.AppendRight),
		Words:      pad(batch, AppendAround),
		Aspects:    make([]int32, len(batch)),
		Sentiments: make([]float32, len(batch)),
	}
	for i, s := range batch {
		t.Aspects[i], t.Sentiments[i] = v.Start(s)
	}
	return t
}

// AppendAround appends the known tokens of a sentence, without the slot's.
func AppendAround(tokens []int32, s Sentence) []int32 {
	for i, token := range s.Tokens {
		if i != s.Slot && token != Unknown {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

func pad(batch []Sentence, appendRow func([]int32, Sentence) []int32) Padded {
	p := Padded{Lengths: make([]int32, len(batch)), Width: 1}
	var all []int32
	for i, s := range batch {
		before := len(all)
		all = appendRow(all, s)
		p.Lengths[i], p.Width = int32(len(all)-before), max(p.Width, len(all)-before)
	}
	p.IDs = make([]int32, len(batch)*p.Width)
	for i, n := range p.Lengths {
		all = all[copy(p.IDs[i*p.Width:], all[:n]):]
	}
	return p
}
