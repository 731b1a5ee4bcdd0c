package substitute

import (
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

// mention reads a sentence with its <aspect> and its [opinion] marked.
func mention(marked string) *corpus.Mention {
	m := &corpus.Mention{Polarity: 1}
	for _, r := range marked {
		if at := strings.IndexRune("<>[]", r); at >= 0 {
			*[]*int{&m.AspectSpan.Start, &m.AspectSpan.End, &m.OpinionSpan.Start, &m.OpinionSpan.End}[at] = len(m.Text)
		} else {
			m.Text += string(r)
		}
	}
	return m
}

func TestFaithful(t *testing.T) {
	for _, c := range []struct{ sentence, offered, want string }{
		{"This is the [best] <tuner> I have owned.", "first", ""},
		{"It suits my [acoustic] <guitar>.", "electric", ""},
		{"It has an [excellent] <tone>.", "great", "It has a great tone."},
		{"The <clamp> is not [bad].", "good", ""},
		{"The <neck> feels [better] than my old one.", "great", ""},
		{"[Superb] <strings>!", "great", "Great strings!"},
		{"The <case> is [good].", "durable", ""},

		{"A [great] <strap>.", "awesome", "An awesome strap."},
		{"WHAT A [GREAT] <STRAP>", "excellent", "WHAT AN EXCELLENT STRAP"},
		{"A [GREAT] <STRAP>", "excellent", "AN EXCELLENT STRAP"},
		{"Verdict: A [great] <tone>.", "excellent", "Verdict: An excellent tone."},
		{"Size 5A [great] <sticks>.", "excellent", "Size 5A excellent sticks."},
		{"I wouldnt say the <tone> is [great].", "excellent", ""},
		{"It is a [poor] man's <amp>.", "bad", ""},
		{"It is a [handy] <clip>.", "useful", "It is a useful clip."},
		{"The <tone> is really [good], I think.", "nice", "The tone is really nice, I think."},
		{"The <tone> is [okay].", "perfect", ""},
		{"The <tone> is [good].", "great", ""},
		{"The <tone> is [terrible].", "great", ""},
		{"The <tone> isn’t [awesome].", "great", ""},
		{"The <pedal> works [great].", "excellent", ""},
		{"The <tone> is very [awesome].", "great", ""},
		{"The <tone> is [good] enough.", "nice", ""},
		{"The <tone> is as [good] as any.", "nice", ""},
		{"The <fit> is [nice] and tight.", "good", ""},
		{"It has a [great] deal of <gain>.", "excellent", ""},
		{"It is a [good] 10 feet of <cable>.", "nice", ""},
		{`They call it "a [great] <amp>" in the advert.`, "excellent", ""},
		{"The <tone> is [amazing], I mean really amazing.", "great", ""},
		{"I use the [Great] Lakes <reed>.", "excellent", ""},
		{"[Great] <tone> and an excellent price.", "excellent", ""},
	} {
		got := ""
		for _, edit := range Faithful(mention(c.sentence), func(word string) bool { return word == c.offered }) {
			if got = edit.Text; !strings.EqualFold(edit.Span.Of(got), c.offered) {
				t.Errorf("%s: the span of %q is %v", c.sentence, got, edit.Span)
			}
		}
		if got != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.sentence, c.offered, got, c.want)
		}
	}
}

func TestFaithfulNeedsAWitness(t *testing.T) {
	if edits := Faithful(mention("The <case> is [great]."), func(string) bool { return false }); edits != nil {
		t.Errorf("nobody said these: %v", edits)
	}
}
