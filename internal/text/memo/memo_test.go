package memo

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCacheAnswersAsItsFunctionDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		upper := New(rapid.SampledFrom([]int{2, 4, 64}).Draw(t, "size"), strings.ToUpper)
		var words []string
		// The words differ in one byte, or in length, so that a key which left out either would confuse them.
		for length := range rapid.IntRange(0, maxWord+2).Draw(t, "longest") {
			plain, at := strings.Repeat("a", length), rapid.IntRange(0, length).Draw(t, "at")
			for _, word := range []string{plain, plain + "a", plain[:at] + "b" + plain[at:], plain} {
				words = append(words, word)
				if got := *upper.Get(word); got != strings.ToUpper(word) {
					t.Fatalf("%q: got %q", word, got)
				}
			}
		}
		if got := upper.AppendAll(nil, words); !slices.EqualFunc(got, words, func(v *string, word string) bool { return *v == strings.ToUpper(word) }) {
			t.Fatalf("AppendAll differs for %q", words)
		}
	})
}

func TestCacheKeepsTwoWordsOfASet(t *testing.T) {
	calls := 0
	length := New(2, func(word string) int { calls++; return len(word) })
	for word := range strings.FieldsSeq("lid strap lid strap lid") {
		length.Get(word)
	}
	if calls != 2 {
		t.Errorf("%d calls for two words", calls)
	}
}
