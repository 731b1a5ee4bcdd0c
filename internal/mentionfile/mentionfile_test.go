package mentionfile

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/corpus"
)

// rapid.Make fills every field, so this fails if Mention gains one that the codec lacks.
func TestEveryWayOfReadingGivesWhatWasWritten(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		mentions := rapid.SliceOfN(rapid.Make[corpus.Mention](), 0, 12).Draw(t, "mentions")
		for i := range mentions {
			mentions[i].Review = rapid.SampledFrom([]int{0, 1, 2, 5, blockReviews, 3*blockReviews - 1}).Draw(t, "review")
			if i > 0 && rapid.Bool().Draw(t, "same sentence") {
				mentions[i].Text, mentions[i].Vector = mentions[i-1].Text, mentions[i-1].Vector
			}
		}
		f, err := From(mentions)
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		slices.SortStableFunc(mentions, func(a, b corpus.Mention) int { return a.Review - b.Review })

		var byReview, mapped []corpus.Mention
		for review := range 3*blockReviews + 2 {
			before, first := len(byReview), 0
			if byReview, first, err = f.Review(byReview, review); err != nil || len(byReview) > before && first != before {
				t.Fatalf("review %d starts at %d, not %d: %v", review, first, before, err)
			}
		}
		if !slices.Equal(byReview, mentions) || !slices.Equal(slices.Collect(f.Mentions(nil)), mentions) || f.Len() != len(mentions) {
			t.Fatal("the mentions differ")
		}

		odd := func(review int) bool { return review%2 == 1 }
		err = Map(ctx, f, odd, func(block []corpus.Mention) ([]corpus.Mention, error) { return block, nil }, func(block []corpus.Mention) error {
			mapped = append(mapped, block...)
			return nil
		})
		mentions = slices.DeleteFunc(mentions, func(m corpus.Mention) bool { return !odd(m.Review) })
		if err != nil || !slices.Equal(mapped, mentions) || !slices.Equal(slices.Collect(f.Mentions(odd)), mentions) {
			t.Fatalf("the mentions of the odd reviews differ: %v", err)
		}
	})
}

func TestFailuresAreReported(t *testing.T) {
	if _, err := Collect(slices.Values([]corpus.Mention{{Review: 2}, {Review: 1}})); err == nil {
		t.Error("mentions out of order were taken")
	}
	f, err := From([]corpus.Mention{{Text: "Good lid."}})
	if err != nil || f.spool.Close() != nil {
		t.Fatal(err)
	}
	if got := slices.Collect(f.Mentions(nil)); got != nil || f.Err() == nil {
		t.Errorf("a file that cannot be read gave %v, and the error %v", got, f.Err())
	}
}
