package extraction

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/corpus"
)

func TestMentionsKeepTheDocumentedLayout(t *testing.T) {
	mention := corpus.Mention{
		Text: "Not a bad lid", Vector: "\x7f\x80", Aspect: "lid", Opinion: "bad", Offset: 300,
		AspectSpan: corpus.Span{Start: 10, End: 13}, OpinionSpan: corpus.Span{Start: 6, End: 9}, Polarity: 1, Negated: true,
		Scores: corpus.Scores{Confidence: 1, Specific: 0.5},
	}
	const want = "\x01\x0dNot a bad lid\x02\x7f\x80\x03lid\x03bad\xac\x02\x0a\x0d\x06\x09\x01\x01\x80\x80\x80\xfc\x03\x00\x80\x80\x80\xf8\x03\x00"
	if got := EncodeMentions([]corpus.Mention{mention}); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The mentions are drawn by reflection, so a new field that the format lacks fails the test.
func TestMentionsSurviveOrAreRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mentions := rapid.SliceOfN(rapid.Make[corpus.Mention](), 1, 3).Draw(t, "mentions")
		for i := range mentions {
			m := &mentions[i]
			m.Review, m.Offset, m.Polarity = 0, max(m.Offset, 0), m.Polarity%2
			m.AspectSpan, m.OpinionSpan = corpus.Span{End: len(m.Text)}, corpus.Span{Start: len(m.Text) / 2, End: len(m.Text)}
		}
		encoded := EncodeMentions(mentions)
		if got, err := DecodeMentions(encoded); err != nil || !reflect.DeepEqual(got, mentions) {
			t.Fatalf("got %+v, %v", got, err)
		}
		if _, err := DecodeMentions(encoded[:rapid.IntRange(0, len(encoded)-1).Draw(t, "end")]); err == nil {
			t.Fatal("mentions that were cut short were decoded")
		}
		mentions[0].OpinionSpan.End++
		if _, err := DecodeMentions(EncodeMentions(mentions)); err == nil {
			t.Fatal("a span outside its sentence was decoded")
		}
	})
}
