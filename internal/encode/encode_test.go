package encode

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func mention(text, opinion, aspect string, polarity int8, negated bool) corpus.Mention {
	at := strings.Index(strings.ToLower(text), corpus.Spoken(opinion))
	return corpus.Mention{
		Text: text, Aspect: aspect, Opinion: opinion, OpinionSpan: corpus.Span{Start: at, End: at + len(opinion)}, Polarity: polarity, Negated: negated,
	}
}

var kettles = []corpus.Mention{
	mention("The lid is not good.", "good", "lid", -1, true),
	mention("The lid is Good, the spout too.", "good", "lid", 1, false),
	mention("A well made handle", "well_made", "handle", 1, false),
	mention("the lid is flimsy", "flimsy", "lid", -1, false),
	mention("a steel lid", "steel", "lid", 0, false),
}

func learnt(t *testing.T, known *Vocabulary) *Vocabulary {
	t.Helper()
	v := &Vocabulary{Context: ASC2V, Window: 2}
	if err := v.Learn(slices.Values(kettles), CountWords(kettles), known); err != nil {
		t.Fatal(err)
	}
	return v
}

func (v *Vocabulary) spell(ids []int32) string {
	words := make([]string, len(ids))
	for i, id := range ids {
		words[i] = v.Words[id]
	}
	return strings.Join(words, "|")
}

func TestLearnOrdersWordsAndFindsPolarity(t *testing.T) {
	v := learnt(t, nil)
	if want := []string{"", "good", "flimsy", "steel", "well_made", "lid", "the", "is", ".", "a"}; !slices.Equal(v.Words, want) {
		t.Errorf("words %q, want %q", v.Words, want)
	}
	if want := []int8{1, -1, 0, 1}; !slices.Equal(v.Polarity, want) {
		t.Errorf("polarities %v, want %v", v.Polarity, want)
	}
	if v.Aspect("lid") != 1 || v.Aspect("cord") != Unknown {
		t.Errorf("aspects %q", v.Aspects)
	}
	if richer := learnt(t, &Vocabulary{words: map[string]int32{"spout": 7}}); richer.Word("spout") == Unknown {
		t.Error("a rare word that the other model knows was dropped")
	}
}

func TestSidesEndBesideTheSlot(t *testing.T) {
	v := learnt(t, nil)
	s := v.Mention(kettles[1], 0, 0)
	if left, right := v.spell(v.Left(s)), v.spell(v.AppendRight(nil, s)); left != "lid|is" || right != "the|" {
		t.Errorf("the sides are %q and %q", left, right)
	}
	if got := v.spell(AppendAround(nil, s)); got != "the|lid|is|the|." {
		t.Errorf("the words around are %q", got)
	}
	if got := v.spell(v.Mention(kettles[2], 0, 0).Tokens); got != "a|well_made|" {
		t.Errorf("a phrase became %q", got)
	}
	unplaced := kettles[2]
	unplaced.OpinionSpan = corpus.Span{}
	if got := v.spell(v.Mention(unplaced, 0, 0).Tokens); got != "a|well_made|" {
		t.Errorf("a phrase with no position became %q", got)
	}
	if s := v.Sentence("the lid is good", corpus.Span{}, "lid", 0, 0); !slices.Equal(s.Tokens, []int32{Unknown}) {
		t.Errorf("a sentence with no slot kept %q, which gives its opinion away", v.spell(s.Tokens))
	}
	long := strings.Repeat("the ", 100000)
	if s := v.Sentence(long, corpus.Span{Start: 200000, End: 200003}, "", 0, 0); len(s.Tokens) != 2*MaxWindow+1 || s.Slot != MaxWindow {
		t.Errorf("a long text kept %d tokens, with its slot at %d", len(s.Tokens), s.Slot)
	}
}

func TestTensorsPadWithUnknown(t *testing.T) {
	v := learnt(t, nil)
	got := v.Tensors([]Sentence{{Tokens: []int32{5, 1}, Slot: 1, Aspect: 2, Sentiment: 0.5}, {Tokens: []int32{6, 7, 8, 1}, Slot: 3}})
	want := &Tensors{
		Left: Padded{[]int32{5, 0, 7, 8}, []int32{1, 2}, 2}, Right: Padded{[]int32{0, 0}, []int32{0, 0}, 1},
		Words: Padded{[]int32{5, 0, 0, 6, 7, 8}, []int32{1, 3}, 3}, Aspects: []int32{2, 0}, Sentiments: []float32{0.5, 0},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestStartFollowsTheContext(t *testing.T) {
	v := learnt(t, nil)
	s := v.Mention(kettles[0], 17, -0.5)
	check := func(wantAspect int32, wantZ float32) {
		t.Helper()
		if aspect, z := v.Start(s); aspect != wantAspect || z != wantZ {
			t.Errorf("%s starts with aspect %d and %v, want %d and %v", v.Context, aspect, z, wantAspect, wantZ)
		}
	}
	check(1, -0.5)
	v.RawZ = &[2]float32{10, 5}
	check(1, 17)
	v.Context = C2V
	check(Unknown, 0)

	v.Context = RC2V
	aspect, z := v.Start(s)
	s.Aspect, s.Z, s.Sentiment, s.Tokens[s.Slot] = 2, 3, 1, Unknown
	check(aspect, z)
	if _, other := v.Start(v.Mention(kettles[3], 17, -0.5)); other == z || z < 5 || z > 15 {
		t.Errorf("two sentences drew %v and %v", z, other)
	}
}

func TestAnUnknownCompoundIsReadAsItsParts(t *testing.T) {
	v := &Vocabulary{Words: []string{"", "good", "built-in", "top", "-", "notch", "!"}, Polarity: []int8{1}, Aspects: []string{"", "lid"}, Context: ASC2V, Window: 2}
	if err := v.Index(); err != nil {
		t.Fatal(err)
	}
	s := v.Sentence("Built-in, top-notch good!! 4.50", corpus.Span{Start: 20, End: 24}, "lid", 0, 0)
	if got, want := v.spell(s.Tokens), "built-in||top|-|notch||!|!|"; got != want || s.Slot != 5 {
		t.Errorf("got %q with the slot at %d, want %q", got, s.Slot, want)
	}
}
