package substitute

import (
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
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
	m.Opinion = corpus.Name(m.OpinionSpan.Of(m.Text))
	return m
}

func TestSpecific(t *testing.T) {
	for _, c := range []struct{ sentence, offered, want string }{
		{"The <tone> is [good].", "warm", "The tone is warm."},
		{"The <tone> is really [great] and it was cheap.", "warm", "The tone is really warm and it was cheap."},
		{"It is small and the <clip> is [great]!", "easy_to_use", "It is small and the clip is easy to use!"},
		{"It <sounds> [great].", "clear", "It sounds clear."},
		{"It has an [excellent] <tone>.", "warm", "It has a warm tone."},
		{"It has a [good] <dial>.", "accurate", "It has an accurate dial."},
		{"It has an [awesome] <clip>.", "useful", "It has a useful clip."},
		{"[Superb] <strings>!", "bright", "Bright strings!"},
		{"IT HAS A [GREAT] <DIAL>", "accurate", "IT HAS AN ACCURATE DIAL"},
		{"The <lid> is [terrible].", "flimsy", "The lid is flimsy."},

		{"It <sounds> [good] and has a long cord.", "full", "It sounds full and has a long cord."},
		{"[Good] <quality>, great price.", "high", "High quality, great price."},

		{"It has a [great] <clip>.", "easy_to_use", ""},
		{"[Good] <tone>, great for metal.", "warm", ""},
		{"This is the [best] <tuner>.", "accurate", ""},
		{"The <strap> is [good] but it is short.", "long", ""},
		{"The <tone> is very [good].", "second_to_none", ""},
		{"The bridge <tone> is [good].", "warm", ""},
		{"The <tone> is [okay].", "warm", ""},
		{"The <tone> is [thin].", "harsh", ""},
		{"The <tone> isn’t [awesome].", "warm", ""},
		{"The <tone> is [good] for jazz.", "warm", ""},
		{"For jazz, the <tone> is [good].", "warm", ""},
		{"The <tone> is [great], very bright.", "warm", ""},
		{"The <tone> is [great], it is bright.", "warm", ""},
		{"The <tone> is [good] and loud.", "warm", ""},
		{"The <tone> is [good] too.", "warm", ""},
		{"The <tone> is [good] because it is bright.", "warm", ""},
		{"The price and <tone> are [great].", "warm", ""},
		{"It looks and <sounds> [great].", "warm", ""},
		{"[Great] <tone> and price.", "warm", ""},
		{"The <pedal> works [great].", "sturdy", ""},
		{"The <tone> is absolutely [great].", "warm", ""},
		{"It has a [great] deal of <gain>.", "smooth", ""},
		{`They call it "a [great] <amp>".`, "loud", ""},
		{"I use a [Great] <reed>.", "stiff", ""},
		{"It is warm and it has a [great] <tone>.", "warm", ""},
	} {
		got := ""
		if m := mention(c.sentence); Replaceable(m) {
			edit, _ := Specific(m, c.offered)
			if got = edit.Text; got != "" && corpus.Name(edit.Span.Of(got)) != c.offered {
				t.Errorf("%s: the span of %q is %v", c.sentence, got, edit.Span)
			}
		}
		if got != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.sentence, c.offered, got, c.want)
		}
	}
}

func TestOnlyAPlainAdjectiveAttests(t *testing.T) {
	for sentence, want := range map[string]bool{
		"After a month of gigs the <tone> is still [warm] and full.": true, "A very [sturdy] <clamp> holds it.": true,
		"The <tone> is [warmer] now.": false, "I [adore] the <tone>.": false, "The <lid> is a bit [loose].": false,
		"The <cord> is [long] enough.": false, "The <lid> is [hard] to turn.": false, "It <works> [smoothly].": false,
	} {
		if got := Attests(mention(sentence), lexicon.English()); got != want {
			t.Errorf("%s: %t", sentence, got)
		}
	}
}
