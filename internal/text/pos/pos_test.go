package pos_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/pos"
)

const words = `i bought this top-notch strap in 2019 for $ 12.50 , and it is n't as comfortable as they say . the buckles rattle
	constantly ( 3 of 4 ) ! would you return it ? - -- 0 * ** @ @@ o_o o_0 v_v 1080p 10-46 café naïvely 日本語 ϒ ½ ... " 's www.example.com/a-b`

func TestTagsAreTheLibrarys(t *testing.T) {
	sentences, ties := 0, 0
	word := rapid.OneOf(rapid.SampledFrom(strings.Fields(words)), rapid.StringMatching(`[a-zé0-9]{1,6}(s|ed|ing|ly|er)?`))
	rapid.Check(t, func(t *rapid.T) {
		sentence := rapid.SliceOfN(word, 0, 80).Draw(t, "sentence")
		want, got := make([]english.Token, len(sentence)), make([]string, len(sentence))
		for i, w := range sentence {
			want[i].Word = w
		}
		english.Tag(want)
		if sentences++; !pos.Tag(len(sentence), func(i int) *pos.Word { return new(pos.Describe(sentence[i])) }, func(i int, tag string) { got[i] = tag }) {
			ties++
			return
		}
		for i, token := range want {
			if got[i] != token.Tag {
				t.Fatalf("%q is %s, want %s", token.Word, got[i], token.Tag)
			}
		}
	})
	if ties > sentences/10 {
		t.Errorf("gave up on %d of %d sentences", ties, sentences)
	}
}
