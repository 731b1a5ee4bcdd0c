package pos_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jdkato/prose/v3/tag"
	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/internal/text/english"
)

const words = `i bought this top-notch strap in 2019 for $ 12.50 , and it is n't as comfortable as they say . the buckles rattle
	constantly ( 3 of 4 ) ! would you return it ? - -- 0 * ** @ @@ o_o o_0 v_v 1080p 10-46 café naïvely 日本語 ϒ ½ ... " 's www.example.com/a-b`

func TestTagsAreTheLibrarys(t *testing.T) {
	library, err := tag.New()
	if err != nil {
		t.Fatal(err)
	}
	word := rapid.OneOf(rapid.SampledFrom(strings.Fields(words)), rapid.StringMatching(`[a-zé0-9]{1,6}(s|ed|ing|ly|er)?`))
	rapid.Check(t, func(t *rapid.T) {
		sentence := rapid.SliceOfN(word, 0, 80).Draw(t, "sentence")
		tokens, cased := make([]english.Token, len(sentence)), slices.Clone(sentence)
		for i, w := range sentence {
			if tokens[i].Word = w; w == "i" {
				cased[i] = "I"
			}
		}
		english.Tag(tokens)
		for i, want := range library.Tag(cased) {
			if tokens[i].Tag != want.Tag {
				t.Fatalf("%q is %s, want %s", want.Text, tokens[i].Tag, want.Tag)
			}
		}
	})
}
